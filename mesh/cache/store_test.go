package cache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestValuesAreKeptApart(t *testing.T) {
	dir := t.TempDir()
	private, other := Open(dir, true), Open(dir, true)
	other.build = "another"
	private.Put("key", []byte("value"))
	private.Put("empty", nil)
	if got := Open(dir, true).Get("key"); string(got) != "value" || private.Get("empty") == nil {
		t.Errorf("Get = %q and %v", got, private.Get("empty"))
	}
	for name, s := range map[string]*Store{"public": Open(dir, false), "other build": other, "nil": nil, "unwritable": Open(os.DevNull, true)} {
		if s.Put("second", []byte("x")); s.Get("key") != nil || private.Get("second") != nil {
			t.Errorf("the %s store shares values", name)
		}
	}
	path, _ := private.locate("key")
	for ; path != dir; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not owner-only: %v", path, err)
		}
	}
}

func TestDamageIsAMiss(t *testing.T) {
	s := Open(t.TempDir(), false)
	s.Put("key", []byte("value"))
	s.Put("other", []byte("other"))
	path, _ := s.locate("key")
	otherPath, _ := s.locate("other")
	sound, _ := os.ReadFile(path)
	swapped, _ := os.ReadFile(otherPath)
	damaged := [][]byte{swapped, make([]byte, len(sound))}
	for i := range sound {
		flipped := bytes.Clone(sound)
		flipped[i] ^= 0x81
		damaged = append(damaged, flipped, sound[:i])
	}
	for _, content := range damaged {
		must(t, os.WriteFile(path, content, 0o600))
		if got := s.Get("key"); got != nil {
			t.Errorf("file %q gave %q", content, got)
		}
	}
}

func TestLeastRecentlyUsedGo(t *testing.T) {
	s := Open(t.TempDir(), false)
	s.limit = 40 * blockSize
	old := time.Now().Add(-100 * touchAfter)
	for i := range 200 {
		s.Put(fmt.Sprint(i), []byte("value"))
		path, _ := s.locate(fmt.Sprint(i))
		must(t, os.Chtimes(path, old, old.Add(time.Duration(i)*time.Second)))
		if files, _ := os.ReadDir(s.dir); s.Get("0") == nil || len(files) > 41 {
			t.Fatalf("after %d values: %d files, and the one in use is %q", i, len(files), s.Get("0"))
		}
	}
	if s.Get("1") != nil || s.Get("198") == nil {
		t.Error("the wrong values were pruned")
	}
}

func TestEightWritersAtOnce(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range byte(8) {
		group.Go(func() {
			for s, round := Open(dir, false), 0; round < 10; round++ {
				s.Put("key", bytes.Repeat([]byte{i}, 100_000))
				if got := s.Get("key"); len(got) != 100_000 || bytes.Count(got, got[:1]) != len(got) {
					t.Error("a value was missing or mixed")
				}
			}
		})
	}
	group.Wait()
}
