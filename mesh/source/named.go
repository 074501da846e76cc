package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// The size in bytes of the largest file of each kind that is named to meshcheck.
const (
	// MaxSettingsSize is for what people write: a config, a repo map, a lock file.
	MaxSettingsSize = 4 << 20
	// MaxRecordSize is for what meshcheck writes: a baseline, a surface file, a plan, a report.
	MaxRecordSize = 256 << 20
)

var errIdlePipe = errors.New("is a pipe that nothing writes to")

// ReadFile is os.ReadFile with a limit in bytes. It reads a pipe, such as a shell's <(…), but does not wait for one to get a writer.
func ReadFile(name string, limit int64) ([]byte, error) {
	handle, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	// Before os sees the handle, or it would poll it, which macOS cannot do for a named pipe.
	err = syscall.SetNonblock(handle, false)
	file := os.NewFile(uintptr(handle), name)
	defer file.Close()
	info, statErr := file.Stat()
	if statErr != nil {
		return nil, statErr
	}
	var content bytes.Buffer
	if err == nil && info.Size() <= limit {
		content.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
			return nil, err
		}
	}
	switch {
	case max(info.Size(), int64(content.Len())) > limit:
		err = fmt.Errorf("file is larger than %d MiB", limit>>20)
	case content.Len() == 0 && info.Mode()&fs.ModeNamedPipe != 0:
		err = errIdlePipe
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content.Bytes(), nil
}
