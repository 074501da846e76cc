package guest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"syscall"
)

const maxFilesPerMessage = 4

// A wire is a Unix socket that carries JSON messages, each with open files. Every request brings a new
// wire for its replies, so calls need no ids and do not wait for each other.
type wire struct {
	socket  *net.UnixConn
	sending sync.Mutex
}

func newWire() (near *wire, far *os.File, err error) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	far = fileOf(pair[1])
	if near, err = wireOver(fileOf(pair[0])); err != nil {
		return nil, nil, errors.Join(err, far.Close())
	}
	return near, far, nil
}

func wireOver(socket *os.File) (*wire, error) {
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	return &wire{socket: conn.(*net.UnixConn)}, nil
}

func (w *wire) close() { _ = w.socket.Close() }

// open sends a request and returns the wire on which its replies come.
func (w *wire) open(r request, files ...*os.File) (*wire, error) {
	replies, far, err := newWire()
	if err != nil {
		return nil, err
	}
	defer far.Close()
	if err := w.send(r, append([]*os.File{far}, files...)); err != nil {
		replies.close()
		return nil, err
	}
	return replies, nil
}

func (w *wire) call(r request, files ...*os.File) (reply, error) {
	replies, err := w.open(r, files...)
	if err != nil {
		return reply{}, err
	}
	defer replies.close()
	return replies.await()
}

func (w *wire) await() (r reply, err error) {
	if r.files, err = w.receive(&r); err == nil && r.Failure != nil {
		err = r.Failure
	}
	return r, err
}

// answer sends a reply, or the error, and closes the reply's files. The asker may have left.
func (w *wire) answer(r reply, err error) {
	defer closeAll(r.files)
	if err != nil {
		r = reply{Failure: failureOf(err)}
	}
	_ = w.send(r, r.files)
}

// serve handles requests concurrently until the other side is gone. The handler closes its wire.
func (w *wire) serve(handle func(request, *wire)) {
	for {
		var r request
		files, err := w.receive(&r)
		if errors.Is(err, syscall.EMFILE) {
			continue
		}
		if err != nil {
			return
		}
		r.files = files[1:]
		go func() {
			defer closeAll(r.files)
			if replies, err := wireOver(files[0]); err == nil {
				handle(r, replies)
			}
		}()
	}
}

func (w *wire) send(message any, files []*os.File) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	packet := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	var rights []byte
	if len(files) > 0 {
		fds := make([]int, len(files))
		for i, file := range files {
			_ = withFD(file, func(fd int) error { fds[i] = fd; return nil })
		}
		rights = syscall.UnixRights(fds...)
	}
	defer runtime.KeepAlive(files)
	w.sending.Lock()
	defer w.sending.Unlock()
	sent, _, err := w.socket.WriteMsgUnix(packet, rights, nil)
	if err == nil && sent < len(packet) {
		_, err = w.socket.Write(packet[sent:])
	}
	return orDestroyed(err)
}

func (w *wire) receive(message any) ([]*os.File, error) {
	header, rights := make([]byte, 4), make([]byte, syscall.CmsgSpace(4*maxFilesPerMessage))
	got, rightsSize, flags, _, err := w.socket.ReadMsgUnix(header, rights)
	if err != nil {
		return nil, orDestroyed(err)
	}
	files := filesIn(rights[:rightsSize])
	if _, err = io.ReadFull(w.socket, header[got:]); err == nil {
		body := make([]byte, binary.BigEndian.Uint32(header))
		if _, err = io.ReadFull(w.socket, body); err == nil {
			err = json.Unmarshal(body, message)
		}
	}
	if err == nil && flags&syscall.MSG_CTRUNC != 0 {
		err = syscall.EMFILE // the kernel drops the files that do not fit in the table
	}
	if err != nil {
		closeAll(files)
		return nil, orDestroyed(err)
	}
	return files, nil
}

func orDestroyed(err error) error {
	for _, hangUp := range []error{io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.EPIPE, syscall.ECONNRESET} {
		if errors.Is(err, hangUp) {
			return ErrDestroyed
		}
	}
	return err
}

func filesIn(rights []byte) (files []*os.File) {
	messages, _ := syscall.ParseSocketControlMessage(rights)
	for _, message := range messages {
		fds, _ := syscall.ParseUnixRights(&message)
		for _, fd := range fds {
			_ = syscall.SetNonblock(fd, true) // so that a read ties up no thread, and Close ends it
			files = append(files, fileOf(fd))
		}
	}
	return files
}

func fileOf(fd int) *os.File { return os.NewFile(uintptr(fd), "guest") }

// withFD lends a file's descriptor. Unlike Fd it leaves the file non-blocking.
func withFD(file syscall.Conn, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var failed error
	err = raw.Control(func(fd uintptr) { failed = use(int(fd)) })
	return errors.Join(err, failed)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
