package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/sys/unix"
)

// sniffAbove is the file size from which one more read, to spot a binary file, pays.
const sniffAbove = 128 << 10

// disk reads a folder through directory handles: that is what keeps a symlink
// anywhere in a path from being followed, and it spares the kernel a walk from
// the top for each file.
type disk struct {
	top *os.File
	// dropped is what git lists and is not a regular file.
	dropped []string
}

func openDisk(dir string) (*disk, error) {
	top, err := os.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the repo's folder: %w", errors.Unwrap(err))
	}
	return &disk{top: top}, nil
}

func (d *disk) close() error { return d.top.Close() }

func (d *disk) each(paths []string, buf *buffer, emit func(string, []byte, error)) {
	c := d.cursor()
	defer c.leave(0)
	for _, path := range paths {
		raw, err := c.read(path, buf)
		emit(path, raw, err)
	}
}

// regularFiles drops what git lists but is deleted, a symlink or a nested repo.
// A file that cannot be examined stays, so that reading it reports why.
func (d *disk) regularFiles(paths []string) []string {
	var mutex sync.Mutex
	iter.ForEach(slices.Collect(slices.Chunk(paths, maxBatch)), func(batch *[]string) {
		c := d.cursor()
		defer c.leave(0)
		for i, path := range *batch {
			if errors.Is(c.checkRegular(path), fs.ErrNotExist) {
				mutex.Lock()
				(*batch)[i], d.dropped = "", append(d.dropped, path)
				mutex.Unlock()
			}
		}
	})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// A cursor keeps open the chain of folders that leads to the last file it saw.
type cursor struct {
	handles []int    // handles[0] is the top, which the cursor does not own
	names   []string // names[i] is the folder of handles[i+1]
}

func (d *disk) cursor() *cursor { return &cursor{handles: []int{int(d.top.Fd())}} }

// enter returns the handle of the folder that holds path, and the name within it.
func (c *cursor) enter(path string) (folder int, name string, err error) {
	for depth := 0; ; depth++ {
		name, rest, isFolder := strings.Cut(path, "/")
		if name == "" || name == "." || name == ".." || name == ".git" {
			return 0, "", fs.ErrNotExist
		}
		if !isFolder {
			return c.handles[depth], name, nil
		}
		if depth == len(c.names) || c.names[depth] != name {
			c.leave(depth)
			handle, err := openAt(c.handles[depth], name, unix.O_DIRECTORY)
			if err != nil {
				return 0, "", err
			}
			c.handles, c.names = append(c.handles, handle), append(c.names, name)
		}
		path = rest
	}
}

// leave closes the folders below the given depth.
func (c *cursor) leave(depth int) {
	for _, handle := range c.handles[depth+1:] {
		_ = unix.Close(handle)
	}
	c.handles, c.names = c.handles[:depth+1], c.names[:depth]
}

func (c *cursor) checkRegular(path string) error {
	folder, name, err := c.enter(path)
	if err != nil {
		return err
	}
	var stat unix.Stat_t
	if err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return err
	}
	return requireRegular(&stat)
}

func requireRegular(stat *unix.Stat_t) error {
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return fs.ErrNotExist
	}
	return nil
}

func (c *cursor) read(path string, buf *buffer) ([]byte, error) {
	folder, name, err := c.enter(path)
	if err != nil {
		return nil, err
	}
	file, err := openAt(folder, name, unix.O_NONBLOCK) // opening a FIFO would wait for a writer
	if err != nil {
		return nil, err
	}
	defer unix.Close(file)
	var stat unix.Stat_t
	if err := unix.Fstat(file, &stat); err != nil {
		return nil, err
	}
	if err := requireRegular(&stat); err != nil {
		return nil, err
	}
	if buf.textOnly && stat.Size > sniffAbove {
		if head, err := fill(file, buf.sized(sniffSize)); err == nil && isBinary(head) {
			return nil, errBinary
		}
	}
	if stat.Size > MaxFileSize {
		return nil, ErrTooLarge
	}
	return fill(file, buf.sized(int(stat.Size)))
}

func openAt(folder int, name string, flags int) (int, error) {
	for {
		handle, err := unix.Openat(folder, name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		switch {
		case err == nil:
			return handle, nil
		case errors.Is(err, unix.ELOOP), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.ENXIO):
			return 0, fs.ErrNotExist // a symlink, a file in place of a folder, or a socket
		case !errors.Is(err, unix.EINTR):
			return 0, err
		}
	}
}

// fill reads from the start of the file until into is full or the file ends.
func fill(file int, into []byte) ([]byte, error) {
	filled := 0
	for filled < len(into) {
		n, err := unix.Pread(file, into[filled:], int64(filled))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if n == 0 {
			break
		}
		filled += n
	}
	return into[:filled], nil
}
