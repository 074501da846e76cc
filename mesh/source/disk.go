package source

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// sniffAbove is the file size from which one more read, to spot a binary file, pays.
const sniffAbove = 128 << 10

// disk reads a folder through directory handles: that is what keeps a symlink
// anywhere in a path from being followed, and it spares the kernel a walk from
// the top for each file.
type disk struct {
	dir string
	// dropped is what git lists and is not a regular file.
	dropped []string

	// These are set only with a cache.
	now    func() time.Time
	known  map[string]string // the pointers
	verify func(path string, raw []byte, err error, s stamp)
}

// openTop is called for each batch. A handle kept for each repo would make the kernel grow its table of them, which stalls all threads.
func (d *disk) openTop() (int, error) {
	for {
		top, err := unix.Open(d.dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err == nil {
			return top, nil
		} else if !errors.Is(err, unix.EINTR) {
			return 0, fmt.Errorf("cannot open the repo's folder: %w", err)
		}
	}
}

func (*disk) close() error { return nil }

func (d *disk) each(paths []string, buf *buffer, emit func(string, []byte, error)) {
	c := d.cursor()
	defer c.close()
	for _, path := range paths {
		raw, err := c.read(path, buf)
		if d.verify != nil {
			d.verify(path, raw, err, buf.stamp)
		}
		emit(path, raw, err)
	}
}

// regularFiles drops what git lists but is deleted, a symlink or a nested repo.
// A file that cannot be examined stays, so that reading it reports why.
func (d *disk) regularFiles(paths []string) []string {
	var mutex sync.Mutex
	inBatches(len(paths), func(batches batches) {
		c := d.cursor()
		defer c.close()
		var stat unix.Stat_t
		for start, end := range batches {
			for i, path := range paths[start:end] {
				if errors.Is(c.stat(path, &stat), fs.ErrNotExist) {
					mutex.Lock()
					paths[start+i], d.dropped = "", append(d.dropped, path)
					mutex.Unlock()
				}
			}
		}
	})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// A cursor keeps open the chain of folders that leads to the last file it saw.
type cursor struct {
	disk    *disk
	handles []int    // handles[0] is the top, once it is open
	names   []string // names[i] is the folder of handles[i+1]
}

func (d *disk) cursor() *cursor { return &cursor{disk: d} }

func (c *cursor) close() {
	for _, handle := range c.handles {
		_ = unix.Close(handle)
	}
}

// enter returns the handle of the folder that holds path, and the name within it.
func (c *cursor) enter(path string) (folder int, name string, err error) {
	if c.handles == nil {
		top, err := c.disk.openTop()
		if err != nil {
			return 0, "", err
		}
		c.handles = append(make([]int, 0, 16), top)
	}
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

// stat fails for all but a regular file.
func (c *cursor) stat(path string, stat *unix.Stat_t) error {
	folder, name, err := c.enter(path)
	if err != nil {
		return err
	}
	if err := statAt(folder, name, stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return err
	}
	return requireRegular(stat)
}

func requireRegular(stat *unix.Stat_t) error {
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return fs.ErrNotExist
	}
	return nil
}

func (c *cursor) read(path string, buf *buffer) ([]byte, error) {
	buf.stamp = noStamp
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
	if c.disk.now == nil {
		return readOpen(file, stat.Size, buf)
	}
	settled := settledStamp(&stat, c.disk.now())
	raw, err := readOpen(file, stat.Size, buf)
	if unix.Fstat(file, &stat) == nil && stampOf(&stat) == settled {
		buf.stamp = settled
	}
	return raw, err
}

func readOpen(file int, size int64, buf *buffer) ([]byte, error) {
	if buf.textOnly && size > sniffAbove && (!buf.isHashed || size > MaxFileSize) {
		if head, err := fill(file, buf.sized(sniffSize)); err == nil && isBinary(head) {
			return nil, errBinary
		}
	}
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	return fill(file, buf.sized(int(size)))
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
