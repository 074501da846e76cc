package apply_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/mesh/apply"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const (
	branch = "meshcheck/region"
	readme = "# Fields\n\n- name\n- size\n\nOne.\nTwo.\nThree.\n"
)

var addRegion = propose.File{Path: "README.md", Before: []byte(readme), After: []byte(strings.Replace(readme, "- size\n", "- size\n- region\n", 1))}

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		os.Setenv("GIT_"+role+"_NAME", "test")
		os.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func git(dir string, args ...string) string {
	return must(source.Git{Dir: dir}.Line(context.Background(), args...))
}

func write(dir, name, text string) {
	file := filepath.Join(dir, name)
	must(0, os.MkdirAll(filepath.Dir(file), 0o700))
	must(0, os.WriteFile(file, []byte(text), 0o600))
}

func commit(dir string) {
	git(dir, "add", "--all")
	git(dir, "commit", "--quiet", "--allow-empty", "--message=step")
}

// checkout makes a repo with a README and the files that are given. Its folder's name is one that needs quoting.
func checkout(t *testing.T, files ...propose.File) string {
	dir := filepath.Join(t.TempDir(), `a: "repo"`)
	for _, file := range append(files, addRegion) {
		if file.Before != nil {
			write(dir, file.Path, string(file.Before))
		}
	}
	git(dir, "init", "--quiet", "--initial-branch=main", "--template=")
	commit(dir)
	return dir
}

func proposal(dir string, files ...propose.File) *propose.Proposal {
	p := &propose.Proposal{Repo: "repo", Base: git(dir, "rev-parse", "HEAD"), Branch: branch, Message: "Add region", Title: "Add region", Body: "It is new.\n"}
	for _, file := range files {
		p.Patch += file.Diff(3)
	}
	return p
}

func stage(dir string, p *propose.Proposal) (*apply.Change, error) {
	return apply.Stage(context.Background(), p, apply.Checkout{Dir: dir, Ref: "HEAD"}, &apply.Result{Status: apply.NotApplied})
}

// snapshot lists every file below a folder, with its content.
func snapshot(dir string) map[string]string {
	files := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[filepath.ToSlash(must(filepath.Rel(dir, path)))] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

// forge is a server, and a change for each of its repos.
type forge struct {
	*githubtest.Server
	t       *testing.T
	changes []*apply.Change
	repos   []*githubtest.Repo
	ask     apply.Ask
}

func newForge(t *testing.T, names ...string) *forge {
	f := &forge{Server: githubtest.Start(t.TempDir()), t: t}
	t.Cleanup(f.Close)
	for _, name := range names {
		f.add(name, checkout(t), addRegion)
	}
	return f
}

func (f *forge) add(name, dir string, files ...propose.File) {
	repo := must(f.AddRepo(f.t.Context(), "acme/"+name, dir))
	git(dir, "remote", "add", "origin", repo.Git.Dir)
	f.repos, f.changes = append(f.repos, repo), append(f.changes, must(stage(dir, proposal(dir, files...))))
}

// open applies the changes, and returns their statuses and reasons.
func (f *forge) open() string {
	client := must(github.New(github.Settings{API: f.URL, Token: githubtest.Token, Wait: func(context.Context, time.Duration) error { return nil }}))
	for _, c := range f.changes {
		*c.Result = apply.Result{Status: apply.NotApplied}
	}
	apply.Open(f.t.Context(), client, f.changes, f.ask, func(*apply.Change, string) bool { return true })
	var outcomes []string
	for _, c := range f.changes {
		outcomes = append(outcomes, strings.TrimSpace(fmt.Sprint(c.Result.Status, " ", c.Result.Reason)))
	}
	return strings.Join(outcomes, ", ")
}

// want runs open, and checks a part of what it returns and how many writes it sent. A negative count is any.
func (f *forge) want(outcome string, writes int) {
	f.t.Helper()
	f.Requests()
	got, sent := f.open(), 0
	for _, request := range f.Requests() {
		if request.Method != "GET" {
			sent++
		}
	}
	if !strings.Contains(got, outcome) || (writes >= 0 && sent != writes) {
		f.t.Errorf("%q after %d writes, want %q after %d", got, sent, outcome, writes)
	}
}

// push commits a README on top of a branch of the first repo, as someone else would, and puts it on the branch to.
func (f *forge) push(from, to, text string) {
	dir := f.t.TempDir()
	git(dir, "clone", "--quiet", "--branch", from, f.repos[0].Git.Dir, ".")
	write(dir, "README.md", text)
	commit(dir)
	git(dir, "push", "--quiet", "origin", "HEAD:refs/heads/"+to)
}
