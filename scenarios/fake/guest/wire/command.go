package wire

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Command is a program to run in a guest, as root and with no shell.
type Command struct {
	Path     string // looked up on the command's PATH unless it holds a slash
	Args     []string
	Env      []string // KEY=value, over HOME=/root, a standard PATH and TERM (linux, or xterm-256color on a terminal)
	Dir      string   // default /root
	Terminal *Size    // nil for pipes
}

// Size is a terminal's size.
type Size struct{ Rows, Cols uint16 }

// Exit is how a process ended. Signal.String() gives "terminated", "killed" and so on.
type Exit struct {
	Code   int            // -1 after a signal
	Signal syscall.Signal // 0 after an exit
}

// Program is a process that runs in a guest.
type Program struct {
	PID  int
	Argv []string
}

// Apply gives a terminal this size.
func (s Size) Apply(terminal *os.File) error {
	return WithFD(terminal, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: s.Rows, Col: s.Cols})
	})
}
