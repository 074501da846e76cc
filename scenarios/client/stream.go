package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
)

// Frames sends a request as Open does, and yields each frame of its NDJSON reply as it arrives.
// An error is the last thing yielded; a stream that is cut short gives one.
func Frames[T any](ctx context.Context, c *Client, method, path string, body any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		reply, err := c.Open(ctx, method, path, body)
		if err != nil {
			yield(*new(T), err)
			return
		}
		defer reply.Close()
		for decoder := json.NewDecoder(reply); ; {
			var frame T
			if err := decoder.Decode(&frame); errors.Is(err, io.EOF) || !yield(frame, err) || err != nil {
				return
			}
		}
	}
}

// Conn is the raw byte stream of an upgraded request.
type Conn interface {
	io.ReadWriteCloser
	// CloseWrite ends what is sent and leaves the other direction open.
	CloseWrite() error
}

// Upgrade posts to a tunnel or shell route. The connection outlives ctx.
func (c *Client) Upgrade(ctx context.Context, path string) (Conn, error) {
	body, err := c.send(ctx, http.MethodPost, path, nil, http.Header{"Connection": {"Upgrade"}, "Upgrade": {"tcp-tunnel"}})
	if err != nil {
		return nil, err
	}
	conn, ok := body.(Conn)
	if !ok {
		body.Close()
		return nil, errors.New("POST " + path + ": the connection was not upgraded")
	}
	return conn, nil
}
