package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// A witness is a folder or a file on which git's listing of a work tree depends.
// The listing holds for as long as all its witnesses keep their digests.
type witness struct {
	path     string // absolute, or relative to the repo's folder
	isFolder bool   // its entries count, and a symlink is not followed
	stamp    stamp  // spares taking the digest again
	digest   uint64 // 0 if it is not known what git saw
}

// look returns the present stamp, and that stamp if it has settled.
func (w *witness) look(top int, since time.Time) (present, settled stamp, hasContent bool) {
	flags, format := 0, uint32(unix.S_IFREG)
	if w.isFolder {
		flags, format = unix.AT_SYMLINK_NOFOLLOW, unix.S_IFDIR
	}
	var stat unix.Stat_t
	if statAt(top, w.path, &stat, flags) != nil {
		stat.Mode = 0
	}
	if found := uint32(stat.Mode) & unix.S_IFMT; found != format { //nolint:unconvert // it is a uint16 on macOS
		return stamp(found | 1), stamp(found | 1), false
	}
	if present = stampOf(&stat); present == w.stamp {
		return present, present, true
	}
	return present, settledStamp(&stat, since), true
}

// take records what git saw when it ran at the given time, and returns a folder's entries.
func (w *witness) take(dir string, top int, since time.Time) (entries []fs.DirEntry) {
	if entries = w.read(dir, top, since); w.stamp == noStamp {
		w.digest = 0
	}
	return entries
}

// holds reports whether the digest is still the same. It renews the stamp.
func (w *witness) holds(dir string, top int, since time.Time) bool {
	if present, _, _ := w.look(top, since); present == w.stamp {
		return true
	}
	before := w.digest
	w.read(dir, top, since)
	return w.digest == before
}

func (w *witness) read(dir string, top int, since time.Time) (entries []fs.DirEntry) {
	present, settled, hasContent := w.look(top, since)
	if w.stamp, w.digest = settled, uint64(present); !hasContent {
		return nil
	}
	path, hash := within(dir, w.path), xxhash.New()
	var err error
	if w.isFolder {
		entries, err = hashFolder(hash, path)
	} else {
		err = hashFile(hash, path)
	}
	if err != nil {
		_, _ = hash.WriteString(err.Error())
	}
	// A write in between shows in the stamp. A failure may pass with no change to it, unless the mode is the cause.
	if again, _, _ := w.look(top, since); again != present || err != nil && !errors.Is(err, fs.ErrPermission) {
		w.stamp = noStamp
	}
	w.digest = hash.Sum64() | 1
	return entries
}

func hashFolder(hash *xxhash.Digest, path string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		_, _ = hash.WriteString(entry.Name())
		_, _ = hash.Write([]byte{0, byte(entry.Type() >> 24), byte(entry.Type() >> 16)})
		if entry.Type() == fs.ModeSymlink {
			target, _ := os.Readlink(path + "/" + entry.Name())
			_, _ = hash.WriteString(target + "\x00")
		}
	}
	return entries, err
}

func hashFile(hash io.Writer, path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(hash, file)
	return err
}

// within leaves ".." to the kernel, which knows the symlinks.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}
