package guest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// The types that cross to the agent.
type (
	Command = wire.Command
	Size    = wire.Size
	Exit    = wire.Exit
	Program = wire.Program
)

// Process is a started command, its leader, with all that descends from it, its tree.
// The caller must Close it. That does not end it.
type Process struct {
	PID    int            // as the guest sees it
	Stdin  io.WriteCloser // closing it does nothing on a terminal
	Stdout io.Reader      // or the terminal; ends when all that hold it have closed it
	Stderr io.Reader      // empty on a terminal

	guest                *Guest
	tree                 int
	files                []*os.File
	exit                 Exit
	leaderDone, treeDone chan struct{}
}

// Spawn starts a command. A missing program or folder is an error that matches [io/fs.ErrNotExist].
func (g *Guest) Spawn(command Command) (*Process, error) {
	events, err := g.control.Open(wire.Request{Op: wire.OpSpawn, Command: &command})
	if err != nil {
		return nil, err
	}
	started, err := events.Await()
	if err != nil {
		events.Close()
		return nil, err
	}
	p := &Process{
		PID: started.PID, guest: g, tree: started.Tree, files: started.Files,
		leaderDone: make(chan struct{}), treeDone: make(chan struct{}),
	}
	if command.Terminal != nil {
		p.Stdin, p.Stdout, p.Stderr = terminal{p.files[0]}, terminal{p.files[0]}, bytes.NewReader(nil)
	} else {
		p.Stdin, p.Stdout, p.Stderr = p.files[0], p.files[1], p.files[2]
	}
	go p.follow(events)
	return p, nil
}

// follow waits for the agent to report the leader's exit and then to hang up, which it does when the tree is gone.
func (p *Process) follow(events *wire.Line) {
	defer events.Close()
	p.exit = Exit{Code: -1, Signal: syscall.SIGKILL} // what Destroy does
	if exited, err := events.Await(); err == nil {
		p.exit = exited.Exit
	}
	close(p.leaderDone)
	_, _ = events.Await()
	close(p.treeDone)
}

// LeaderDone is closed when the command itself has ended.
func (p *Process) LeaderDone() <-chan struct{} { return p.leaderDone }

// TreeDone is closed when its descendants have ended too, detached ones included.
func (p *Process) TreeDone() <-chan struct{} { return p.treeDone }

// Wait waits for the leader.
func (p *Process) Wait() Exit {
	<-p.leaderDone
	return p.exit
}

// Signal signals the leader's process group, or the terminal's foreground group.
func (p *Process) Signal(signal syscall.Signal) error {
	return p.guest.do(wire.Request{Op: wire.OpSignal, Tree: p.tree, Signal: signal})
}

// Foreground names the leader of the terminal's foreground group.
func (p *Process) Foreground() (Program, error) {
	answer, err := p.guest.control.Call(wire.Request{Op: wire.OpForeground, Tree: p.tree})
	if err != nil {
		return Program{}, err
	}
	return answer.Programs[0], nil
}

// Terminate sends SIGTERM to the whole tree, and SIGKILL after the grace. It returns when the tree is gone.
func (p *Process) Terminate(grace time.Duration) {
	// These fail only if the tree or the guest is gone already.
	_ = p.guest.do(wire.Request{Op: wire.OpSignalTree, Tree: p.tree, Signal: syscall.SIGTERM})
	select {
	case <-p.treeDone:
	case <-time.After(grace):
		_ = p.guest.do(wire.Request{Op: wire.OpSignalTree, Tree: p.tree, Signal: syscall.SIGKILL})
		<-p.treeDone
	}
}

// Resize sets the terminal's size.
func (p *Process) Resize(size Size) error { return size.Apply(p.files[0]) }

// Close lets go of the streams, which ends pending reads and writes and hangs a terminal up.
func (p *Process) Close() { wire.CloseAll(p.files) }

// Programs lists the processes that run in the guest.
func (g *Guest) Programs() ([]Program, error) {
	answer, err := g.control.Call(wire.Request{Op: wire.OpPrograms})
	return answer.Programs, err
}

// Run runs a command and waits for its exit and the end of its output. The streams may be nil.
// If ctx ends first, the tree is terminated with two seconds' grace.
func (g *Guest) Run(ctx context.Context, command Command, stdin io.Reader, stdout, stderr io.Writer) (Exit, error) {
	p, err := g.Spawn(command)
	if err != nil {
		return Exit{Code: -1}, err
	}
	defer p.Close()
	defer context.AfterFunc(ctx, func() { p.Terminate(2 * time.Second) })()
	go func() {
		if stdin != nil {
			_, _ = io.Copy(p.Stdin, stdin)
		}
		_ = p.Stdin.Close()
	}()
	var output sync.WaitGroup
	output.Go(func() { drain(stderr, p.Stderr) })
	drain(stdout, p.Stdout)
	output.Wait()
	return p.Wait(), ctx.Err()
}

// drain keeps reading after the writer has failed, so that the program never blocks on it.
func drain(to io.Writer, from io.Reader) {
	if to != nil {
		_, _ = io.Copy(to, from)
	}
	_, _ = io.Copy(io.Discard, from)
}

// terminal is the outer side of a pseudo-terminal, which reports its end as EIO.
type terminal struct{ file *os.File }

func (t terminal) Write(data []byte) (int, error) { return t.file.Write(data) }
func (t terminal) Close() error                   { return nil }

func (t terminal) Read(buffer []byte) (int, error) {
	n, err := t.file.Read(buffer)
	if errors.Is(err, syscall.EIO) {
		err = io.EOF
	}
	return n, err
}
