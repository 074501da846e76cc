package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestMain(m *testing.M) {
	for _, name := range repoVariables {
		_ = os.Unsetenv(name)
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
		"GIT_COMMITTER_DATE": "2024-05-06T07:08:09+02:00",
	} {
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func write(t testing.TB, dir string, content files) string {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func commit(t testing.TB, dir string, content files) string {
	t.Helper()
	write(t, dir, content)
	run(t, dir, "add", "--all")
	run(t, dir, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message=change")
	return run(t, dir, "rev-parse", "HEAD")
}

// newRepo returns a repo on main with one commit, or with none if content is nil.
func newRepo(t testing.TB, content files) string {
	t.Helper()
	dir := t.TempDir()
	run(t, dir, "init", "--quiet", "--initial-branch=main")
	if content != nil {
		commit(t, dir, content)
	}
	return dir
}

func open(t testing.TB, s Spec) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), s)
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	return tree
}

func wantPaths(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("paths = %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

// scanAll returns each visited file's text, or its error.
func scanAll(tree *Tree, paths []string) files {
	var mu sync.Mutex
	seen := files{}
	tree.Scan(paths, func(path string, text []byte, err error) {
		mu.Lock()
		defer mu.Unlock()
		if seen[path] += string(text); err != nil {
			seen[path] += err.Error()
		}
	})
	return seen
}
