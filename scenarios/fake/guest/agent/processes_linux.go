package agent

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// status is what /proc says of a process. One that is gone has the state 'X'.
type status struct {
	state      byte
	parent     int
	foreground int // the foreground group of its terminal
}

func statusOf(pid int) status {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) < 6 {
		return status{state: 'X'}
	}
	s := status{state: fields[0][0]}
	s.parent, _ = strconv.Atoi(fields[1])
	s.foreground, _ = strconv.Atoi(fields[5])
	return s
}

func (s status) in(states string) bool { return strings.IndexByte(states, s.state) >= 0 }

func numbersIn(folder string) (numbers []int) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// allPIDs lists every process but the agent.
func allPIDs() []int {
	return slices.DeleteFunc(numbersIn("/proc"), func(pid int) bool { return pid == 1 })
}

func livePIDs() []int {
	return slices.DeleteFunc(allPIDs(), func(pid int) bool { return markOf(pid) == "" })
}

// eachProcess visits every process once. A process may fork and end between the listing and its
// visit, so it lists again until nothing is new, within a bound that keeps a busy guest from stalling it.
func eachProcess(visit func(pid int)) {
	seen := map[int]bool{}
	for range 100 {
		known := len(seen)
		for _, pid := range allPIDs() {
			if !seen[pid] {
				seen[pid] = true
				visit(pid)
			}
		}
		if len(seen) == known {
			return
		}
	}
}

func programs(pids ...int) (list []wire.Program) {
	for _, pid := range pids {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		list = append(list, wire.Program{PID: pid, Argv: strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")})
	}
	return list
}
