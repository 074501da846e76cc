package agent

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

const dialTimeout = 5 * time.Second // for a server whose backlog is full

var loopback = wire.IPv4{127, 0, 0, 1}

func openSocket(family, kind int, prepare func(fd int) error) (*os.File, error) {
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	if err := prepare(fd); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return wire.FileOf(fd), nil
}

func listen(kind int, address wire.IPv4, port int) (*os.File, error) {
	return openSocket(unix.AF_INET, kind, func(fd int) error {
		err := unix.Bind(fd, &unix.SockaddrInet4{Addr: address, Port: port})
		if err == nil && kind != unix.SOCK_DGRAM {
			err = unix.Listen(fd, unix.SOMAXCONN)
		}
		return os.NewSyscallError(fmt.Sprint("listen on port ", port), err)
	})
}

// dialLoopback also tries IPv6, where a server that binds "localhost" may end up.
func dialLoopback(port int) (*os.File, error) {
	socket, err := dial(unix.AF_INET, &unix.SockaddrInet4{Addr: loopback, Port: port})
	if err != nil {
		if other, otherErr := dial(unix.AF_INET6, &unix.SockaddrInet6{Addr: [16]byte{15: 1}, Port: port}); otherErr == nil {
			return other, nil
		}
	}
	return socket, err
}

func (a *agent) dialOwnAddress(port int) (*os.File, error) {
	address := *a.address.Load()
	if address == (wire.IPv4{}) {
		return nil, fmt.Errorf("the guest has no address: %w", unix.EHOSTUNREACH)
	}
	return dial(unix.AF_INET, &unix.SockaddrInet4{Addr: address, Port: port})
}

func dial(family int, to unix.Sockaddr) (*os.File, error) {
	return openSocket(family, unix.SOCK_STREAM, func(fd int) error {
		timeout := unix.NsecToTimeval(int64(dialTimeout))
		err := unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &timeout)
		if err == nil {
			err = connect(fd, to)
		}
		// With nothing listening, a socket whose port happens to be the one dialled connects to itself.
		if own, _ := unix.Getsockname(fd); err == nil && portOf(own) == portOf(to) {
			err = unix.ECONNREFUSED
		}
		return os.NewSyscallError(fmt.Sprint("connect to port ", portOf(to)), err)
	})
}

func connect(fd int, to unix.Sockaddr) error {
	for {
		if err := unix.Connect(fd, to); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func readable(fd int, within time.Duration) bool {
	watched := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(watched, int(within.Milliseconds())); !errors.Is(err, unix.EINTR) {
			return watched[0].Revents&unix.POLLIN != 0
		}
	}
}

func portOf(address unix.Sockaddr) int {
	switch address := address.(type) {
	case *unix.SockaddrInet4:
		return address.Port
	case *unix.SockaddrInet6:
		return address.Port
	}
	return 0
}
