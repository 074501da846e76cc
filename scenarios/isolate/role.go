// Package isolate runs parts of this program, called roles, in Linux namespaces of their own.
//
// A role is this same binary started under another name. It is root of new user, mount, pid,
// network, host-name and IPC namespaces, needs no privilege, may start further roles, and ends
// when the process that started it does.
package isolate

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

const (
	rolePrefix = "meshcheck:"
	lifelineFD = 3
	// ExitSetup is the exit code of a role whose isolation could not be set up. Its stderr says why.
	ExitSetup = 125
)

var (
	roles      = map[string]func(args []string) int{}
	mainCalled bool
)

// Register names a role. Call it from init; run's result is the process's exit code.
func Register(role string, run func(args []string) int) { roles[role] = run }

// RegisterEarly is Register for a role whose start-up time counts. A process that was started for the
// role runs it at once, from init, and so skips the packages that would be initialised later.
func RegisterEarly(role string, run func(args []string) int) {
	if os.Args[0] == rolePrefix+role {
		go runRole(run) // init is tied to the first thread, which makes each wake-up dearer
		select {}
	}
}

// Main runs the role that this process was started for and exits, or returns at once if there is none.
// Call it first in main and in TestMain.
func Main() {
	mainCalled = true
	role, isRole := strings.CutPrefix(os.Args[0], rolePrefix)
	if !isRole {
		return
	}
	run := roles[role]
	if run == nil {
		syscall.Exit(failSetup(fmt.Errorf("unknown role %q", role)))
	}
	runRole(run)
}

func runRole(run func(args []string) int) {
	keepFilesFromChildren()
	go exitWithParent()
	// Not os.Exit, which lingers for a second under the race detector.
	syscall.Exit(run(os.Args[1:]))
}

// File is, inside a role, the file that was passed to it at that index.
func File(index int) *os.File {
	return os.NewFile(uintptr(lifelineFD+1+index), fmt.Sprint("passed file ", index))
}

// Command prepares a role as process 1 of new namespaces, with an empty environment. It still sees the
// host's files: see [Worker.Command]. The caller may set the streams and Env, but not ExtraFiles.
// Killing the process ends everything that it started.
func Command(role string, args []string, files ...*os.File) (*exec.Cmd, error) {
	if !mainCalled {
		return nil, errors.New("isolate.Main was not called at the start of this program")
	}
	attributes, err := newNamespaces()
	if err != nil {
		return nil, err
	}
	line, err := lifeline()
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        append([]string{rolePrefix + role}, args...),
		Env:         []string{},
		ExtraFiles:  append([]*os.File{line[0]}, files...),
		SysProcAttr: attributes,
	}, nil
}

// lifeline is a pipe whose writing end closes only when this process ends. The kernel's parent-death
// signal would not do: it follows the starting thread, which Go may retire at any time.
var lifeline = sync.OnceValues(func() (ends [2]*os.File, err error) {
	ends[0], ends[1], err = os.Pipe()
	return ends, err
})

func exitWithParent() {
	_ = syscall.SetNonblock(lifelineFD, true) // so that the wait needs no thread
	line := os.NewFile(lifelineFD, "lifeline")
	for {
		if _, err := line.Read(make([]byte, 1)); err != nil {
			syscall.Exit(ExitSetup)
		}
	}
}

func failSetup(err error) int {
	fmt.Fprintln(os.Stderr, "cannot isolate:", err)
	return ExitSetup
}
