package agent

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

func init() {
	isolate.RegisterEarly(Role, runAgent)
	isolate.RegisterEarly(ShareRole, runShare)
}

// agent is process 1 of a guest.
type agent struct {
	owner     *wire.Line
	address   atomic.Pointer[wire.IPv4]
	launcher  chan func()
	booted    atomic.Bool
	mutex     sync.Mutex // over the rest, and held while processes are started or reaped
	trees     map[int]*tree
	lastTree  int
	paused    bool
	suspended []int // the processes that pause stopped, parents first
}

func runAgent([]string) int {
	owner := wire.Over(isolate.File(0))
	a := &agent{owner: owner, trees: map[int]*tree{}, launcher: make(chan func())}
	a.address.Store(&wire.IPv4{})
	owner.Serve(func(r wire.Request, replies *wire.Line) {
		answer, err := a.handle(r, replies)
		if r.Op != wire.OpSpawn || err != nil { // a tree keeps its line
			replies.Answer(answer, err)
			replies.Close()
		}
	})
	return 0
}

func (a *agent) handle(r wire.Request, replies *wire.Line) (wire.Reply, error) {
	if r.Op == wire.OpBoot {
		return withFile(a.boot(r))
	}
	if !a.booted.Load() { // the host's files are still in sight
		return wire.Reply{}, fmt.Errorf("operation %d before the boot", r.Op)
	}
	switch r.Op {
	case wire.OpOpen:
		return withFile(openFile(r.Path, false))
	case wire.OpCreate:
		return withFile(openFile(r.Path, true))
	case wire.OpMount:
		return wire.Reply{}, isolate.Attach(r.Files[0], r.Path)
	case wire.OpUnmount:
		return wire.Reply{}, os.NewSyscallError("unmount "+r.Path, unix.Unmount(r.Path, unix.MNT_DETACH))
	case wire.OpDial:
		return withFile(dialLoopback(r.Port))
	case wire.OpDialAsPeer:
		return withFile(a.dialOwnAddress(r.Port))
	case wire.OpListen:
		return withFile(listen(unix.SOCK_STREAM, loopback, r.Port))
	case wire.OpSetAddress:
		return wire.Reply{}, a.setAddress(r.Address)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch r.Op {
	case wire.OpSpawn:
		return wire.Reply{}, a.spawn(*r.Command, replies)
	case wire.OpSignal:
		return wire.Reply{}, a.signalGroup(r.Tree, r.Signal)
	case wire.OpSignalTree:
		a.signalTree(r.Tree, r.Signal)
	case wire.OpForeground:
		group, err := a.foregroundGroup(r.Tree)
		return wire.Reply{Programs: programs(group)}, err
	case wire.OpPrograms:
		return wire.Reply{Programs: programs(livePIDs()...)}, nil
	case wire.OpPause:
		a.pause()
	case wire.OpResume:
		a.resume()
	case wire.OpDisk:
		return withFile(a.bareDisk())
	}
	return wire.Reply{}, nil
}

func withFile(file *os.File, err error) (wire.Reply, error) {
	if err != nil {
		return wire.Reply{}, err
	}
	return wire.Reply{Files: []*os.File{file}}, nil
}

// boot builds the machine and returns the socket on which DNS questions arrive.
func (a *agent) boot(r wire.Request) (*os.File, error) {
	if err := isolate.Enter(r.Hostname); err != nil {
		return nil, err
	}
	unix.Umask(0o022)
	if err := buildRoot(r); err != nil {
		return nil, err
	}
	if r.Address != (wire.IPv4{}) {
		if err := a.setAddress(r.Address); err != nil {
			return nil, err
		}
	}
	if err := a.startLauncher(); err != nil {
		return nil, err
	}
	// A guest's `kill 1` must not end the machine. Ignoring the signals instead would be inherited.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGCHLD, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGABRT)
	go func() {
		for range signals {
			a.reap()
		}
	}()
	a.booted.Store(true)
	return listen(unix.SOCK_DGRAM, nameServer, 53)
}

func (a *agent) setAddress(address wire.IPv4) error {
	if address == (wire.IPv4{}) {
		return errors.New("a guest's address must be IPv4")
	}
	a.address.Store(&address)
	return isolate.SetAddress(address)
}

func runShare(args []string) int {
	owner := wire.Over(isolate.File(0))
	if err := isolate.Enter("share"); err != nil {
		owner.Answer(wire.Reply{}, err)
	} else {
		owner.Answer(withFile(isolate.CloneTree(args[0], true)))
	}
	return 0
}
