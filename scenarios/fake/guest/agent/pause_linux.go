package agent

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// States of /proc/PID/stat. A process in disk wait runs none of its own code again while a stop is pending.
const (
	stoppedStates = "Tt"
	haltedStates  = "TtDZX"
)

// pause stops parents before their children, and resume continues them after. A shell therefore
// never sees its job stop, and does not take the terminal back. What was stopped already stays so.
func (a *agent) pause() {
	a.paused = true
	signalled := map[int]bool{}
	for _, pid := range a.suspended {
		signalled[pid] = true
	}
	for {
		waiting := map[int]int{} // the parents of those that have yet to halt
		for _, pid := range allPIDs() {
			if s := statusOf(pid); !s.in(stoppedStates) && !(signalled[pid] && s.in(haltedStates)) {
				waiting[pid] = s.parent
			}
		}
		if len(waiting) == 0 {
			return
		}
		for pid, parent := range waiting {
			if _, parentFirst := waiting[parent]; parentFirst {
				continue
			}
			_ = unix.Kill(pid, unix.SIGSTOP)
			if !signalled[pid] {
				signalled[pid] = true
				a.suspended = append(a.suspended, pid)
			}
		}
		time.Sleep(100 * time.Microsecond) // only a parent is told of a stop
	}
}

func (a *agent) resume() {
	for _, pid := range slices.Backward(a.suspended) {
		_ = unix.Kill(pid, unix.SIGCONT)
	}
	a.paused, a.suspended = false, nil
}
