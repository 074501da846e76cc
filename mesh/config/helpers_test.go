package config

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	identity := []string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	if out, err := exec.CommandContext(t.Context(), "git", append(identity, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// workspace writes files into a new folder, makes git repos of the named subfolders and returns the folder.
func workspace(t *testing.T, content files, repos ...string) string {
	t.Helper()
	dir := realPath(t.TempDir())
	for name, text := range content {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	for _, repo := range repos {
		git(t, dir, "init", "--quiet", repo)
	}
	return dir
}

func addWorkTree(t *testing.T, repo, dir string) {
	t.Helper()
	git(t, repo, "add", "--all")
	git(t, repo, "commit", "--quiet", "--allow-empty", "--message=start")
	git(t, repo, "worktree", "add", "--quiet", "--detach", dir)
}

func load(t *testing.T, dir string) *Config {
	t.Helper()
	c, err := Load(dir, "")
	must(t, err)
	return c
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q lacks %q", fmt.Sprint(got), part)
		}
	}
}

func wantNoText(t *testing.T, got any, part string) {
	t.Helper()
	if strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("%q holds %q", fmt.Sprint(got), part)
	}
}

// describe gives each repo as "name path/from/dir[root] role visibility".
func describe(dir string, repos []Repo) (rows []string) {
	for _, r := range repos {
		rows = append(rows, fmt.Sprintf("%s %s[%s] %s %s", r.Name, relative(dir, r.Path), r.Root, r.Role, r.Visibility))
	}
	return rows
}

func currentNames(c *Config, dir string) string {
	var names []string
	for _, repo := range c.Current(dir) {
		names = append(names, repo.Name)
	}
	return strings.Join(names, " ")
}
