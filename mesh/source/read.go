package source

import (
	"bytes"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffSize is how much of a file decides whether it is binary.
const sniffSize = 8 << 10

// errBinary is how a store says that it did not read a large binary file in full.
var errBinary = errors.New("binary file")

// A buffer is one reader's reusable memory.
type buffer struct {
	bytes    []byte
	textOnly bool  // the reader has no use for binary files
	isHashed bool  // but it needs their ids, so they are read unless they are too large
	stamp    stamp // of the last file on disk, if it has settled and a cache has a use for it
}

func (b *buffer) sized(n int) []byte {
	b.bytes = slices.Grow(b.bytes[:0], n)[:n]
	return b.bytes
}

// Read returns the decoded text of any regular file of the repo, even one
// outside Files. Anything else, a symlink included, is fs.ErrNotExist.
func (t *Tree) Read(path string) (text []byte, err error) {
	t.readers <- struct{}{}
	defer func() { <-t.readers }()
	t.store.each([]string{path}, &buffer{}, func(_ string, raw []byte, readErr error) {
		text, err = Decode(raw), readError(path, readErr)
	})
	t.noteRead(path, text, err)
	return text, err
}

// Scan calls visit, from several goroutines and in no fixed order, with the
// decoded text of each path or the reason that it cannot be read. The text is
// valid only during the call. Binary files are skipped.
func (t *Tree) Scan(paths []string, visit func(path string, text []byte, err error)) {
	emit := func(path string, raw []byte, err error) {
		switch {
		case err == nil && !isBinary(raw):
			visit(path, Decode(raw), nil)
		case err != nil && !errors.Is(err, errBinary):
			t.noteRead(path, nil, readError(path, err))
			visit(path, nil, readError(path, err))
		}
	}
	share(len(paths), min(runtime.GOMAXPROCS(0), len(paths)), func(batches batches) {
		buf := buffers.Get().(*buffer)
		defer buffers.Put(buf)
		for start, end := range batches {
			t.store.each(paths[start:end], buf, emit)
		}
	})
}

var buffers = sync.Pool{New: func() any { return &buffer{textOnly: true} }}

func readError(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "read", Path: path, Err: err}
}

// Decode turns a file's bytes into UTF-8 text with no byte order mark and LF
// line ends. Clean input is returned as it is, and raw is never changed.
func Decode(raw []byte) []byte {
	text := toUTF8(raw)
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	if bytes.IndexByte(text, '\n') < 0 {
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func toUTF8(raw []byte) []byte {
	if len(raw) == 0 || raw[0] < 0xEF { // no byte order mark starts lower
		return raw
	}
	// These decoders replace what is malformed, so there is no error to handle.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text
}

// isBinary lets a text have a stray NUL, and be cut within a character.
func isBinary(raw []byte) bool {
	head := toUTF8(raw[:min(len(raw), sniffSize)])
	zeros := bytes.Count(head, []byte{0})
	return zeros > 0 && (100*zeros >= len(head) || len(head)-len(bytes.ToValidUTF8(head, nil)) >= utf8.UTFMax)
}
