// Package guest is one fake sandbox's machine: real programs in namespaces of their own, on a private disk.
//
// Process 1 of a guest is its agent, this binary in another role. It does all that touches the guest's
// files and processes, and hands open files and sockets back to the owner. The disk lives in memory and
// the agent ends with its owner, so nothing is left to clean up.
package guest

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/agent"
	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// Errors of a guest, or a process, that is in the wrong state for a call.
var (
	ErrDestroyed = wire.ErrDestroyed
	ErrPaused    = wire.ErrPaused
	ErrNotPaused = wire.ErrNotPaused
	ErrExited    = wire.ErrExited
)

// Config describes a guest. The callbacks run concurrently, once for each look-up or connection.
type Config struct {
	Hostname string     // default "sandbox"
	Address  netip.Addr // its own IPv4 address, if it has one
	DiskMiB  int        // the disk's size; default half of the memory
	// Programs are put into /usr/sbin by name, beside the host's or in their place.
	Programs map[string][]byte

	// Resolve answers a DNS question; name is in lower case, with no final dot. Nil resolves nothing.
	Resolve func(name string) (address netip.Addr, found bool)
	// Connect supplies the far end of a TCP connection to an address that is not the guest's own.
	// On an error, or if it is nil, the program sees "connection refused".
	Connect func(to netip.AddrPort) (net.Conn, error)
}

// Guest is a running machine. Its methods may be called concurrently.
type Guest struct {
	config  Config
	agent   *exec.Cmd
	control *wire.Line
	gone    chan struct{}

	mutex sync.Mutex
	held  []io.Closer // sockets that would keep the guest's network alive
}

// Start boots a guest with an empty disk. Without namespaces the error is an [*isolate.UnavailableError].
func Start(config Config) (*Guest, error) { return boot(config) }

// Fork boots a guest with a copy of this one's disk, which must be paused. Processes and mounts stay behind.
func (g *Guest) Fork(config Config) (*Guest, error) {
	disk, err := g.callForFile(wire.Request{Op: wire.OpDisk})
	if err != nil {
		return nil, err
	}
	defer disk.Close()
	return boot(config, disk)
}

func boot(config Config, diskToCopy ...*os.File) (*Guest, error) {
	g, err := startAgent(config)
	if err != nil {
		return nil, explainStartFailure(err)
	}
	if config.Hostname == "" {
		config.Hostname = "sandbox"
	}
	resolver, err := g.callForFile(wire.Request{Op: wire.OpBoot, Hostname: config.Hostname, Address: ipv4(config.Address), DiskMiB: config.DiskMiB, Programs: config.Programs}, diskToCopy...)
	if err == nil {
		err = g.serveNames(resolver)
	}
	if err != nil {
		g.Destroy()
		return nil, explainStartFailure(err)
	}
	return g, nil
}

func explainStartFailure(err error) error {
	if unavailable := isolate.Probe(); unavailable != nil {
		return unavailable
	}
	return fmt.Errorf("starting a guest: %w", err)
}

func startAgent(config Config) (*Guest, error) {
	cmd, control, err := startRole(agent.Role)
	if err != nil {
		return nil, err
	}
	g := &Guest{config: config, agent: cmd, control: control, gone: make(chan struct{})}
	go func() {
		control.Serve(g.answerConnect)
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // returns once every process of the guest has ended
		control.Close()
		g.mutex.Lock()
		defer g.mutex.Unlock()
		for _, socket := range g.held {
			_ = socket.Close()
		}
		close(g.gone)
	}()
	return g, nil
}

func startRole(role string, args ...string) (*exec.Cmd, *wire.Line, error) {
	near, far, err := wire.New()
	if err != nil {
		return nil, nil, err
	}
	defer far.Close()
	cmd, err := isolate.Command(role, args, far)
	if err == nil {
		cmd.Env = []string{"GOMAXPROCS=1"}
		cmd.Stderr = os.Stderr
		err = cmd.Start()
	}
	if err != nil {
		near.Close()
		return nil, nil, err
	}
	return cmd, near, nil
}

// Destroy ends every process and frees the disk. It returns when that is done, and may be repeated.
func (g *Guest) Destroy() {
	_ = g.agent.Process.Signal(syscall.SIGKILL)
	<-g.gone
}

// Pause stops every process, and returns once they have stopped. A paused guest starts no new one.
func (g *Guest) Pause() error { return g.do(wire.Request{Op: wire.OpPause}) }

// Resume continues what Pause stopped.
func (g *Guest) Resume() error { return g.do(wire.Request{Op: wire.OpResume}) }

// hold closes the socket when the guest ends.
func (g *Guest) hold(socket io.Closer) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	select {
	case <-g.gone:
		_ = socket.Close()
	default:
		g.held = append(g.held, socket)
	}
}

func (g *Guest) do(r wire.Request, files ...*os.File) error {
	_, err := g.control.Call(r, files...)
	return err
}

func (g *Guest) callForFile(r wire.Request, files ...*os.File) (*os.File, error) {
	answer, err := g.control.Call(r, files...)
	if err != nil {
		return nil, err
	}
	return answer.Files[0], nil
}
