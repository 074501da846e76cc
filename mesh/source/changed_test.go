package source

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestMergeBase(t *testing.T) {
	dir := newRepo(t, files{"a": ""})
	fork := run(t, dir, "rev-parse", "HEAD")
	commit(t, dir, files{"on-main": ""})
	run(t, dir, "switch", "--quiet", "--create", "feature", fork)
	commit(t, dir, files{"on-feature": ""})
	wantBase := func(base, want string) {
		t.Helper()
		if got, name, err := MergeBase(t.Context(), dir, base); got != fork || name != want {
			t.Errorf("MergeBase(%q) = %s, %s, %v; want %s, %s", base, got, name, err, fork, want)
		}
	}
	wantBase("", "main")
	wantBase(fork[:8], fork[:8])
	run(t, dir, "update-ref", "refs/remotes/origin/master", "main")
	run(t, dir, "branch", "--move", "main", "trunk")
	wantBase("", "origin/master")
	run(t, dir, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/master")
	wantBase("", "origin/HEAD")

	if got, _, err := MergeBaseOf(t.Context(), dir, "feature", "trunk"); got != fork {
		t.Errorf("MergeBaseOf = %s, %v", got, err)
	}
	changed, err := ChangedBetween(t.Context(), dir, fork, "trunk")
	must(t, err)
	wantPaths(t, changed, "on-main")
	if _, err := ChangedBetween(t.Context(), dir, "--cached", "trunk"); !errors.Is(err, ErrBadRef) {
		t.Errorf("ref with a dash: %v", err)
	}
}

func TestMergeBaseErrors(t *testing.T) {
	dir := newRepo(t, files{"a": ""})
	run(t, dir, "switch", "--quiet", "--create", "feature")
	commit(t, dir, files{"b": ""})
	run(t, dir, "switch", "--quiet", "--orphan", "pages")
	commit(t, dir, files{"c": ""})
	clone := func(args ...string) string {
		to := t.TempDir()
		run(t, to, append([]string{"clone", "--quiet", "--branch=feature", "file://" + dir, "."}, args...)...)
		return to
	}
	for name, c := range map[string]struct {
		dir, base string
		is        error
		says      string
	}{
		"bad ref":          {dir, "mian", ErrBadRef, `"mian"`},
		"unrelated":        {dir, "", ErrNoBase, "unrelated histories"},
		"no commits":       {newRepo(t, nil), "", ErrNoBase, "no commits yet"},
		"no git":           {t.TempDir(), "", ErrNotRepo, "git clone"},
		"no default":       {clone("--single-branch"), "", ErrNoBase, "exists; pass --base"},
		"shallow, no base": {clone("--depth=1"), "", ErrNoBase, "fetch-depth: 0"},
		"shallow, cut off": {clone("--depth=1", "--no-single-branch"), "origin/main", ErrNoBase, "git fetch --unshallow"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := MergeBase(t.Context(), c.dir, c.base)
			wantError(t, err, c.says)
			if !errors.Is(err, c.is) {
				t.Errorf("error %v is not %v", err, c.is)
			}
		})
	}
}

func TestChanged(t *testing.T) {
	dir := newRepo(t, files{".gitignore": "*.log", "deleted": "1", "old": "2", "reverted": "3", "staged": "4", "sub/unstaged": "5", "touched": "6"})
	base := run(t, dir, "rev-parse", "HEAD")
	commit(t, dir, files{"committed": "", "reverted": "changed"})
	write(t, dir, files{"reverted": "3", "staged": "x", "sub/unstaged": "x", "sub/new é": "", "ignored.log": ""})
	run(t, dir, "add", "staged")
	run(t, dir, "mv", "old", "renamed")
	run(t, dir, "init", "--quiet", "nested")
	must(t, os.Remove(filepath.Join(dir, "deleted")))
	must(t, os.Chtimes(filepath.Join(dir, "touched"), time.Time{}, time.Unix(1e9, 0)))
	index := func() []byte {
		content, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
		must(t, err)
		return content
	}
	before := index()

	changed, err := Changed(t.Context(), dir, base)
	must(t, err)
	wantPaths(t, changed, "committed", "deleted", "old", "renamed", "staged", "sub/new é", "sub/unstaged")
	changed, err = Changed(t.Context(), filepath.Join(dir, "sub"), base)
	must(t, err)
	wantPaths(t, changed, "new é", "unstaged")
	if !bytes.Equal(before, index()) {
		t.Error("the repo's index was rewritten")
	}
}
