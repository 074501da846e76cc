package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// settled returns the spec with a clock by which all earlier writes have settled, and waits
// until that is true: until the file system's own clock has moved on.
func settled(t testing.TB, s Spec) Spec {
	t.Helper()
	probe, err := os.CreateTemp("", "probe")
	must(t, err)
	defer os.Remove(probe.Name())
	defer probe.Close()
	for start, stat := time.Now(), (unix.Stat_t{}); stat.Ctim.Nano() <= start.UnixNano(); {
		must(t, probe.Chmod(0o600))
		must(t, unix.Fstat(int(probe.Fd()), &stat))
	}
	s.now = func() time.Time { return time.Now().Add(time.Hour) }
	return s
}

// disagreement compares a tree with one that has no cache.
func disagreement(ctx context.Context, s Spec, needles ...string) error {
	got, gotErr := Open(ctx, s)
	s.Cache = nil
	want, wantErr := Open(ctx, s)
	for _, tree := range []*Tree{got, want} {
		if tree != nil {
			defer tree.Close()
		}
	}
	if gotErr != nil || wantErr != nil {
		if fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			return fmt.Errorf("error %w, want %w", gotErr, wantErr)
		}
		return nil
	}
	describe := func(t *Tree) string {
		all := fmt.Sprintf("%s %s %q %x", t.Commit, t.Date, t.Pointers(), t.Listing())
		for i, file := range t.Files() {
			all += fmt.Sprintf("\n%q %x", file, t.ID(i))
		}
		return all
	}
	if a, b := describe(got), describe(want); a != b {
		return fmt.Errorf("got %s\nwant %s", a, b)
	}
	texts := scanAll(want, want.Files())
	for _, needle := range needles {
		found := got.Containing([]string{needle})
		for _, file := range want.Files() {
			text, isText := texts[file]
			if holds := strings.Contains(strings.ToLower(text), needle); holds && !slices.Contains(found, file) || !isText && slices.Contains(found, file) {
				return fmt.Errorf("Containing(%q) = %q, but %s is %q", needle, found, file, text)
			}
		}
	}
	return nil
}

// indexed opens a tree, searches it, and returns how many files that read.
func indexed(t *testing.T, s Spec, needle string) (found []string, read int) {
	t.Helper()
	var count atomic.Int64
	s.Progress = func(done, _ int) { count.Add(int64(done)) }
	found = open(t, settled(t, s)).Containing([]string{needle})
	return found, int(count.Load())
}

func TestOnlyChangesAreRead(t *testing.T) {
	s := Spec{Dir: newRepo(t, files{"a/one": "alpha", "b/two": "beta", "b/three": "gamma", "pic": "alpha\x00"}), Cache: cache.Open(t.TempDir(), false)}
	step := func(s Spec, needle string, wantRead int, want ...string) {
		t.Helper()
		found, read := indexed(t, s, needle)
		if wantPaths(t, found, want...); read != wantRead {
			t.Errorf("read %d files, want %d", read, wantRead)
		}
	}
	step(s, "ALPHA", 4, "a/one")
	path := os.Getenv("PATH")
	t.Setenv("PATH", "") // so git cannot run
	step(s, "eta", 0, "b/two")
	step(s, "a", 0, "a/one", "b/three", "b/two")
	write(t, s.Dir, files{"b/new": "alpha"}) // as editors save
	must(t, os.Rename(filepath.Join(s.Dir, "b/new"), filepath.Join(s.Dir, "b/two")))
	step(s, "alpha", 1, "a/one", "b/two")
	t.Setenv("PATH", path)
	write(t, s.Dir, files{"b/c/four": "delta"})
	step(s, "delta", 1, "b/c/four")
	s.Ref = "HEAD"
	step(s, "beta", 1, "b/two")
	step(s, "gamma", 0, "b/three")
}

func TestNewFilesInOddFolders(t *testing.T) {
	s := Spec{Dir: newRepo(t, files{"both/tracked": "alpha", "out/.gitignore": "*"}), Cache: cache.Open(t.TempDir(), false)}
	run(t, s.Dir, "init", "--quiet", "both")
	for _, edit := range []files{{"both/in/old": ""}, {"both/in/new": ""}, {"out/new": "alpha"}, {"out/.gitignore": ".*"}} {
		write(t, s.Dir, edit)
		must(t, disagreement(t.Context(), settled(t, s), "alpha"))
	}
}

func TestSegmentsStayFew(t *testing.T) {
	s := Spec{Dir: newRepo(t, manyFiles(3*maxLight)), Cache: cache.Open(t.TempDir(), false)}
	for i, file := range open(t, settled(t, s)).Files() {
		write(t, s.Dir, files{file: "edited"})
		tree := open(t, settled(t, s))
		if found := tree.Containing([]string{"edited"}); len(found) != i+1 || len(tree.index.segments) > maxLight {
			t.Fatalf("after %d edits: %d files in %d segments", i+1, len(found), len(tree.index.segments))
		}
	}
}

func TestRecentStampIsNotTrusted(t *testing.T) {
	now := time.Unix(1_700_000_000, 5e8)
	for _, c := range []struct {
		mtime, ctime time.Duration
		want         bool
	}{
		{-time.Second, -time.Second, true},
		{time.Hour, -time.Second, true},
		{-time.Hour, -time.Millisecond, false},
		{-time.Millisecond, -time.Hour, false},
		{-time.Hour, time.Hour, false},
		{-1500 * time.Millisecond, -1500 * time.Millisecond, false}, // whole seconds
	} {
		stat := unix.Stat_t{Mtim: unix.NsecToTimespec(now.Add(c.mtime).UnixNano()), Ctim: unix.NsecToTimespec(now.Add(c.ctime).UnixNano())}
		if got := settledStamp(&stat, now) != noStamp; got != c.want {
			t.Errorf("mtime %v and ctime %v: trusted is %v", c.mtime, c.ctime, got)
		}
	}
}

func TestEditDuringRunStopsCaching(t *testing.T) {
	s := Spec{Dir: newRepo(t, files{"a": "one", "b": "two"}), Cache: cache.Open(t.TempDir(), false)}
	tree := open(t, settled(t, s))
	write(t, s.Dir, files{"a": "one", "b": "owt"})
	if _, err := tree.Read("a"); err != nil || !tree.IsCached() {
		t.Fatalf("a touched file stopped the caching: %v", err)
	}
	scanAll(tree, tree.Files())
	if s.Cache.Put("result", []byte("owt")); tree.IsCached() || s.Cache.Get("result") != nil {
		t.Error("a result from changed bytes could be stored")
	}
}

func TestUnreadableFilesAreCandidates(t *testing.T) {
	dir := newRepo(t, files{"huge.txt": strings.Repeat("x", MaxFileSize+1), "huge.bin": strings.Repeat("\x00", MaxFileSize+1), "lost": "one", "z": "two"})
	s := Spec{Dir: dir, Cache: cache.Open(t.TempDir(), false)}
	id := run(t, dir, "rev-parse", "HEAD:lost")
	must(t, os.Remove(filepath.Join(dir, ".git", "objects", id[:2], id[2:])))
	for range 2 {
		tree := open(t, settled(t, s))
		wantPaths(t, tree.Containing([]string{"absent"}), "huge.txt")
		if scanAll(tree, tree.Files()); !tree.IsCached() {
			t.Error("a large file stopped the caching")
		}
		wantPaths(t, open(t, Spec{Dir: dir, Ref: "HEAD", Cache: s.Cache}).Containing([]string{"absent"}), "huge.txt", "lost")
	}
}

func TestDamagedCacheIsRightAndHeals(t *testing.T) {
	store := t.TempDir()
	s := Spec{Dir: newRepo(t, files{"a": "alpha", "b": "beta"}), Cache: cache.Open(store, false)}
	indexed(t, s, "alpha")
	stored, _ := filepath.Glob(filepath.Join(store, "public", "*", "*"))
	for _, file := range stored {
		content, err := os.ReadFile(file)
		must(t, err)
		must(t, os.WriteFile(file, bytes.Repeat([]byte{1}, len(content)), 0o600))
		must(t, disagreement(t.Context(), settled(t, s), "alpha"))
		found, _ := indexed(t, s, "alpha")
		wantPaths(t, found, "a")
	}
	s.Cache = cache.Open(filepath.Join(s.Dir, "a"), false) // cannot be written
	must(t, disagreement(t.Context(), settled(t, s), "alpha"))
}

func TestEightRunsAtOnce(t *testing.T) {
	dir, store := newRepo(t, manyFiles(20)), t.TempDir()
	for round := range 2 {
		write(t, dir, files{"new": fmt.Sprint("round", round)})
		var group sync.WaitGroup
		for range 8 {
			s := settled(t, Spec{Dir: dir, Cache: cache.Open(store, false)})
			group.Go(func() {
				if err := disagreement(t.Context(), s, fmt.Sprint("round", round), "call(7)"); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
}

func TestIndexFindsEverySubstring(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = "abcxyzABC01-_ \n/é"
	content := files{}
	for i := range 300 { // enough for steps that need a skip
		text := make([]byte, 1+random.IntN(30))
		for at := range text {
			text[at] = alphabet[random.IntN(len(alphabet))]
		}
		content[fmt.Sprint(i)] = string(text)
	}
	tree := open(t, Spec{Dir: write(t, t.TempDir(), content), Cache: cache.Open(t.TempDir(), false)})
	for _, file := range slices.Sorted(maps.Keys(content)) {
		text := content[file]
		for range 10 {
			start := random.IntN(len(text))
			needle := strings.NewReplacer("a", "A", "B", "b").Replace(text[start : start+1+random.IntN(len(text)-start)])
			found := tree.Containing([]string{"other", needle})
			if !slices.Contains(found, file) || len(probesOf(needle)) > 3 && len(found) > 5 {
				t.Fatalf("Containing(%q) = %q; %s is %q", needle, found, file, text)
			}
		}
	}
}
