package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"":                                  "",
		"a\rb\r":                            "a\nb\n",
		"a\r\nb\rc":                         "a\nb\rc",
		"\xef\xbb\xbfa\r\n":                 "a\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00":      "é\n",
		"\xfe\xff\x00\xe9\x00\r\x00\n":      "é\n",
		"\xf0\x9f\x94\x92 and Latin-1 \xe9": "🔒 and Latin-1 \xe9",
	} {
		if got := Decode([]byte(raw)); string(got) != want {
			t.Errorf("Decode(%q) = %q, want %q", raw, got, want)
		}
	}
	if clean := []byte("clean\n"); &Decode(clean)[0] != &clean[0] {
		t.Error("clean input was copied")
	}
}

func TestReadAndScan(t *testing.T) {
	dir := newRepo(t, files{
		"docs/crlf.md": "a\r\n", "utf16.md": "\xff\xfea\x00", "empty": "", "small.png": "\x89PNG\x00",
		"huge.txt": strings.Repeat("x", MaxFileSize+1), "huge.bin": strings.Repeat("\x00", MaxFileSize+1),
	})
	must(t, os.Symlink("docs", filepath.Join(dir, "linked")))
	must(t, os.Symlink("utf16.md", filepath.Join(dir, "link.md")))
	commit(t, dir, nil)
	must(t, unix.Mkfifo(filepath.Join(dir, "fifo"), 0o600))

	for _, ref := range []string{"", "HEAD"} {
		t.Run("ref="+ref, func(t *testing.T) {
			tree := open(t, Spec{Dir: dir, Ref: ref})
			want := files{
				"docs/crlf.md": "a\n", "utf16.md": "a", "empty": "",
				"huge.txt": "read huge.txt: file is larger than 16 MiB", "gone": "read gone: file does not exist",
			}
			got := scanAll(tree, append(tree.Files(), "gone"))
			got["gone"] = strings.Replace(got["gone"], "no such file or directory", "file does not exist", 1)
			if !maps.Equal(got, want) {
				t.Errorf("Scan saw %q, want %q", got, want)
			}
			if text, err := tree.Read("docs/crlf.md"); string(text) != "a\n" {
				t.Errorf("Read = %q, %v", text, err)
			}
			if _, err := tree.Read("huge.bin"); !errors.Is(err, ErrTooLarge) {
				t.Errorf("huge file: %v", err)
			}
			for _, path := range []string{
				"gone", "", "docs", "fifo", "link.md", "linked/crlf.md", "empty/x", ".git/HEAD",
				"../" + filepath.Base(dir) + "/empty", filepath.Join(dir, "empty"),
			} {
				if _, err := tree.Read(path); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("Read(%q): %v, want ErrNotExist", path, err)
				}
			}
		})
	}
}

func TestIgnoredFileCanBeRead(t *testing.T) {
	tree := open(t, Spec{Dir: newRepo(t, files{".gitignore": "local.yaml", "local.yaml": "x"})})
	if text, err := tree.Read("local.yaml"); string(text) != "x" || tree.Has("local.yaml") {
		t.Errorf("Read = %q, %v; listed: %v", text, err, tree.Has("local.yaml"))
	}
}

func TestReadInsideScanAfterOpensContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tree, err := Open(ctx, Spec{Dir: newRepo(t, manyFiles(200)), Ref: "HEAD"})
	cancel()
	must(t, err)
	var agreed atomic.Int64
	tree.Scan(tree.Files(), func(path string, scanned []byte, _ error) {
		if read, err := tree.Read(path); err == nil && bytes.Equal(read, scanned) {
			agreed.Add(1)
		}
	})
	must(t, tree.Close())
	if agreed.Load() != 200 {
		t.Errorf("Read and Scan agree on %d of 200 files", agreed.Load())
	}
	if _, err := tree.Read(tree.Files()[0]); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Read after Close: %v", err)
	}
}

func TestLostObjectFailsOnlyItsFile(t *testing.T) {
	dir := newRepo(t, files{"a": "lost", "b": "kept"})
	tree := open(t, Spec{Dir: dir, Ref: "HEAD"})
	id := run(t, dir, "rev-parse", "HEAD:a")
	must(t, os.Remove(filepath.Join(dir, ".git", "objects", id[:2], id[2:])))
	if got := scanAll(tree, tree.Files()); got["b"] != "kept" || !strings.Contains(got["a"], "git fsck") {
		t.Errorf("Scan saw %q", got)
	}
}

func manyFiles(n int) files {
	content := files{}
	for i := range n {
		content[fmt.Sprintf("pkg%d/sub%d/file%d.go", i/100, i/10, i)] = strings.Repeat(fmt.Sprintf("call(%d) // one line of code\n", i), 300)
	}
	return content
}

func BenchmarkScan(b *testing.B) {
	const count = 5000
	dir := newRepo(b, manyFiles(count))
	run(b, dir, "repack", "--quiet", "-d")
	for name, ref := range map[string]string{"work tree": "", "ref": "HEAD"} {
		b.Run(name, func(b *testing.B) {
			tree := open(b, Spec{Dir: dir, Ref: ref})
			b.ReportAllocs()
			for b.Loop() {
				var size atomic.Int64
				tree.Scan(tree.Files(), func(_ string, text []byte, err error) {
					if size.Add(int64(len(text))); err != nil {
						b.Error(err)
					}
				})
				b.SetBytes(size.Load())
			}
		})
	}
}
