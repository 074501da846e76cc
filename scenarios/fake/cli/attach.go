package cli

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// attachProcess starts after the newest output, unless it is told where to start or not to follow.
func (r *run) attachProcess(path string) error {
	process, err := client.Get[client.Process](r.ctx, r.api, path)
	if err != nil {
		return err
	}
	after := int64(r.number("after"))
	if r.text("after") == "" && !r.on("no-follow") {
		after = process.Output.NewestSeq
	}
	exit, err := r.follow(path, process, after)
	if err != nil || r.on("no-follow") || process.Kind == "pty" {
		return err
	}
	return ending(exit.ExitCode, exit.Signal)
}

// detachKey is Ctrl-].
const detachKey = 0x1d

var errAgedOut = errors.New("some of the output is no longer kept")

// follow relays a process's output, and its input where that is due. It returns the exit frame, if one came.
func (r *run) follow(path string, process client.Process, after int64) (exit client.ProcessFrame, err error) {
	ctx, detach := context.WithCancel(r.ctx)
	defer detach()
	isPTY := process.Kind == "pty"
	fd, isTerminal := terminal(r.Stdin)
	isTyped := isPTY && isTerminal && !r.on("no-follow")
	if isTyped {
		restore, err := rawMode(fd)
		if err != nil {
			return exit, err
		}
		defer restore()
		_ = r.do(http.MethodPost, path+"/resize", r.askedSize())
	}
	if isTyped || r.on("stdin") {
		go func() {
			ended := r.readKeys(func(keys []byte) error {
				if i := bytes.IndexByte(keys, detachKey); isPTY && i >= 0 {
					keys = keys[:i]
					defer detach()
				}
				return r.api.Do(ctx, http.MethodPost, path+"/input", map[string][]byte{"data_base64": keys}, nil)
			})
			if ended && !isPTY {
				_ = r.api.Do(ctx, http.MethodPost, path+"/stdin/close", nil, nil)
			}
		}()
	}
	if exit, err = r.relay(ctx, path, after, process.Output.NewestSeq); errors.Is(err, errAgedOut) {
		// The real CLI tries once more, from the frame after the oldest that is kept.
		if process, err = client.Get[client.Process](ctx, r.api, path); err == nil {
			exit, err = r.relay(ctx, path, process.Output.OldestSeq, process.Output.NewestSeq)
		}
	}
	if ctx.Err() != nil {
		err = nil
	}
	return exit, err
}

func (r *run) relay(ctx context.Context, path string, after, newest int64) (exit client.ProcessFrame, err error) {
	if r.on("no-follow") && after >= newest {
		return exit, nil
	}
	for frame, err := range client.Frames[client.ProcessFrame](ctx, r.api, http.MethodGet, client.Query(path+"/connect", "after", strconv.FormatInt(after, 10)), nil) {
		switch {
		case client.StatusOf(err) == http.StatusGone || frame.Error == "output_offset_expired":
			return exit, errAgedOut
		case err != nil || frame.Type == "exit":
			return frame, err
		case frame.Type == "error":
			r.complain(frame.Error)
		case frame.Stream == "stderr":
			_, _ = r.Stderr.Write(frame.Data)
		default:
			_, _ = r.Stdout.Write(frame.Data)
		}
		if r.on("no-follow") && frame.Seq >= newest {
			break
		}
	}
	return exit, nil
}
