package agent

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// A tree is a spawned command and its descendants. Each has a cgroup namespace of its own, only as a mark:
// every descendant inherits it, however it detaches, and unlike a cgroup it needs no privilege.
type tree struct {
	leader    int // 0 once it has exited
	terminal  bool
	mark      string
	namespace *os.File // held, so that the mark is not reused
	events    *wire.Line
}

// markThread gives the calling thread, and so its next child, a new mark.
func (t *tree) markThread() (err error) {
	const link = "/proc/thread-self/ns/cgroup"
	if err = unix.Unshare(unix.CLONE_NEWCGROUP); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	if t.mark, err = os.Readlink(link); err == nil {
		t.namespace, err = os.Open(link)
	}
	return err
}

// markOf is empty for a process that has ended.
func markOf(pid int) string {
	folder := "/proc/" + strconv.Itoa(pid)
	if mark, err := os.Readlink(folder + "/ns/cgroup"); err == nil {
		return mark
	}
	for _, thread := range numbersIn(folder + "/task") { // others may outlive the first thread
		if mark, err := os.Readlink(folder + "/task/" + strconv.Itoa(thread) + "/ns/cgroup"); err == nil {
			return mark
		}
	}
	return ""
}

// reap collects the dead, reports leaders' exits, and hangs up on trees that are gone.
// The last process of a tree is always the agent's child, so its end is never missed.
func (a *agent) reap() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WNOHANG|unix.WALL, nil)
		if pid <= 0 {
			break
		}
		for _, t := range a.trees {
			if t.leader == pid {
				t.leader = 0
				t.events.Answer(wire.Reply{Exit: wire.Exit{Code: status.ExitStatus(), Signal: max(status.Signal(), 0)}}, nil)
			}
		}
	}
	alive := map[string]bool{}
	eachProcess(func(pid int) { alive[markOf(pid)] = true })
	for id, t := range a.trees {
		if t.leader == 0 && !alive[t.mark] {
			t.events.Close()
			_ = t.namespace.Close()
			delete(a.trees, id)
		}
	}
}

func (a *agent) signalTree(id int, signal syscall.Signal) {
	t := a.trees[id]
	if t == nil {
		return
	}
	send := func(pid int) {
		if markOf(pid) == t.mark {
			_ = unix.Kill(pid, signal)
		}
	}
	if signal == unix.SIGKILL {
		eachProcess(send)
		return
	}
	// What a handler starts in order to clean up is left alone.
	for _, pid := range allPIDs() {
		send(pid)
	}
}

func (a *agent) signalGroup(id int, signal syscall.Signal) error {
	group, err := a.foregroundGroup(id)
	if err != nil {
		return err
	}
	return os.NewSyscallError("kill", unix.Kill(-group, signal))
}

func (a *agent) foregroundGroup(id int) (int, error) {
	t := a.trees[id]
	if t == nil || t.leader == 0 {
		return 0, wire.ErrExited
	}
	if group := statusOf(t.leader).foreground; t.terminal && group > 1 {
		return group, nil
	}
	return t.leader, nil
}
