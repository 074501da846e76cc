package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const (
	maxExecTime    = time.Hour
	maxExecOutput  = 1 << 20
	maxExecFrame   = 4096
	heartbeatEvery = 5 * time.Second
)

// environment gives the sandbox's variables with a request's overrides. The map never changes, so it needs no lock.
func (b *sandbox) environment(overrides map[string]string) (env []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		if _, declared := b.env[key]; !declared {
			return nil, invalid("invalid request: env key %q was not declared at sandbox creation", key)
		}
	}
	for _, key := range b.Envs {
		content, overridden := overrides[key]
		if !overridden {
			content = b.env[key]
		}
		env = append(env, key+"="+content)
	}
	return env, nil
}

func (s *Server) exec(q *request) (any, error) {
	var in struct {
		Cmd    string            `json:"cmd"`
		Args   []string          `json:"args"`
		Stdin  string            `json:"stdin"`
		Env    map[string]string `json:"env"`
		Stream bool              `json:"stream"`
	}
	if err := q.decode(&in); err != nil || in.Cmd == "" {
		return nil, cmp.Or(err, required(in.Cmd))
	}
	ctx, cancel := s.clock.timeout(q.Context(), maxExecTime)
	defer cancel()
	env, undeclared := q.box.environment(in.Env)
	run := func(stdout, stderr io.Writer) (code int, cannotStart error) {
		exit, err := q.machine.Run(ctx, guest.Command{Path: in.Cmd, Args: in.Args, Env: env}, strings.NewReader(in.Stdin), stdout, stderr)
		if errors.Is(err, context.Canceled) { // it did start, and was ended
			return exit.Code, nil
		}
		return exit.Code, err
	}
	switch streamed := in.Stream || q.queryBool("stream"); {
	case streamed && undeclared != nil:
		q.stream()(object{"error": undeclared.Error(), "exit_code": -1})
	case streamed:
		s.streamExec(q, run)
	case undeclared != nil:
		return nil, undeclared
	default:
		return bufferExec(run), nil
	}
	return nil, nil
}

type runner func(stdout, stderr io.Writer) (code int, cannotStart error)

func bufferExec(run runner) object {
	var stdout, stderr cappedText
	began := time.Now()
	code, err := run(&stdout, &stderr)
	result := object{"stdout": stdout.String(), "stderr": stderr.String(), "exit_code": code}
	if err != nil {
		result["error"] = err.Error()
	}
	return object{"result": result, "exec_ms": float64(time.Since(began).Microseconds()) / 1000}
}

type cappedText struct {
	text []byte
	cut  bool
}

func (c *cappedText) Write(data []byte) (int, error) {
	room := maxExecOutput - len(c.text)
	c.text, c.cut = append(c.text, data[:min(room, len(data))]...), c.cut || len(data) > room
	return len(data), nil
}

func (c *cappedText) String() string {
	if c.cut {
		return string(c.text) + "\n[truncated at 1 MiB]\n"
	}
	return string(c.text)
}

func (s *Server) streamExec(q *request, run runner) {
	var sending sync.Mutex
	var unguarded func(any)
	send := func(frame any) {
		sending.Lock()
		defer sending.Unlock()
		unguarded(frame)
	}
	ctx, stopBeating := context.WithCancel(q.Context())
	first, cancelFirst := s.clock.timeout(ctx, heartbeatEvery) // set before the client can move the clock
	defer cancelFirst()
	unguarded = q.stream()
	var beating sync.WaitGroup
	beating.Go(func() {
		for <-first.Done(); ctx.Err() == nil; s.clock.await(ctx, heartbeatEvery, nil) {
			send(object{"hb": true})
		}
	})
	frames := func(name string) writerFunc {
		return func(data []byte) {
			for part := range slices.Chunk(data, maxExecFrame) {
				send(object{name: string(part)})
			}
		}
	}
	code, err := run(frames("stdout"), frames("stderr"))
	stopBeating()
	beating.Wait()
	if err != nil {
		send(object{"error": "start: " + err.Error()})
		return
	}
	send(object{"exit_code": code})
}

// writerFunc is a writer that cannot fail. It must not keep the data.
type writerFunc func([]byte)

func (w writerFunc) Write(data []byte) (int, error) {
	w(data)
	return len(data), nil
}
