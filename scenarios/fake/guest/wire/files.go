package wire

import (
	"errors"
	"os"
	"syscall"
)

func filesIn(rights []byte) (files []*os.File) {
	messages, _ := syscall.ParseSocketControlMessage(rights)
	for _, message := range messages {
		fds, _ := syscall.ParseUnixRights(&message)
		for _, fd := range fds {
			_ = syscall.SetNonblock(fd, true) // so that a read ties up no thread, and Close ends it
			files = append(files, FileOf(fd))
		}
	}
	return files
}

// FileOf wraps a descriptor.
func FileOf(fd int) *os.File { return os.NewFile(uintptr(fd), "guest") }

// WithFD lends a file's descriptor. Unlike Fd it leaves the file non-blocking.
func WithFD(file syscall.Conn, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var failed error
	err = raw.Control(func(fd uintptr) { failed = use(int(fd)) })
	return errors.Join(err, failed)
}

// CloseAll closes the files.
func CloseAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
