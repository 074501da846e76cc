package cli

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/term"
)

// untilSignal makes SIGINT and SIGTERM end the call's context instead of the process.
func (r *run) untilSignal() (stop func()) {
	r.ctx, stop = signal.NotifyContext(r.ctx, os.Interrupt, syscall.SIGTERM)
	return stop
}

func (r *run) tunnel() error {
	t, err := r.resolveRunning(r.arg(0))
	if err != nil {
		return err
	}
	remote := r.number("remote")
	if remote <= 0 {
		return errors.New("--remote <port> is required")
	}
	address := net.JoinHostPort(cmp.Or(r.text("bind"), "127.0.0.1"), strconv.Itoa(cmp.Or(max(0, r.number("local")), remote)))
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer r.untilSignal()()
	context.AfterFunc(r.ctx, func() { listener.Close() })
	_ = r.succeed(nil, "Forwarding %s → %s:%d", address, t, remote)
	for {
		conn, err := listener.Accept()
		if err != nil {
			if r.ctx.Err() != nil {
				err = nil
			}
			return err
		}
		go r.forward(conn.(*net.TCPConn), t.path("tunnel", strconv.Itoa(remote)))
	}
}

func (r *run) forward(local *net.TCPConn, path string) {
	defer local.Close()
	remote, err := r.api.Upgrade(r.ctx, path)
	if err != nil {
		return
	}
	defer remote.Close()
	defer context.AfterFunc(r.ctx, func() { remote.Close() })()
	go func() {
		_, _ = io.Copy(remote, local)
		_ = remote.CloseWrite()
	}()
	_, _ = io.Copy(local, remote)
}

// The frames that a shell is sent.
const (
	keysFrame = iota
	resizeFrame
)

func writeFrame(w io.Writer, kind byte, payload []byte) error {
	_, err := w.Write(append(binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(payload))), payload...))
	return err
}

// windowSize is that of the terminal on stdin, or else the server's default.
func (r *run) windowSize() (rows, cols int) {
	if fd, ok := terminal(r.Stdin); ok {
		cols, rows, _ = term.GetSize(fd)
	}
	return cmp.Or(rows, 24), cmp.Or(cols, 80)
}

// readKeys passes on what stdin gives until either side fails, and reports whether stdin has ended.
func (r *run) readKeys(send func([]byte) error) bool {
	for buffer := make([]byte, 32<<10); ; {
		n, err := r.Stdin.Read(buffer)
		if n > 0 && send(buffer[:n]) != nil {
			return false
		}
		if err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// rawMode hands every key on a terminal to the other side.
func rawMode(fd int) (restore func(), err error) {
	state, err := term.MakeRaw(fd)
	return func() { _ = term.Restore(fd, state) }, err
}

func (r *run) shell() error {
	t, err := r.resolveRunning(r.arg(0))
	if err != nil {
		return err
	}
	fd, ok := terminal(r.Stdin)
	if !ok {
		return fmt.Errorf("shell needs a real terminal; use `%s sandbox exec` instead", Name)
	}
	conn, err := r.api.Upgrade(r.ctx, t.path("shell"))
	if err != nil {
		return err
	}
	defer conn.Close()
	restore, err := rawMode(fd)
	if err != nil {
		return err
	}
	defer restore()
	rows, cols := r.windowSize()
	if err := writeFrame(conn, resizeFrame, binary.BigEndian.AppendUint32(nil, uint32(rows<<16|cols))); err != nil {
		return err
	}
	go r.readKeys(func(keys []byte) error { return writeFrame(conn, keysFrame, keys) })
	_, err = io.Copy(r.Stdout, conn)
	return err
}
