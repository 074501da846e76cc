package api

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const (
	maxUpload    = 10 << 30
	maxTransfers = 8
)

// fileSystem is a guest, or a folder in its place.
type fileSystem interface {
	Open(path string) (*os.File, error)
	Create(path string) (*os.File, error)
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// occupy takes one of a limited number of places, and returns the function that frees it, or nil if all are taken.
func (s *Server) occupy(count *int, limit int) (free func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if *count >= limit {
		return nil
	}
	*count++
	return func() { s.locked(func() { *count-- }) }
}

func (s *Server) transfer(do func(q *request, files fileSystem, name string) (any, error)) handler {
	return func(q *request) (any, error) {
		name := q.query("path")
		if !path.IsAbs(name) || path.Clean(name) != name || strings.ContainsAny(name, "?#") || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, invalid("path %q must be absolute and canonical, without ?, # or control characters", name)
		}
		free := s.occupy(&q.box.transfers, maxTransfers)
		if free == nil {
			return nil, refuse(http.StatusTooManyRequests, "too many file transfers at once")
		}
		defer free()
		if q.machine != nil {
			return do(q, q.machine, name)
		}
		return do(q, folderFiles{s, q.box}, name)
	}
}

func fileStatus(err error) int {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, guest.ErrForbidden):
		return http.StatusForbidden
	case errors.Is(err, guest.ErrSymlink), errors.Is(err, guest.ErrBadPath), errors.Is(err, guest.ErrNotRegular), errors.Is(err, syscall.EISDIR), errors.Is(err, syscall.ENOTDIR):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func upload(q *request, files fileSystem, name string) (any, error) {
	if q.ContentLength > maxUpload {
		return nil, refuse(http.StatusRequestEntityTooLarge, "a file can have 10 GiB at most")
	}
	var written int64
	file, err := files.Create(name)
	if err == nil {
		written, err = io.Copy(file, http.MaxBytesReader(nil, q.Body, maxUpload))
		err = errors.Join(err, file.Close())
	}
	if injected, is := errors.AsType[refusal](err); is {
		return nil, injected
	}
	if err != nil {
		_, _ = io.Copy(io.Discard, q.Body)
		http.Error(q.reply, err.Error(), fileStatus(err)) // the guest's errors come as plain text
		return nil, nil
	}
	return object{"bytes": written, "path": name}, nil
}

func download(q *request, files fileSystem, name string) (any, error) {
	var info fs.FileInfo
	file, err := files.Open(name)
	if err == nil {
		defer file.Close()
		if info, err = file.Stat(); err == nil && info.IsDir() {
			err = syscall.EISDIR
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(http.StatusNotFound, "file not found")
	}
	if err != nil {
		writeJSON(q.reply, fileStatus(err), errorEnvelope(fileStatus(err), err.Error())) // also for a 4xx
		return nil, nil
	}
	header := q.reply.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Length", strconv.FormatInt(info.Size(), 10))
	header.Set("X-File-Mode", fmt.Sprintf("%04o", info.Mode().Perm()))
	q.reply.WriteHeader(http.StatusOK)
	_, _ = io.CopyN(q.reply, file, info.Size()) // the client sees a short body
	return nil, nil
}

// folderFiles keeps the files of a sandbox that has no guest. No program runs there, so there are no links to follow.
type folderFiles struct {
	server *Server
	box    *sandbox
}

func (f folderFiles) locate(name string) (string, error) {
	if slices.ContainsFunc([]string{"/proc", "/sys", "/dev", "/boot", "/run/createos"}, func(reserved string) bool { return within(name, reserved) }) {
		return "", guest.ErrForbidden
	}
	f.server.mu.Lock()
	defer f.server.mu.Unlock()
	for _, m := range slices.Backward(f.box.mounts) {
		if within(name, m.MountPath) {
			return filepath.Join(f.server.folder(m.DiskID), m.SubPath, strings.TrimPrefix(name, m.MountPath)), nil
		}
	}
	return filepath.Join(f.server.folder(f.box.ID), name), nil
}

func (f folderFiles) Open(name string) (*os.File, error) {
	name, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	return os.Open(name)
}

func (f folderFiles) Create(name string) (*os.File, error) {
	name, err := f.locate(name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o755)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
}
