package guest

import (
	"errors"
	"net/netip"
	"os"
	"syscall"
)

type operation int

const (
	opBoot operation = iota
	opSpawn
	opSignal
	opSignalTree
	opForeground
	opPrograms
	opPause
	opResume
	opOpen
	opCreate
	opDisk
	opMount
	opUnmount
	opDial
	opDialAsPeer
	opListen
	opSetAddress
	opConnect // the only one that the agent asks of the owner
)

type request struct {
	Op       operation
	Hostname string
	DiskMiB  int
	Address  netip.Addr
	Port     int
	Path     string
	Command  *Command
	Tree     int
	Signal   syscall.Signal

	files []*os.File
}

type reply struct {
	Failure  *failure
	PID      int
	Tree     int
	Exit     Exit
	Programs []Program

	files []*os.File
}

var sentinels = []error{ErrPaused, ErrNotPaused, ErrExited, ErrSymlink, ErrForbidden, ErrBadPath, ErrNotRegular}

// failure is an error that errors.Is still recognises on the other side of a wire.
type failure struct {
	Text     string
	Errno    syscall.Errno
	Sentinel int
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Text: err.Error()}
	errors.As(err, &f.Errno)
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			f.Sentinel = i + 1
		}
	}
	return f
}

func (f *failure) Error() string { return f.Text }

func (f *failure) Unwrap() error {
	if f.Sentinel > 0 {
		return sentinels[f.Sentinel-1]
	}
	return f.Errno
}
