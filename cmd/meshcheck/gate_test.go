package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/gate"
	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// gateScript holds the words of `github` that play GitHub Actions; docs/testing.md lists them.
func gateScript(ts *testscript.TestScript, server *githubtest.Server, args []string) {
	if args[0] == "mesh" {
		unpackGateMesh(ts, server)
		return
	}
	if len(args) < 2 || server.Repo(args[1]) == nil {
		ts.Fatalf("github %s needs a repo of the server", args[0])
	}
	j := job{ts, server.Repo(args[1]), map[string]string{}}
	for _, arg := range args[2:] {
		key, value, _ := strings.Cut(arg, "=")
		j.given[key] = strings.ReplaceAll(value, `\n`, "\n")
	}
	number, _ := strconv.Atoi(j.given["pull"])
	switch args[0] {
	case "job": // OWNER/NAME KEY=VALUE...
		j.start(number)
	case "push": // OWNER/NAME branch=NAME [message=TEXT]
		j.push()
	case "comment": // OWNER/NAME pull=N as=LOGIN body=TEXT [times=N]
		times, _ := strconv.Atoi(j.given["times"])
		for range max(times, 1) {
			j.repo.AddComment(number, j.given["as"], j.given["body"])
		}
	case "unserved": // OWNER/NAME match=TEXT
		server.Fail(githubtest.Fault{Failure: githubtest.NotFound, Match: j.given["match"]})
	case "comments": // OWNER/NAME
		fmt.Fprint(ts.Stdout())
		for _, comment := range j.repo.Comments {
			fmt.Fprintf(ts.Stdout(), "comment %d on #%d by %s\n%s\n", comment.GetID(), comment.Number, comment.GetUser().GetLogin(), comment.GetBody())
		}
	default:
		ts.Fatalf("github has no word %q", args[0])
	}
}

// unpackGateMesh puts the repos of testdata/gate/mesh on the server, and a clone of each in $WORK/dev.
func unpackGateMesh(ts *testscript.TestScript, server *githubtest.Server) {
	archive, err := txtar.ParseFile("../../testdata/gate/mesh/mesh.txtar")
	ts.Check(err)
	work := ts.Getenv("WORK")
	for i, file := range archive.Files {
		archive.Files[i].Data = bytes.ReplaceAll(file.Data, []byte("SERVER"), []byte("file://"+work+"/github"))
	}
	ts.Check(txtar.Write(archive, work+"/dev"))
	for _, name := range []string{"cli", "plugins", "core"} {
		commit(ts, []string{work + "/dev/" + name})
		repo, err := server.AddRepo(context.Background(), "acme/"+name, work+"/dev/"+name)
		ts.Check(err)
		repo.Private = name == "core"
	}
	ts.Setenv("DEV", work+"/dev")
	ts.Setenv("WEB", server.WebURL())
	ts.Setenv("SECRET", canarySecret)
}

type job struct {
	ts    *testscript.TestScript
	repo  *githubtest.Repo
	given map[string]string
}

func (j job) git(dir string, args ...string) string {
	out, err := source.Git{Dir: dir, Env: j.repo.Git.Env}.Line(context.Background(), args...)
	j.ts.Check(err)
	return out
}

func (j job) commit(name string) string { return j.git(j.repo.Git.Dir, "rev-parse", name) }

// push commits the edits in the repo's clone to a branch, with a pull request if that is new. The clone is then back on main.
func (j job) push() {
	dir, branch, bare := filepath.Join(j.ts.Getenv("DEV"), filepath.Base(j.repo.Slug)), j.given["branch"], j.repo.Git.Dir
	isNew := j.git(bare, "branch", "--list", branch) == ""
	j.git(dir, "add", "--all", "--force")
	j.git(dir, "commit", "--quiet", "--allow-empty", "-m", cmp.Or(j.given["message"], "step"))
	j.git(dir, "push", "--quiet", "--force", bare, "HEAD:refs/heads/"+branch)
	j.git(dir, "fetch", "--quiet", bare, "main")
	j.git(dir, "reset", "--quiet", "--hard", "FETCH_HEAD")
	if isNew {
		_, err := j.repo.Open(context.Background(), j.repo, gh.NewPullRequest{Title: new("Change " + branch), Head: &branch, Base: new("main")})
		j.ts.Check(err)
	}
}

// start does what GitHub and actions/checkout do before a step: it writes the event, sets the variables, and checks one commit out in $WORK/job.
func (j job) start(number int) {
	ts, event := j.ts, cmp.Or(j.given["event"], "pull_request")
	// In a push, and only there, these times are numbers.
	repository := map[string]any{"full_name": j.repo.Slug, "private": j.repo.Private, "default_branch": "main", "created_at": "2027-01-01T12:00:00Z"}
	payload := map[string]any{"repository": repository, "sender": gh.User{Login: new("author")}}
	var checkedOut string
	switch event {
	case "push":
		checkedOut, repository["created_at"] = j.commit(j.given["branch"]), 1798804800
		before := j.given["before"]
		if len(before) != len(checkedOut) {
			before = j.commit(before)
		}
		payload["ref"], payload["before"], payload["after"] = "refs/heads/"+j.given["branch"], before, checkedOut
	case "merge_group":
		checkedOut = j.testMerge(j.pull(number))
		payload["action"], payload["merge_group"] = "checks_requested", gh.MergeGroup{
			BaseSHA: new(j.commit("main")), BaseRef: new("refs/heads/main"), HeadSHA: &checkedOut, HeadRef: new("refs/heads/gh-readonly-queue/main/pr-1"),
		}
	default:
		pull := j.pull(number)
		payload["action"], payload["number"], payload["pull_request"] = "synchronize", number, pull
		if checkedOut = j.commit("main"); event == "pull_request" {
			checkedOut = j.testMerge(pull)
		}
	}
	ts.Setenv("GITHUB_SHA", checkedOut)
	if j.given["checkout"] != "" {
		checkedOut = j.commit(j.given["checkout"])
	}
	top := filepath.Join(ts.Getenv("WORK"), "job")
	dir := filepath.Join(top, filepath.Base(j.repo.Slug))
	ts.Check(os.RemoveAll(top))
	j.git("", "init", "--quiet", dir)
	j.git(dir, "remote", "add", "origin", "file://"+j.repo.Git.Dir)
	j.git(dir, "fetch", "--quiet", "--depth=1", "origin", checkedOut)
	j.git(dir, "checkout", "--quiet", "--detach", checkedOut)

	var sent any
	text, err := json.Marshal(payload)
	ts.Check(cmp.Or(err, json.Unmarshal(text, &sent)))
	for key := range strings.SplitSeq(j.given["without"], ",") {
		dropKey(sent, key)
	}
	file, err := os.Create(filepath.Join(top, "event.json"))
	ts.Check(err)
	ts.Check(cmp.Or(writeJSON(file, sent), file.Close()))
	for name, value := range map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "GITHUB_EVENT_PATH": file.Name(), "GITHUB_REPOSITORY": j.repo.Slug, "RUNNER_TEMP": top,
		"GITHUB_STEP_SUMMARY": filepath.Join(top, "summary.md"), "GITHUB_OUTPUT": filepath.Join(top, "output"),
	} {
		ts.Setenv(name, value)
	}
	ts.Check(ts.Chdir(dir))
}

func dropKey(value any, key string) {
	object, _ := value.(map[string]any)
	delete(object, key)
	for _, inner := range object {
		dropKey(inner, key)
	}
}

// pull returns a pull request as an event gives it. Its base commit is the one that it was opened on, which may lag.
func (j job) pull(number int) *gh.PullRequest {
	pull := *j.repo.Pulls[number-1]
	head := *pull.Head
	if head.SHA, pull.Head = new(j.commit(head.GetRef())), &head; j.given["fork"] != "" {
		head.Repo = &gh.Repository{FullName: new(j.given["fork"]), Fork: new(true)}
	}
	pull.Title, pull.Body = new(cmp.Or(j.given["title"], pull.GetTitle())), new(j.given["body"])
	pull.User = &gh.User{Login: new(cmp.Or(j.given["author"], "author"))}
	return &pull
}

func (j job) testMerge(pull *gh.PullRequest) string {
	bare := j.repo.Git.Dir
	tree := j.git(bare, "merge-tree", "--write-tree", "main", pull.Head.GetSHA())
	merge := j.git(bare, "commit-tree", "-p", "main", "-p", pull.Head.GetSHA(), "-m", "Merge", tree)
	j.git(bare, "update-ref", fmt.Sprintf("refs/pull/%d/merge", pull.GetNumber()), merge)
	return merge
}

func TestCutMarkdown(t *testing.T) {
	text := "## title\n\n<details><summary>all</summary>\n\n" + strings.Repeat("- `@é <b>`\n", 40) + "\n</details>\n"
	for size := 120; size <= len(text); size++ {
		cut := cutMarkdown(text, size, "it")
		isWhole := utf8.ValidString(cut) && strings.Count(cut, "`")%2 == 0 && strings.Count(cut, "<details>") == strings.Count(cut, "</details>")
		if len(cut) > size || !isWhole || strings.Contains(cut, "is cut") == (size == len(text)) {
			t.Fatalf("at %d bytes:\n%s", size, cut)
		}
	}
}

func TestGateKeepsWithinGitHubsSizes(t *testing.T) {
	dir := t.TempDir()
	summary, sarif := filepath.Join(dir, "summary.md"), filepath.Join(dir, "gate.sarif")
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	t.Setenv("GITHUB_OUTPUT", "")
	t.Setenv("RUNNER_TEMP", dir)
	event := &actions.Event{Name: actions.Push}
	result, file, message := gate.NewResult(event, gate.Fail), strings.Repeat("folder/", 30)+"a.sh", strings.Repeat("é", 1000)
	for i := range 5100 {
		severity := map[bool]report.Severity{true: report.Error, false: report.Warning}[i == 5099]
		result.Findings = append(result.Findings, report.Finding{Rule: "unknown-flag", Severity: severity, Repo: "cli", File: file, Line: i + 1, Message: message})
	}
	cmd := &cobra.Command{}
	cmd.SetOut(io.Discard)
	err := actions.Summarize(strings.Repeat("earlier in the step\n", 100))
	if err = cmp.Or(err, (&gateOptions{sarif: sarif}).publish(t.Context(), cmd, event, result)); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(summary); len(text) > 1<<20 || len(text) < 1<<20-4000 || !bytes.Contains(text, []byte("The rest is cut")) {
		t.Errorf("the summary has %d bytes", len(text))
	}
	var log sarifLog
	text, err := os.ReadFile(sarif)
	if err = cmp.Or(err, json.Unmarshal(text, &log)); err != nil {
		t.Fatal(err)
	}
	if results := log.Runs[0].Results; len(results) != 5000 || results[0].Level != report.Error || len(text) > 10e6 {
		t.Errorf("the SARIF has %d results in %d bytes, and starts with a %s", len(results), len(text), results[0].Level)
	}
}
