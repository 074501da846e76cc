package source

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// An editor makes random changes. Those that make no sense at the time just fail.
type editor struct {
	*rand.Rand
	t         *testing.T
	dir, home string
}

var editedWords = []string{"alpha", "bravo", "delta", "--egg", "AL_PH"}

func (e editor) pick(from ...string) string { return from[e.IntN(len(from))] }
func (e editor) folder() string {
	return e.pick(".", "docs", "docs/deep", "docs/deep/er", "src", "build", ":odd", "logs")
}
func (e editor) file() string {
	return filepath.Join(e.folder(), e.pick("a.md", "b.go", "c.log"))
}
func (e editor) path(name string) string { return filepath.Join(e.dir, name) }

func (e editor) put(path, text string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	_ = os.WriteFile(path, []byte(text), 0o644)
}

func (e editor) git(args ...string) string {
	out, _ := Git{Dir: e.dir}.Line(e.t.Context(), append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	return out
}

func (e editor) pattern() string {
	return e.pick("", "*.log", "build/", "logs/*", "deep", "!*.log", "*.go", "*\n!*/\n!*.md") + "\n"
}

// fileEdits is how many of the first edits leave alone what git consults.
const fileEdits = 8

func (e editor) edits() []func() {
	return []func(){
		func() { e.put(e.path(e.file()), e.pick(editedWords...)) },
		func() {
			e.put(e.path(e.file()), e.pick("\x00alpha", "\xff\xfea\x00l\x00p\x00h\x00a\x00", "bravo\r\n", ""))
		},
		func() { // the same size and mtime
			for _, file := range []string{e.path(e.file()), e.path("docs/a.md"), e.path("src/b.go")} {
				if info, err := os.Stat(file); err == nil {
					e.put(file, e.pick(editedWords...))
					_ = os.Chtimes(file, info.ModTime(), info.ModTime())
				}
			}
		},
		func() { _ = os.Rename(e.path(e.file()), e.path(e.file())) },
		func() { _ = os.Rename(e.path(e.pick("src", "docs/deep", "logs")), e.path(e.folder())) },
		func() { _ = os.RemoveAll(e.path(e.pick(e.file(), "src", "docs/deep", "build"))) },
		func() { _ = os.MkdirAll(e.path(e.folder()), 0o755) },
		func() {
			link := e.path(e.pick(e.file(), "logs"))
			_ = os.Remove(link)
			_ = os.Symlink(e.pick("x", "y"), link)
		},
		func() { e.put(e.path(e.folder()+"/.gitignore"), e.pattern()) },
		func() { _ = os.Remove(e.path(e.folder() + "/.gitignore")) },
		func() {
			if exclude := e.git("rev-parse", "--git-path", "info/exclude"); exclude != "" {
				e.put(within(e.dir, exclude), e.pattern())
			}
		},
		func() { e.put(filepath.Join(e.home, e.pick("git/ignore", "one", "two")), e.pattern()) },
		func() {
			e.put(filepath.Join(e.home, e.pick("git/config", "git/more")),
				e.pick("", "[include]\npath = more", "[core]\nexcludesFile = ~/one", "[core]\nexcludesFile = ~/two"))
		},
		func() { e.git("add", "--force", e.file()) },
		func() { e.git("rm", "--cached", "-r", e.folder()) },
		func() { e.git("add", "--all"); e.git("commit", "--message=edit") },
		func() { e.git("commit", "--allow-empty", "--message=none") },
		func() { e.git("checkout", "--force", e.pick("left", "right", "HEAD~")) },
		func() { e.git("update-ref", "HEAD", "HEAD~"); e.git("pack-refs", e.pick("--all", "--no-all")) },
		func() { e.git("sparse-checkout", e.pick("set", "disable"), "docs") },
		func() { e.git("sparse-checkout", "disable") },
		func() { e.git("init", e.pick("src", "docs/deep")) },
		func() { _ = os.RemoveAll(e.path(e.pick("src", "docs/deep") + "/.git")) },
		func() { e.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",build") },
	}
}

func TestCacheAgreesAfterRandomEdits(t *testing.T) {
	start := files{"docs/a.md": "alpha", "docs/deep/b.go": "bravo", "src/b.go": "delta", "a.md": "--egg"}
	for seed, kind := range []string{"repo", "linked", "plain", "inner"} {
		t.Run(kind, func(t *testing.T) {
			e := editor{Rand: rand.New(rand.NewPCG(uint64(seed), editSeed())), t: t, home: t.TempDir()}
			t.Setenv("HOME", e.home)
			t.Setenv("XDG_CONFIG_HOME", e.home)
			t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(e.home, "git/config"))
			if e.dir = write(t, t.TempDir(), start); kind != "plain" {
				e.dir = newRepo(t, start)
				e.git("branch", "left")
				e.git("branch", "right")
			}
			if linked := t.TempDir(); kind == "linked" {
				e.git("worktree", "add", "--detach", linked)
				e.dir = linked
			}
			store := cache.Open(t.TempDir(), false)
			specs := []Spec{{Dir: e.dir, Cache: store}, {Dir: e.dir, Root: "docs/deep", Exclude: []string{"*.md"}, Cache: store}, {Dir: e.dir, Ref: "HEAD", Cache: store}}
			if kind == "inner" {
				specs[0].Dir = e.path("docs")
			}
			for step, edits := 0, e.edits(); step < 60; step++ {
				edit := e.IntN([]int{len(edits), fileEdits}[step%2])
				edits[edit]()
				for _, s := range []Spec{specs[0], specs[1+e.IntN(2)]}[:1+step%3/2] {
					if e.IntN(5) > 0 {
						s = settled(t, s)
					}
					if err := disagreement(t.Context(), s, "alpha", "bravo", "delta", "--egg", "al_ph"); err != nil {
						t.Fatalf("step %d, edit %d, root %q, ref %q: %v", step, edit, s.Root, s.Ref, err)
					}
				}
			}
		})
	}
}

// editSeed lets MESHCHECK_SEED pick other edits.
func editSeed() uint64 {
	seed, _ := strconv.ParseUint(os.Getenv("MESHCHECK_SEED"), 10, 64)
	return seed
}
