package api

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"

	"golang.org/x/net/websocket"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

// upgrade answers 101 and hands the connection to use, with the reader of all that the client has sent.
func (s *Server) upgrade(q *request, use func(client net.Conn, input io.Reader)) (any, error) {
	client, buffer, err := q.reply.Hijack()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	defer context.AfterFunc(s.ctx, func() { client.Close() })()
	early, _ := buffer.Peek(buffer.Reader.Buffered())
	if _, err := io.WriteString(client, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: tcp-tunnel\r\n\r\n"); err == nil {
		use(client, io.MultiReader(bytes.NewReader(early), client))
	}
	return nil, nil
}

func (s *Server) tunnel(q *request) (any, error) {
	port, err := strconv.ParseUint(q.parameters["port"], 10, 16)
	if err != nil || port == 0 {
		return nil, invalid("invalid")
	}
	if port >= 1023 && port <= selfPort {
		return nil, refuse(http.StatusBadGateway, "port %d is reserved", port)
	}
	return s.upgrade(q, func(client net.Conn, input io.Reader) {
		inner, err := q.machine.Dial(int(port))
		if err != nil {
			return
		}
		defer inner.Close()
		var sending sync.WaitGroup
		sending.Go(func() { relay(inner, input) })
		relay(client, inner)
		sending.Wait()
	})
}

// relay copies one direction, and passes its end on.
func relay(to net.Conn, from io.Reader) {
	_, err := io.Copy(to, from)
	if half, can := to.(interface{ CloseWrite() error }); err != nil || !can || half.CloseWrite() != nil {
		to.Close()
	}
}

func (s *Server) shell(q *request) (any, error) {
	return s.upgrade(q, func(client net.Conn, input io.Reader) { s.runShell(q, client, input) })
}

func (s *Server) shellOverWebSocket(q *request) (any, error) {
	if q.Header.Get("Sec-WebSocket-Key") == "" {
		return nil, refuse(http.StatusUpgradeRequired, "this route needs a WebSocket upgrade")
	}
	websocket.Server{Handler: func(client *websocket.Conn) {
		defer context.AfterFunc(s.ctx, func() { client.Close() })()
		client.PayloadType = websocket.BinaryFrame
		s.runShell(q, client, client)
	}}.ServeHTTP(q.reply, q.Request)
	return nil, nil
}

// runShell joins a client to a login shell. The sandbox is not idle meanwhile.
func (s *Server) runShell(q *request, client net.Conn, input io.Reader) {
	s.locked(func() { q.box.shells++ })
	defer s.locked(func() { q.box.shells--; q.box.lastActive = s.clock.now() })
	env, _ := q.box.environment(nil)
	shell, err := spawn(q.machine, &guest.Command{Env: env, Terminal: &guest.Size{Rows: 24, Cols: 80}})
	if err != nil {
		return
	}
	var typing sync.WaitGroup
	typing.Go(func() {
		for forwardFrame(shell, input) == nil {
		}
		shell.Close()
	})
	_, _ = io.Copy(client, shell.Stdout)
	client.Close()
	shell.Close()
	typing.Wait()
}

// forwardFrame passes on one frame: a tag, a length, and then keys or the rows and columns.
func forwardFrame(shell *guest.Process, input io.Reader) error {
	const keys, newSize = 0, 1
	var head struct {
		Tag    byte
		Length uint32
	}
	if err := binary.Read(input, binary.BigEndian, &head); err != nil {
		return err
	}
	var size guest.Size
	switch {
	case head.Tag == keys:
		_, err := io.CopyN(shell.Stdin, input, int64(head.Length))
		return err
	case head.Tag != newSize || head.Length != 4:
		return invalid("unknown frame")
	}
	if err := binary.Read(input, binary.BigEndian, &size); err != nil {
		return err
	}
	return shell.Resize(size)
}
