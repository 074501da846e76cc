package guest

import (
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

func init() {
	isolate.Register(agentRole, runAgent)
	isolate.Register(shareRole, runShare)
}

// agent is process 1 of a guest.
type agent struct {
	owner     *wire
	address   atomic.Pointer[netip.Addr]
	launcher  chan func()
	booted    atomic.Bool
	mutex     sync.Mutex // over the rest, and held while processes are started or reaped
	trees     map[int]*tree
	lastTree  int
	paused    bool
	suspended []int // the processes that pause stopped, parents first
}

func runAgent([]string) int {
	owner, err := wireOver(isolate.File(0))
	if err != nil {
		return isolate.ExitSetup
	}
	a := &agent{owner: owner, trees: map[int]*tree{}, launcher: make(chan func())}
	a.address.Store(&netip.Addr{})
	owner.serve(func(r request, replies *wire) {
		answer, err := a.handle(r, replies)
		if r.Op != opSpawn || err != nil { // a tree keeps its wire
			replies.answer(answer, err)
			replies.close()
		}
	})
	return 0
}

func (a *agent) handle(r request, replies *wire) (reply, error) {
	if r.Op == opBoot {
		return withFile(a.boot(r))
	}
	if !a.booted.Load() { // the host's files are still in sight
		return reply{}, fmt.Errorf("operation %d before the boot", r.Op)
	}
	switch r.Op {
	case opOpen:
		return withFile(openFile(r.Path, false))
	case opCreate:
		return withFile(openFile(r.Path, true))
	case opMount:
		return reply{}, isolate.Attach(r.files[0], r.Path)
	case opUnmount:
		return reply{}, os.NewSyscallError("unmount "+r.Path, unix.Unmount(r.Path, unix.MNT_DETACH))
	case opDial:
		return withFile(dial(r.Port, loopback, netip.IPv6Loopback()))
	case opDialAsPeer:
		return withFile(dial(r.Port, *a.address.Load()))
	case opListen:
		return withFile(listen(unix.SOCK_STREAM, loopback, r.Port))
	case opSetAddress:
		return reply{}, a.setAddress(r.Address)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch r.Op {
	case opSpawn:
		return reply{}, a.spawn(*r.Command, replies)
	case opSignal:
		return reply{}, a.signalGroup(r.Tree, r.Signal)
	case opSignalTree:
		a.signalTree(r.Tree, r.Signal)
	case opForeground:
		group, err := a.foregroundGroup(r.Tree)
		return reply{Programs: programs(group)}, err
	case opPrograms:
		return reply{Programs: programs(livePIDs()...)}, nil
	case opPause:
		a.pause()
	case opResume:
		a.resume()
	case opDisk:
		return withFile(a.bareDisk())
	}
	return reply{}, nil
}

func withFile(file *os.File, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{files: []*os.File{file}}, nil
}

// boot builds the machine and returns the socket on which DNS questions arrive.
func (a *agent) boot(r request) (*os.File, error) {
	if err := isolate.Enter(r.Hostname); err != nil {
		return nil, err
	}
	unix.Umask(0o022)
	if err := buildRoot(r); err != nil {
		return nil, err
	}
	if r.Address.IsValid() {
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
	return listen(unix.SOCK_DGRAM, netip.MustParseAddr(nameServer), 53)
}

func (a *agent) setAddress(address netip.Addr) error {
	if !address.Is4() {
		return fmt.Errorf("%q is not an IPv4 address", address)
	}
	a.address.Store(&address)
	return isolate.SetAddress(address)
}

// runShare sends the owner a mount of one of its folders.
func runShare(args []string) int {
	owner, err := wireOver(isolate.File(0))
	if err != nil {
		return isolate.ExitSetup
	}
	if err := isolate.Enter("share"); err != nil {
		owner.answer(reply{}, err)
	} else {
		owner.answer(withFile(isolate.CloneTree(args[0], true)))
	}
	return 0
}
