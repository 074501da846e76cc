package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// plannedMesh makes the repos sdk and docs, and a plan.json that adds a line to each.
func plannedMesh(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("MESHCHECK_CACHE_DIR", filepath.Join(dir, "cache"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `
		printf 'version: 1\nrepos:\n' > meshcheck.yaml
		for repo in sdk docs; do
			echo "  - {name: $repo, path: $repo, role: $repo, visibility: public}" >> meshcheck.yaml
			git init -q -b main $repo
			(cd $repo; echo Fields > README.md; git config user.name test; git config user.email test@example.com; git add .; git commit -qm start)
		done`)
	setUp.Dir = dir
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var plan propose.Plan
	for _, repo := range []string{"sdk", "docs"} {
		base, _ := source.Git{Dir: filepath.Join(dir, repo)}.Line(t.Context(), "rev-parse", "HEAD")
		file := propose.File{Path: "README.md", Before: []byte("Fields\n"), After: []byte("Fields\nregion in " + repo + "\x1b[2J\n")}
		plan.Repos = append(plan.Repos, propose.Proposal{Repo: repo, Base: base, Branch: "region", Message: "Add region", Title: "Add region", Patch: file.Diff(3)})
	}
	if err := plan.Write(filepath.Join(dir, "plan.json"), ""); err != nil {
		t.Fatal(err)
	}
	return dir
}

func applyCommand(t *testing.T, dir string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "meshcheck", "apply", "plan.json")
	cmd.Dir = dir
	return cmd
}

// branched names the repos that have the plan's branch.
func branched(t *testing.T, dir string) (repos string) {
	for _, repo := range []string{"sdk", "docs"} {
		if _, err := (source.Git{Dir: filepath.Join(dir, repo)}).Run(t.Context(), "show-ref", "region"); err == nil {
			repos += repo
		}
	}
	return repos
}

func TestApplyAsksOnATerminal(t *testing.T) {
	const endOfInput = "\x04"
	for _, c := range []struct {
		answers  []string
		branched string
		code     int
	}{
		{[]string{"y\n", "YES\n"}, "sdkdocs", exitPassed},
		{[]string{"\n", "y\n"}, "docs", exitPassed},
		{[]string{"yeah\n", endOfInput}, "", exitFailed},
		{[]string{"y\n", "\x03"}, "", -1},
	} {
		dir := plannedMesh(t)
		cmd := applyCommand(t, dir)
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		screen := bufio.NewReader(terminal)
		for i, repo := range []string{"sdk", "docs"} {
			var shown string
			for err == nil && !strings.HasSuffix(shown, "[y/N]") {
				var more string
				more, err = screen.ReadString(']')
				shown += more
			}
			if err != nil || !strings.Contains(shown, "+region in "+repo) || strings.Contains(shown, "\x1b[2J") || branched(t, dir) != "" {
				t.Fatalf("before the answer for %s: %v, branches in %q, and on the screen:\n%s", repo, err, branched(t, dir), shown)
			}
			_, err = terminal.WriteString(c.answers[i])
		}
		rest, _ := io.ReadAll(screen) // it ends in an error when the program does
		_ = cmd.Wait()
		terminal.Close()
		if got := branched(t, dir); got != c.branched || cmd.ProcessState.ExitCode() != c.code {
			t.Errorf("%q: branches in %q and %v:\n%s", c.answers, got, cmd.ProcessState, rest)
		}
	}
}

func TestApplyNeverWaitsOnAPipe(t *testing.T) {
	dir := plannedMesh(t)
	cmd := applyCommand(t, dir)
	if _, err := cmd.StdinPipe(); err != nil { // open, and silent
		t.Fatal(err)
	}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(out), "--approve") || branched(t, dir) != "" {
		t.Errorf("%v: %s", cmd.ProcessState, out)
	}
}
