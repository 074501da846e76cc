package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

const standardPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// startLauncher sets up the one thread that starts commands. They inherit its limits; the agent's other threads have none.
func (a *agent) startLauncher() error {
	go func() {
		runtime.LockOSThread()
		for job := range a.launcher {
			job()
		}
	}()
	return a.onLauncher(func() error {
		if err := isolate.RestrictChildren(); err != nil {
			return err
		}
		calls, err := installFilter()
		if err == nil {
			go a.superviseConnects(calls)
		}
		return err
	})
}

func (a *agent) onLauncher(job func() error) error {
	result := make(chan error)
	a.launcher <- func() { result <- job() }
	return <-result
}

func (a *agent) spawn(command wire.Command, events *wire.Line) error {
	if a.paused {
		return wire.ErrPaused
	}
	dir, env := cmp.Or(command.Dir, "/root"), environment(command)
	if _, err := os.Stat(dir + "/"); err != nil {
		return &fs.PathError{Op: "chdir", Path: dir, Err: errors.Unwrap(err)}
	}
	program, err := lookPath(command.Path, env)
	if err != nil {
		return err
	}
	inner, outer, err := openStreams(command.Terminal)
	defer wire.CloseAll(inner)
	defer wire.CloseAll(outer)
	if err != nil {
		return err
	}
	attributes := &syscall.ProcAttr{Dir: dir, Env: env, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: command.Terminal != nil}}
	for stream := range 3 {
		attributes.Files = append(attributes.Files, inner[stream%len(inner)].Fd())
	}
	t := &tree{events: events, terminal: command.Terminal != nil}
	err = a.onLauncher(func() (err error) {
		if err = t.markThread(); err != nil {
			return err
		}
		if t.leader, err = syscall.ForkExec(program, append([]string{command.Path}, command.Args...), attributes); err != nil {
			_ = t.namespace.Close()
			return &fs.PathError{Op: "fork/exec", Path: program, Err: err}
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.lastTree++
	a.trees[a.lastTree] = t
	events.Answer(wire.Reply{PID: t.leader, Tree: a.lastTree, Files: outer}, nil)
	return nil
}

func environment(command wire.Command) []string {
	env := []string{"HOME=/root", "PATH=" + standardPath, "TERM=linux"}
	if command.Terminal != nil {
		env[2] = "TERM=xterm-256color"
	}
	for _, variable := range command.Env {
		key, _, _ := strings.Cut(variable, "=")
		env = append(slices.DeleteFunc(env, func(earlier string) bool { return strings.HasPrefix(earlier, key+"=") }), variable)
	}
	return env
}

func lookPath(name string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, variable := range env {
		list, isPath := strings.CutPrefix(variable, "PATH=")
		if !isPath {
			continue
		}
		for _, folder := range filepath.SplitList(list) {
			candidate := filepath.Join(folder, name)
			if info, err := os.Stat(candidate); err == nil && filepath.IsAbs(folder) && !info.IsDir() && info.Mode()&0o111 != 0 {
				return candidate, nil
			}
		}
	}
	return "", &wire.Failure{Text: fmt.Sprintf("exec: %q: executable file not found in $PATH", name), Errno: unix.ENOENT}
}

// openStreams returns the program's and the owner's ends of three pipes, or of one terminal.
func openStreams(terminal *wire.Size) (inner, outer []*os.File, err error) {
	if terminal != nil {
		return openTerminal(wire.Size{Rows: cmp.Or(terminal.Rows, 24), Cols: cmp.Or(terminal.Cols, 80)})
	}
	for _, programsEnd := range []int{0, 1, 1} {
		var pipe [2]int
		if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
			return inner, outer, os.NewSyscallError("pipe", err)
		}
		inner, outer = append(inner, wire.FileOf(pipe[programsEnd])), append(outer, wire.FileOf(pipe[1-programsEnd]))
	}
	return inner, outer, nil
}

func openTerminal(size wire.Size) (inner, outer []*os.File, err error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY | unix.O_CLOEXEC
	master, err := unix.Open("/dev/pts/ptmx", flags, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("opening a terminal", err)
	}
	outer = []*os.File{wire.FileOf(master)}
	if err := errors.Join(unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0), size.Apply(outer[0])); err != nil {
		return nil, outer, err
	}
	peer, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, flags)
	if errno != 0 {
		return nil, outer, os.NewSyscallError("opening a terminal", errno)
	}
	return []*os.File{wire.FileOf(int(peer))}, outer, nil
}
