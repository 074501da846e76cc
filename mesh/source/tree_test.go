package source

import (
	"errors"
	"fmt"
	"maps"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/quick"
	"time"
)

func TestWorkTreeListing(t *testing.T) {
	dir := newRepo(t, files{".gitignore": "dist/\n", ".github/ci.yml": "", "kept.go": "", "deleted.go": "", "moved/a.go": ""})
	must(t, os.Symlink("kept.go", filepath.Join(dir, "link.go")))
	run(t, dir, "clone", "--quiet", newRepo(t, files{"inner.go": ""}), "submodule")
	head := commit(t, dir, nil)
	run(t, dir, "clone", "--quiet", newRepo(t, files{"inner.go": ""}), "nested")
	write(t, dir, files{"dist/out.js": "", "new file\n\"é\".md": ""})
	must(t, os.Remove(filepath.Join(dir, "deleted.go")))
	must(t, os.Rename(filepath.Join(dir, "moved"), filepath.Join(dir, "real")))
	must(t, os.Symlink("real", filepath.Join(dir, "moved")))

	tree := open(t, Spec{Dir: dir})
	wantPaths(t, tree.Files(), ".github/ci.yml", ".gitignore", "kept.go", "new file\n\"é\".md", "real/a.go")
	if want := time.Date(2024, 5, 6, 5, 8, 9, 0, time.UTC); tree.Commit != head || !tree.Date.Equal(want) {
		t.Errorf("at %s %s, want %s %s", tree.Commit, tree.Date, head, want)
	}
	if !tree.Has("kept.go") || tree.Has("link.go") {
		t.Error("Has disagrees with Files")
	}
	atRef := open(t, Spec{Dir: dir, Ref: "main"})
	wantPaths(t, atRef.Files(), ".github/ci.yml", ".gitignore", "deleted.go", "kept.go", "moved/a.go")
	if atRef.Commit != head || !atRef.Date.Equal(tree.Date) {
		t.Errorf("ref is at %s %s", atRef.Commit, atRef.Date)
	}
}

func TestKindsOfFolder(t *testing.T) {
	content := files{".gitignore": "*.log\n", "a.go": "", "x.log": ""}
	outer := newRepo(t, files{".gitignore": "ignored/\n", "top.go": ""})
	write(t, filepath.Join(outer, "tracked"), content)
	commit(t, outer, nil)
	bare := filepath.Join(t.TempDir(), "bare.git")
	run(t, outer, "clone", "--quiet", "--bare", newRepo(t, content), bare)

	for name, c := range map[string]struct {
		spec      Spec
		hasCommit bool
	}{
		"plain":              {Spec{Dir: write(t, t.TempDir(), content)}, false},
		"no commits":         {Spec{Dir: write(t, newRepo(t, nil), content)}, false},
		"ignored subfolder":  {Spec{Dir: write(t, filepath.Join(outer, "ignored"), content)}, false},
		"subfolder":          {Spec{Dir: filepath.Join(outer, "tracked")}, true},
		"subfolder at a ref": {Spec{Dir: filepath.Join(outer, "tracked"), Ref: "HEAD"}, true},
		"bare":               {Spec{Dir: bare}, true},
	} {
		t.Run(name, func(t *testing.T) {
			tree := open(t, c.spec)
			wantPaths(t, tree.Files(), ".gitignore", "a.go")
			if (tree.Commit != "") != c.hasCommit {
				t.Errorf("Commit = %q", tree.Commit)
			}
		})
	}
}

func TestRootAndExclude(t *testing.T) {
	dir := newRepo(t, files{"go.mod": "module x", "site/a.md": "", "site/blog/b.md": "", "site/blogroll.txt": "", "site2/c.md": ""})
	for _, c := range []struct {
		root          string
		exclude, want []string
	}{
		{"./site/", nil, []string{"site/a.md", "site/blog/b.md", "site/blogroll.txt"}},
		{"site", []string{"blog/**"}, []string{"site/a.md", "site/blogroll.txt"}},
		{"site", []string{"site/blog/"}, []string{"site/a.md", "site/blogroll.txt"}},
		{"site", []string{"blog", "*.txt"}, []string{"site/a.md"}},
		{".", []string{"**/*.md", "/go.mod"}, []string{"site/blogroll.txt"}},
	} {
		for _, ref := range []string{"", "HEAD"} {
			tree := open(t, Spec{Dir: dir, Ref: ref, Root: c.root, Exclude: c.exclude})
			wantPaths(t, tree.Files(), c.want...)
			if text, err := tree.Read("go.mod"); string(text) != "module x" {
				t.Errorf("a file out of scope reads as %q, %v", text, err)
			}
		}
	}
}

func TestOpenErrors(t *testing.T) {
	dir := newRepo(t, files{"a.go": "", ".gitignore": "ignored"})
	for name, c := range map[string]struct {
		spec Spec
		is   error
		says string
	}{
		"missing":           {Spec{Dir: filepath.Join(dir, "nowhere")}, ErrAbsent, "does not exist"},
		"no path":           {Spec{}, ErrAbsent, "give it a url"},
		"empty":             {Spec{Dir: t.TempDir()}, ErrAbsent, "is empty"},
		"a file":            {Spec{Dir: filepath.Join(dir, "a.go")}, nil, "not a directory"},
		"bad ref":           {Spec{Dir: dir, Ref: "v9"}, ErrBadRef, `"v9"`},
		"ref with a dash":   {Spec{Dir: dir, Ref: "--all"}, ErrBadRef, `"--all"`},
		"range":             {Spec{Dir: dir, Ref: "main..main"}, ErrBadRef, "main..main"},
		"two lines":         {Spec{Dir: dir, Ref: "main\nmain"}, ErrBadRef, "main"},
		"ref without git":   {Spec{Dir: write(t, t.TempDir(), files{"a": ""}), Ref: "main"}, ErrNotRepo, "git clone"},
		"ref, ignored":      {Spec{Dir: write(t, filepath.Join(dir, "ignored"), files{"a": ""}), Ref: "main"}, ErrNoRoot, "no files there"},
		"missing root":      {Spec{Dir: dir, Root: "content/docs"}, ErrNoRoot, `"content/docs"`},
		"missing root, ref": {Spec{Dir: dir, Root: "content", Ref: "main"}, ErrNoRoot, `"content"`},
		"root outside":      {Spec{Dir: dir, Root: "../x"}, nil, "outside the repo"},
		"bad glob":          {Spec{Dir: dir, Exclude: []string{"[a"}}, nil, "not a valid glob"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open(t.Context(), c.spec)
			wantError(t, err, c.says)
			if c.is != nil && !errors.Is(err, c.is) {
				t.Errorf("error %v is not %v", err, c.is)
			}
		})
	}
}

func TestHookVariablesDoNotRedirectGit(t *testing.T) {
	hooked, sibling := newRepo(t, files{"hooked.go": ""}), newRepo(t, files{"sibling.go": ""})
	t.Setenv("GIT_DIR", filepath.Join(hooked, ".git"))
	t.Setenv("GIT_WORK_TREE", hooked)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(hooked, ".git", "index"))
	wantPaths(t, open(t, Spec{Dir: sibling}).Files(), "sibling.go")
	wantPaths(t, open(t, Spec{Dir: sibling, Ref: "HEAD"}).Files(), "sibling.go")
}

func TestWorkTreeAndRefHoldWhatWasCommitted(t *testing.T) {
	parts := []string{"a", "a.b", "a-b", "a b", ".dot", "é", "-x", "q\"", "t\tab", "n\nl", "*", ":c"}
	property := func(seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		content := files{}
		for i := range 1 + random.Intn(60) {
			path := fmt.Sprint(parts[random.Intn(len(parts))], i)
			for range random.Intn(4) {
				path = parts[random.Intn(len(parts))] + "/" + path
			}
			content[path] = fmt.Sprintf("%*d\n", random.Intn(100_000), i)
		}
		dir := newRepo(t, content)
		return !slices.ContainsFunc([]string{"", "HEAD"}, func(ref string) bool {
			tree := open(t, Spec{Dir: dir, Ref: ref})
			return !slices.Equal(tree.Files(), slices.Sorted(maps.Keys(content))) || !maps.Equal(scanAll(tree, tree.Files()), content)
		})
	}
	must(t, quick.Check(property, &quick.Config{MaxCount: 8, Rand: rand.New(rand.NewSource(1))}))
}
