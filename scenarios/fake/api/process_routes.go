package api

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const maxProcessCalls = 16

func agentError(status int, code string) error { return refusal{status, object{"error": code}} }

var (
	errProcessFailed  = errors.New("process operation failed")
	errProcessExited  = refusal{http.StatusConflict, object{"error": "process_exited"}}
	errWrongKind      = refusal{http.StatusConflict, object{"error": "wrong_process_kind"}}
	errInvalidRequest = refusal{http.StatusBadRequest, object{"error": "invalid_request"}}
)

// processRoute limits the requests in flight, and looks up the process that the path names.
func (s *Server) processRoute(handle handler) handler {
	return func(q *request) (any, error) {
		id, named := q.parameters["process_id"]
		prefix, random, _ := strings.Cut(id, "_")
		if raw, err := base64.RawURLEncoding.Strict().DecodeString(random); named && (err != nil || len(raw) != 16 || (prefix != "proc" && prefix != "pty")) {
			return nil, invalid("invalid process id")
		}
		free := s.occupy(&q.box.processCalls, maxProcessCalls)
		if free == nil {
			q.reply.Header().Set("Retry-After", "1")
			return nil, refuse(http.StatusTooManyRequests, "process capacity busy")
		}
		defer free()
		s.locked(func() { q.process = find(q.box.processes, func(p *process) bool { return p.started.ID == id }) })
		if named && q.process == nil {
			return nil, agentError(http.StatusNotFound, "process_not_found")
		}
		return handle(q)
	}
}

func (s *Server) listProcesses(q *request) (any, error) {
	var all []*process
	s.locked(func() { all = q.box.processes })
	return object{"processes": views(all, (*process).details)}, nil
}

func getProcess(q *request) (any, error) { return q.process.details(), nil }

// number reads a query parameter that lies from 0 to limit.
func (q *request) number(name string, absent, limit int64) (n int64, valid bool) {
	if q.query(name) == "" {
		return absent, true
	}
	n, err := strconv.ParseInt(q.query(name), 10, 64)
	return n, err == nil && n >= 0 && n <= limit
}

func (s *Server) connect(q *request) (any, error) {
	p := q.process
	seq, valid := q.number("after", 0, 1<<62)
	if !valid {
		return nil, agentError(http.StatusBadRequest, "invalid_output_sequence")
	}
	var send func(any)
	for ending := p.drained; q.Context().Err() == nil; {
		ended := closed(p.drained) && closed(p.exited)
		frames, grown, oldest := p.journal.after(seq)
		if oldest > 0 {
			expired := object{"type": "error", "error": "output_offset_expired", "oldest_available_seq": oldest}
			if send == nil {
				return nil, refusal{http.StatusGone, expired}
			}
			send(expired)
			break
		}
		silence, cancel := s.clock.timeout(q.Context(), heartbeatEvery)
		if send == nil {
			send = q.stream()
		}
		for _, each := range frames {
			send(each)
			seq = each.Seq
		}
		if ended {
			cancel()
			send(exitFrame(p.view()))
			break
		}
		select {
		case <-grown:
		case <-ending:
			ending = p.exited
		case <-silence.Done():
			send(object{"type": "heartbeat"})
		}
		cancel()
	}
	return nil, nil
}

func exitFrame(p Process) object {
	if p.ExitCode == nil {
		return object{"type": "exit", "signal": p.Signal}
	}
	return object{"type": "exit", "exit_code": *p.ExitCode}
}

func (s *Server) waitForProcess(q *request) (any, error) {
	const longest = 30_000
	done := map[string]chan struct{}{"leader": q.process.exited, "tree": q.process.gone}[cmp.Or(q.query("scope"), "leader")]
	timeout, valid := q.number("timeout_ms", 0, longest)
	if !valid || done == nil {
		return nil, agentError(http.StatusBadRequest, "invalid_wait_options")
	}
	if !s.clock.await(q.Context(), time.Duration(cmp.Or(timeout, longest))*time.Millisecond, done) {
		return nil, agentError(http.StatusRequestTimeout, "wait_timeout")
	}
	<-q.process.exited
	return q.process.view(), nil
}

func (s *Server) stopProcess(q *request) (any, error) {
	grace, valid := q.number("grace_ms", 1000, 60_000)
	if !valid {
		return nil, agentError(http.StatusBadRequest, "invalid_grace_period")
	}
	p := q.process
	p.terminating.Store(true)
	s.work.Go(func() { p.Terminate(time.Duration(grace) * time.Millisecond) })
	if !s.clock.await(q.Context(), 45*time.Second, p.gone) {
		return nil, refuse(http.StatusBadGateway, "%v", errProcessFailed)
	}
	<-p.exited
	return p.view(), nil
}

func writeInput(q *request) (any, error) {
	var in struct {
		Data string `json:"data_base64"`
	}
	if q.decodeStrictly(&in) != nil {
		return nil, errInvalidRequest
	}
	data, err := base64.StdEncoding.DecodeString(in.Data)
	if err != nil {
		return nil, agentError(http.StatusBadRequest, "invalid_input")
	}
	p := q.process
	p.input.Lock()
	defer p.input.Unlock()
	if len(data) > 0 && !closed(p.LeaderDone()) {
		if _, err = p.Stdin.Write(data); err == nil {
			p.inputSeq++
			return object{"input_seq": p.inputSeq}, nil
		}
	}
	switch {
	case closed(p.LeaderDone()):
		return nil, errProcessExited
	case err != nil || p.inputClosed.Load():
		return nil, agentError(http.StatusConflict, "stdin_closed")
	}
	return object{"input_seq": p.inputSeq}, nil
}

func closeInput(q *request) (any, error) {
	p := q.process
	switch {
	case p.started.Kind == "pty":
		return nil, errWrongKind
	case closed(p.exited) && !closed(p.drained) && !p.inputClosed.Load():
		return nil, errProcessExited
	}
	p.inputClosed.Store(true)
	_ = p.Stdin.Close() // fails only when repeated
	return object{}, nil
}

func resize(q *request) (any, error) {
	var size guest.Size
	switch {
	case q.decodeStrictly(&size) != nil:
		return nil, errInvalidRequest
	case q.process.started.Kind != "pty":
		return nil, errWrongKind
	case closed(q.process.LeaderDone()):
		return nil, errProcessExited
	case size.Rows == 0 || size.Cols == 0 || q.process.Resize(size) != nil:
		return nil, errProcessFailed
	}
	return object{}, nil
}

func signalProcess(q *request) (any, error) {
	var in struct {
		Signal string `json:"signal"`
	}
	if q.decodeStrictly(&in) != nil {
		return nil, errInvalidRequest
	}
	signal, known := map[string]syscall.Signal{
		"SIGHUP": syscall.SIGHUP, "SIGINT": syscall.SIGINT, "SIGQUIT": syscall.SIGQUIT, "SIGKILL": syscall.SIGKILL,
		"SIGTERM": syscall.SIGTERM, "SIGUSR1": syscall.SIGUSR1, "SIGUSR2": syscall.SIGUSR2, "SIGWINCH": syscall.SIGWINCH,
	}[in.Signal]
	if !known {
		return nil, agentError(http.StatusBadRequest, "invalid_signal")
	}
	if closed(q.process.LeaderDone()) {
		return nil, errProcessExited
	}
	if err := q.process.Signal(signal); errors.Is(err, guest.ErrExited) {
		return nil, errProcessExited
	} else if err != nil {
		return nil, errProcessFailed
	}
	return object{}, nil
}
