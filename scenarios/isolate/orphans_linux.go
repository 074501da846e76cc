package isolate

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process the parent of each descendant that loses its own, even one in another session.
// It returns what kills the children, but for those that it has now, such as a shell's process substitution.
func AdoptOrphans() (kill func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	spared := ownChildren(nil)
	return func() { killChildren(spared) }
}

// killChildren also kills their children, as they become this process's own.
func killChildren(spared []int) {
	for children := ownChildren(spared); len(children) > 0; children = ownChildren(spared) {
		for _, pid := range children {
			if unix.Kill(pid, unix.SIGKILL) == unix.EPERM {
				return
			}
			_, _ = unix.Wait4(pid, nil, 0, nil)
		}
	}
}

func ownChildren(spared []int) (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range stats {
		stat, _ := os.ReadFile(file)
		// After the name, which may hold anything, come the state and the parent.
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 1 && fields[1] == strconv.Itoa(os.Getpid()) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return slices.Contains(spared, pid) })
}
