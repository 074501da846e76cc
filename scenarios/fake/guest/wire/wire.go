// Package wire is the protocol between a guest's owner and its agent.
package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"sync"
	"syscall"
)

const maxFilesPerMessage = 4

// ErrDestroyed says that the other side is gone.
var ErrDestroyed = errors.New("the guest is destroyed")

// A Line is a Unix socket that carries JSON messages, each with open files. Every request brings a new
// line for its replies, so calls need no ids and do not wait for each other.
type Line struct {
	socket  *os.File
	sending sync.Mutex
}

// New makes a line, and the socket to pass to its other side.
func New() (near *Line, far *os.File, err error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, socketKind, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	return Over(FileOf(pair[0])), FileOf(pair[1]), nil
}

// Over takes up the far socket of a line.
func Over(socket *os.File) *Line { return &Line{socket: socket} }

// Close hangs up.
func (l *Line) Close() { _ = l.socket.Close() }

// Open sends a request and returns the line on which its replies come.
func (l *Line) Open(r Request, files ...*os.File) (*Line, error) {
	replies, far, err := New()
	if err != nil {
		return nil, err
	}
	defer far.Close()
	if err := l.send(r, append([]*os.File{far}, files...)); err != nil {
		replies.Close()
		return nil, err
	}
	return replies, nil
}

// Call sends a request and waits for its one reply.
func (l *Line) Call(r Request, files ...*os.File) (Reply, error) {
	replies, err := l.Open(r, files...)
	if err != nil {
		return Reply{}, err
	}
	defer replies.Close()
	return replies.Await()
}

// Await waits for the next reply.
func (l *Line) Await() (r Reply, err error) {
	if r.Files, err = l.receive(&r); err == nil && r.Failure != nil {
		err = r.Failure
	}
	return r, err
}

// Answer sends a reply, or the error, and closes the reply's files. The asker may have left.
func (l *Line) Answer(r Reply, err error) {
	defer CloseAll(r.Files)
	if err != nil {
		r = Reply{Failure: failureOf(err)}
	}
	_ = l.send(r, r.Files)
}

// Serve handles requests concurrently until the other side is gone. The handler closes its line.
func (l *Line) Serve(handle func(Request, *Line)) {
	for {
		var r Request
		files, err := l.receive(&r)
		if errors.Is(err, syscall.EMFILE) {
			continue
		}
		if err != nil {
			return
		}
		r.Files = files[1:]
		go func() {
			defer CloseAll(r.Files)
			handle(r, Over(files[0]))
		}()
	}
}

func (l *Line) send(message any, files []*os.File) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	packet := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	var rights []byte
	if len(files) > 0 {
		fds := make([]int, len(files))
		for i, file := range files {
			_ = WithFD(file, func(fd int) error { fds[i] = fd; return nil })
		}
		rights = syscall.UnixRights(fds...)
	}
	defer runtime.KeepAlive(files)
	l.sending.Lock()
	defer l.sending.Unlock()
	var sent int
	err = l.whenReady(syscall.RawConn.Write, func(fd int) (err error) {
		sent, err = syscall.SendmsgN(fd, packet, rights, nil, 0)
		return err
	})
	if err == nil && sent < len(packet) {
		_, err = l.socket.Write(packet[sent:])
	}
	return orDestroyed(err)
}

func (l *Line) receive(message any) ([]*os.File, error) {
	header, rights := make([]byte, 4), make([]byte, syscall.CmsgSpace(4*maxFilesPerMessage))
	var got, rightsSize, flags int
	err := l.whenReady(syscall.RawConn.Read, func(fd int) (err error) {
		got, rightsSize, flags, _, err = syscall.Recvmsg(fd, header, rights, receiveFlags)
		return err
	})
	if err != nil {
		return nil, orDestroyed(err)
	}
	files := filesIn(rights[:rightsSize])
	if _, err = io.ReadFull(l.socket, header[got:]); err == nil {
		body := make([]byte, binary.BigEndian.Uint32(header))
		if _, err = io.ReadFull(l.socket, body); err == nil {
			err = json.Unmarshal(body, message)
		}
	}
	if err == nil && flags&syscall.MSG_CTRUNC != 0 {
		err = syscall.EMFILE // the kernel drops the files that do not fit in the table
	}
	if err != nil {
		CloseAll(files)
		return nil, orDestroyed(err)
	}
	return files, nil
}

// whenReady repeats a system call for as long as it would block.
func (l *Line) whenReady(wait func(syscall.RawConn, func(uintptr) bool) error, call func(fd int) error) (failed error) {
	raw, err := l.socket.SyscallConn()
	if err == nil {
		err = wait(raw, func(fd uintptr) bool {
			failed = call(int(fd))
			return !errors.Is(failed, syscall.EAGAIN)
		})
	}
	if err != nil {
		return os.ErrClosed
	}
	return failed
}

func orDestroyed(err error) error {
	for _, hangUp := range []error{io.EOF, io.ErrUnexpectedEOF, os.ErrClosed, syscall.EPIPE, syscall.ECONNRESET} {
		if errors.Is(err, hangUp) {
			return ErrDestroyed
		}
	}
	return err
}
