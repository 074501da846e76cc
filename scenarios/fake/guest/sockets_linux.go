package guest

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const dialTimeout = 5 * time.Second // for a server whose backlog is full

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

func socketAddress(address netip.Addr, port int) (family int, _ unix.Sockaddr) {
	if address.Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: address.As4(), Port: port}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: address.As16(), Port: port}
}

func openSocket(kind int, address netip.Addr, port int, prepare func(fd int, at unix.Sockaddr) error) (*os.File, error) {
	if !address.IsValid() {
		return nil, fmt.Errorf("the guest has no address: %w", unix.EHOSTUNREACH)
	}
	family, at := socketAddress(address, port)
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	if err := prepare(fd, at); err != nil {
		_ = unix.Close(fd)
		return nil, fmt.Errorf("%s port %d in the guest: %w", address, port, err)
	}
	return fileOf(fd), nil
}

func listen(kind int, address netip.Addr, port int) (*os.File, error) {
	return openSocket(kind, address, port, func(fd int, at unix.Sockaddr) error {
		if err := unix.Bind(fd, at); err != nil || kind == unix.SOCK_DGRAM {
			return err
		}
		return unix.Listen(fd, unix.SOMAXCONN)
	})
}

// dial tries the addresses in turn, and reports the first one's failure.
func dial(port int, addresses ...netip.Addr) (*os.File, error) {
	socket, err := openSocket(unix.SOCK_STREAM, addresses[0], port, func(fd int, at unix.Sockaddr) error {
		timeout := unix.NsecToTimeval(int64(dialTimeout))
		if err := unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &timeout); err != nil {
			return err
		}
		if err := connect(fd, at); err != nil {
			return err
		}
		// With nothing listening, a socket whose port happens to be the one dialled connects to itself.
		if own, _ := unix.Getsockname(fd); portOf(own) == port {
			return unix.ECONNREFUSED
		}
		return nil
	})
	if err != nil && len(addresses) > 1 {
		if other, otherErr := dial(port, addresses[1:]...); otherErr == nil {
			return other, nil
		}
	}
	return socket, err
}

func connect(fd int, to unix.Sockaddr) error {
	for {
		if err := unix.Connect(fd, to); !errors.Is(err, unix.EINTR) {
			return err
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
