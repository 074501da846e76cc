package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var cachedChecks = [][]string{
	{"--flag", "--egress"}, {"--flag", "--shape", "--unverified"}, {"--command", "sandbox edit"}, {"--endpoint", "POST /v1/sandboxes"},
	{"--field", "egress"}, {"--symbol", "fork"}, {"audit"}, {"--base", "main"}, {"leaks", "--base", "main"}, {"audit", "--ref", "cli=main"},
}

// Each pair is of one size, so that only a file's content and times tell an edit.
var swaps = [][2]string{{"egress", "egrezz"}, {"shape", "shabe"}, {"fork", "fold"}, {"edit", "exit"}, {"sandboxes", "sandbozes"}, {"import", "imbort"}}

type editor struct {
	*testing.T
	*rand.Rand
	top string
}

func (e editor) check(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e editor) swap(file string, pair [2]string) {
	text, err := os.ReadFile(file)
	e.check(err)
	info, _ := os.Stat(file)
	e.check(os.WriteFile(file, []byte(strings.NewReplacer(pair[0], pair[1], pair[1], pair[0]).Replace(string(text))), 0o600))
	if e.IntN(2) == 0 {
		e.check(os.Chtimes(file, info.ModTime(), info.ModTime()))
	}
}

func (e editor) copy(from, to, appended string) {
	text, err := os.ReadFile(from)
	e.check(err)
	e.check(os.WriteFile(to, append(text, appended...), 0o600))
}

func (e editor) git(repo string, args ...string) string {
	out, _ := exec.Command("git", append([]string{"-C", filepath.Join(e.top, repo), "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).Output() // some have nothing to do
	return string(out)
}

func (e editor) edit() {
	name := []string{"server", "sdk", "cli", "docs", "plugins"}[e.IntN(5)]
	repo, git := filepath.Join(e.top, name), func(args ...string) { e.git(name, args...) }
	files, _ := filepath.Glob(filepath.Join(repo, "[a-z]*.*"))
	deeper, _ := filepath.Glob(filepath.Join(repo, "[a-z]*", "*.*"))
	files = append(files, deeper...)
	file := files[e.IntN(len(files))]
	switch e.IntN(13) {
	case 0:
		e.check(os.Rename(file, filepath.Join(filepath.Dir(file), "x"+filepath.Base(file))))
	case 1:
		git("checkout", "-B", "side")
		git("add", "--all")
		git("commit", "--message", "step")
	case 2:
		git("checkout", "--force", []string{"main", "side"}[e.IntN(2)])
	case 3:
		e.check(os.WriteFile(filepath.Join(repo, ".gitignore"), []byte([]string{"x*", "z*"}[e.IntN(2)]), 0o600))
	case 4:
		e.swap(filepath.Join(e.top, "meshcheck.yaml"), [][2]string{{"role: plugin", "role: docs"}, {"name: docs", "name: pages"}}[e.IntN(2)])
	case 5: // a file comes, or goes again
		if twin := filepath.Join(filepath.Dir(file), "twin"+filepath.Ext(file)); os.Remove(twin) != nil {
			e.copy(file, twin, "")
		}
	case 6: // large enough for its summary to be kept
		e.copy(file, file, strings.Repeat("\n", 1<<10))
	case 7: // the index ignores case
		e.copy(file, file, "\n// --EGRESS --Shape Sandbox Edit /FORK\n")
	default:
		e.swap(file, swaps[e.IntN(len(swaps))])
	}
}

func outputOf(t *testing.T, args ...string) string {
	var out bytes.Buffer
	code := run(t.Context(), append([]string{"--format", "json", "--audience", "private"}, args...), &out, &out)
	return string(rune('0'+code)) + out.String()
}

func openDemo(t *testing.T) (top, cache string) {
	top, cache = t.TempDir(), t.TempDir()
	t.Setenv("MESHCHECK_CACHE_DIR", cache)
	run(t.Context(), []string{"demo", top}, io.Discard, io.Discard)
	t.Chdir(filepath.Join(top, "cli"))
	return top, cache
}

func TestTheCacheChangesNoAnswer(t *testing.T) {
	top, _ := openDemo(t)
	seed, _ := strconv.ParseUint(os.Getenv("MESHCHECK_SEED"), 10, 64)
	e, answers := editor{t, rand.New(rand.NewPCG(9+seed, 9)), top}, map[string]bool{}
	for step := range 40 {
		e.edit()
		for range 3 {
			args := cachedChecks[e.IntN(len(cachedChecks))]
			want := outputOf(t, append([]string{"--no-cache"}, args...)...)
			for range 2 {
				if got := outputOf(t, args...); got != want {
					t.Fatalf("step %d, %v:\n%s\nwith no cache:\n%s", step, args, got, want)
				}
			}
			answers[want] = true
		}
	}
	if len(answers) < 40 {
		t.Errorf("only %d answers differ, so the edits no longer reach the checks", len(answers))
	}
}

func TestADamagedCacheChangesNoAnswer(t *testing.T) {
	_, cache := openDemo(t)
	want, random := outputOf(t, "audit", "--no-cache"), rand.New(rand.NewPCG(3, 3))
	for range 4 {
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				if got := outputOf(t, "audit"); got != want {
					t.Errorf("got %s\nwant %s", got, want)
				}
			})
		}
		runs.Wait()
		damaged := 0
		_ = filepath.WalkDir(cache, func(file string, _ os.DirEntry, _ error) error {
			if stored, _ := os.ReadFile(file); len(stored) > 0 {
				at := random.IntN(len(stored))
				if stored[at]++; random.IntN(2) == 0 {
					stored = stored[:at]
				}
				damaged++
				return os.WriteFile(file, stored, 0o600)
			}
			return nil
		})
		if damaged == 0 {
			t.Fatal("nothing was cached")
		}
	}
}
