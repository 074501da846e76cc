package api

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const maxProcesses = 128

// Process is a managed process on the wire.
type Process struct {
	ID           string      `json:"process_id"`
	Kind         string      `json:"kind"`
	Cmd          string      `json:"cmd"`
	Args         []string    `json:"args,omitempty"`
	Cwd          string      `json:"cwd"`
	PID          int         `json:"pid"`
	State        string      `json:"state"`
	LeaderExited bool        `json:"leader_exited"`
	TreeExited   bool        `json:"tree_exited"`
	CreatedAt    time.Time   `json:"created_at"`
	FinishedAt   *time.Time  `json:"finished_at"`
	ExitCode     *int        `json:"exit_code"`
	Signal       string      `json:"signal,omitempty"`
	Foreground   *Foreground `json:"foreground,omitempty"`
	Output       Output      `json:"output"`
}

// Foreground is the program that has a terminal.
type Foreground struct {
	PID  int      `json:"pid"`
	Cmd  string   `json:"cmd"`
	Args []string `json:"args,omitempty"`
}

type process struct {
	*guest.Process
	started     Process
	journal     *journal
	terminating atomic.Bool
	finishedAt  time.Time // set before exited closes

	exited, drained, gone chan struct{} // the leader has ended; the output has; all has

	input       sync.Mutex
	inputSeq    int
	inputClosed atomic.Bool
}

func (p *process) view() Process {
	view := p.started
	view.LeaderExited = closed(p.exited)
	view.TreeExited = view.LeaderExited && closed(p.gone)
	view.Output = p.journal.summary()
	switch {
	case view.LeaderExited:
		view.State, view.FinishedAt = "exited", &p.finishedAt
		if exit := p.Wait(); exit.Signal != 0 {
			view.Signal = exit.Signal.String()
		} else {
			view.ExitCode = &exit.Code
		}
	case p.terminating.Load():
		view.State = "terminating"
	}
	return view
}

// details is view with what only the guest knows.
func (p *process) details() Process {
	view := p.view()
	if view.Kind == "pty" && !view.LeaderExited {
		if program, err := p.Foreground(); err == nil && len(program.Argv) > 0 {
			view.Foreground = &Foreground{program.PID, program.Argv[0], program.Argv[1:]}
		}
	}
	return view
}

// spawn starts a command; with no path, a login shell.
func spawn(machine *guest.Guest, command *guest.Command) (*guest.Process, error) {
	if command.Path != "" {
		return machine.Spawn(*command)
	}
	command.Path, command.Args = "/bin/bash", []string{"-i", "-l"}
	started, err := machine.Spawn(*command)
	if errors.Is(err, fs.ErrNotExist) {
		command.Path, command.Args = "/bin/sh", []string{"-l"}
		return machine.Spawn(*command)
	}
	return started, err
}

func (s *Server) startProcess(q *request) (any, error) {
	var in struct {
		Cmd  string            `json:"cmd"`
		Args []string          `json:"args"`
		Cwd  string            `json:"cwd"`
		Env  map[string]string `json:"env"`
		PTY  *guest.Size       `json:"pty"`
	}
	if q.decodeStrictly(&in) != nil {
		return nil, invalid("invalid_request")
	}
	env, err := q.box.environment(in.Env)
	if err != nil {
		return nil, err
	}
	if (in.Cmd == "" && (in.PTY == nil || len(in.Args) > 0)) || strings.Contains(strings.Join(slices.Concat(in.Args, env), "")+in.Cmd+in.Cwd, "\x00") {
		return nil, agentError(http.StatusBadRequest, "invalid_process_spec")
	}
	command := guest.Command{Path: in.Cmd, Args: in.Args, Env: env, Dir: cmp.Or(in.Cwd, "/root")}
	kind, prefix := "process", "proc_"
	if in.PTY != nil {
		kind, prefix, command.Terminal = "pty", "pty_", &guest.Size{Rows: cmp.Or(in.PTY.Rows, 24), Cols: cmp.Or(in.PTY.Cols, 80)}
	}

	q.box.spawning.Lock()
	defer q.box.spawning.Unlock()
	if !s.makeRoom(q.box) {
		return nil, agentError(http.StatusTooManyRequests, "process_limit_reached")
	}
	started, err := spawn(q.machine, &command)
	if err != nil {
		return nil, errProcessFailed
	}
	var id [16]byte
	rand.Read(id[:])
	p := &process{Process: started, journal: q.box.output.open(), exited: make(chan struct{}), drained: make(chan struct{}), gone: make(chan struct{})}
	p.started = Process{
		ID: prefix + base64.RawURLEncoding.EncodeToString(id[:]), Kind: kind, Cmd: command.Path, Args: command.Args, Cwd: command.Dir,
		PID: started.PID, State: "running", CreatedAt: s.clock.stamp(),
	}
	s.locked(func() { q.box.processes = append(q.box.processes, p) })
	s.work.Go(p.drain)
	s.work.Go(func() { s.follow(p) })
	return p.details(), nil
}

// makeRoom evicts the oldest finished record, if the sandbox has all that it may.
func (s *Server) makeRoom(box *sandbox) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(box.processes) < maxProcesses {
		return true
	}
	oldest := find(box.processes, func(p *process) bool { return closed(p.gone) })
	if oldest != nil {
		box.processes = without(box.processes, oldest)
		oldest.journal.discard()
	}
	return oldest != nil
}

func (p *process) drain() {
	defer close(p.drained)
	keep := func(stream string, from io.Reader) {
		_, _ = io.Copy(writerFunc(func(data []byte) {
			for part := range slices.Chunk(data, maxFrame) {
				p.journal.add(stream, slices.Clone(part))
			}
		}), from) // any error is the end of the output
	}
	if p.started.Kind == "pty" {
		keep("pty", p.Stdout)
		return
	}
	var stderr sync.WaitGroup
	stderr.Go(func() { keep("stderr", p.Stderr) })
	keep("stdout", p.Stdout)
	stderr.Wait()
}

// follow publishes a process's end. The real service is a network away, so a client never
// sees an exit before the output that came first; hence the short waits for it.
func (s *Server) follow(p *process) {
	<-p.LeaderDone()
	p.finishedAt = s.clock.stamp()
	hasDescendants := !s.clock.await(s.ctx, 100*time.Millisecond, p.TreeDone())
	if hasDescendants {
		close(p.exited)
		<-p.TreeDone()
	}
	select {
	case <-p.drained:
	case <-time.After(2 * time.Second): // something outside the tree holds the output
	}
	p.Close()
	<-p.drained
	close(p.gone)
	if !hasDescendants {
		close(p.exited)
	}
}
