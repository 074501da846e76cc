package wire

import (
	"errors"
	"os"
	"syscall"
)

// IPv4 is an address. Zero stands for none.
type IPv4 = [4]byte

// Operation is what a Request asks for. Package guest has a method for each.
type Operation int

const (
	OpBoot Operation = iota
	OpSpawn
	OpSignal
	OpSignalTree
	OpForeground
	OpPrograms
	OpPause
	OpResume
	OpOpen
	OpCreate
	OpDisk
	OpMount
	OpUnmount
	OpDial
	OpDialAsPeer
	OpListen
	OpSetAddress
	OpConnect // the only one that the agent asks of the owner
)

// Request holds the arguments of every operation.
type Request struct {
	Op       Operation
	Hostname string
	DiskMiB  int
	Programs map[string][]byte
	Address  IPv4
	Port     int
	Path     string
	Command  *Command
	Tree     int
	Signal   syscall.Signal

	Files []*os.File `json:"-"`
}

// Reply holds the results of every operation.
type Reply struct {
	Failure  *Failure
	PID      int
	Tree     int
	Exit     Exit
	Programs []Program

	Files []*os.File `json:"-"`
}

// Errors that keep their identity across a wire.
var (
	ErrPaused     = errors.New("the guest is paused")
	ErrNotPaused  = errors.New("the guest is not paused")
	ErrExited     = errors.New("the process has exited")
	ErrSymlink    = errors.New("the path holds a symbolic link")
	ErrForbidden  = errors.New("the path is reserved")
	ErrBadPath    = errors.New("the path is not absolute and canonical")
	ErrNotRegular = errors.New("not a regular file")
)

var sentinels = []error{ErrPaused, ErrNotPaused, ErrExited, ErrSymlink, ErrForbidden, ErrBadPath, ErrNotRegular}

// Failure is an error that errors.Is still recognises on the other side of a wire.
type Failure struct {
	Text     string
	Errno    syscall.Errno
	Sentinel int
}

func failureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Text: err.Error()}
	errors.As(err, &f.Errno)
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			f.Sentinel = i + 1
		}
	}
	return f
}

func (f *Failure) Error() string { return f.Text }

func (f *Failure) Unwrap() error {
	if f.Sentinel > 0 {
		return sentinels[f.Sentinel-1]
	}
	return f.Errno
}
