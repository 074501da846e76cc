package source

import (
	"errors"
	"os"
	"syscall"
)

// Version is the id of a blob, or one of these.
type Version string

const (
	// OnDisk is the file as the work tree has it.
	OnDisk Version = "(disk)"
	// noContent is a submodule.
	noContent Version = "(none)"
)

func (h *History) onDisk(path string) Version {
	switch info, err := h.root.Lstat(path); {
	case errors.Is(err, os.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return ""
	case err == nil && !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0:
		return noContent
	}
	return OnDisk
}

// Read returns the bytes of a file, binary or not. Those of a symlink are its target. It is safe for concurrent use.
func (h *History) Read(path string, v Version) ([]byte, error) {
	switch v {
	case "", noContent:
		return nil, nil
	case OnDisk:
		content, err := h.readDisk(path)
		if cause, ok := errors.AsType[*os.PathError](err); ok {
			return nil, cause.Err
		}
		return content, err
	}
	process, err := h.objects.acquire()
	if err != nil {
		return nil, err
	}
	defer h.objects.release(process)
	process.request(string(v))
	_, size, err := process.replyHeader()
	if err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		process.stop()
		return nil, ErrTooLarge
	}
	return process.replyBody(&buffer{}, size)
}

func (h *History) readDisk(path string) ([]byte, error) {
	switch info, err := h.root.Lstat(path); {
	case err != nil:
		return nil, err
	case info.Mode()&os.ModeSymlink != 0:
		target, err := h.root.Readlink(path)
		return []byte(target), err
	case !info.Mode().IsRegular():
		return nil, os.ErrNotExist // opening a FIFO would wait for a writer
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	return h.root.ReadFile(path)
}
