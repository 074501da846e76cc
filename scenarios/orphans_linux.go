package scenarios

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of each descendant that loses its own, even one in another session.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killChildren kills this process's children, and theirs as they become its own.
func killChildren() {
	for children := ownChildren(); len(children) > 0; children = ownChildren() {
		for _, pid := range children {
			if unix.Kill(pid, unix.SIGKILL) == unix.EPERM {
				return
			}
			_, _ = unix.Wait4(pid, nil, 0, nil)
		}
	}
}

func ownChildren() (pids []int) {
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
	return pids
}
