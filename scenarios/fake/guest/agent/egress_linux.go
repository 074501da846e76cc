package agent

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// A guest has no route. Instead the kernel reports each connect call to the agent. If it is for TCP to
// another machine and the owner agrees, the agent connects the program's socket to one that it gives to
// the owner. Any other call goes on untouched, and can only reach the guest itself.

// connectCall is struct seccomp_notif.
type connectCall struct {
	id                        uint64
	thread                    uint32
	_                         [5]uint32
	socket, address, addrSize uint64
	_                         [3]uint64
}

// connectResult is struct seccomp_notif_resp.
type connectResult struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

func (a *agent) superviseConnects(calls int) {
	_ = unix.SetNonblock(calls, true) // lets the runtime do the waiting; the ioctl blocks regardless
	waiter, _ := wire.FileOf(calls).SyscallConn()
	_ = waiter.Read(func(uintptr) (done bool) {
		for readable(calls, 0) {
			call := new(connectCall)
			_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(calls), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(call)))
			if errno == 0 { // else the caller was interrupted
				go a.answerCall(calls, call)
			}
		}
		return false
	})
}

func (a *agent) answerCall(calls int, call *connectCall) {
	result := a.decide(call)
	result.id = call.id
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(calls), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&result)))
	}
}

func (a *agent) decide(call *connectCall) connectResult {
	untouched := connectResult{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	to, isIPv4 := call.destination()
	if !isIPv4 || to.host[0] == loopback[0] || to.host == (wire.IPv4{}) || to.host == *a.address.Load() {
		return untouched
	}
	socket, err := call.borrowSocket()
	if err != nil {
		return untouched
	}
	defer unix.Close(socket)
	const closed = 7 // TCP_CLOSE, the state of a socket that has yet to connect
	if info, err := unix.GetsockoptTCPInfo(socket, unix.IPPROTO_TCP, unix.TCP_INFO); err != nil || info.State != closed {
		return untouched
	}
	if a.connectThroughOwner(socket, to) != nil {
		return connectResult{errno: -int32(unix.ECONNREFUSED)}
	}
	return connectResult{}
}

func (a *agent) connectThroughOwner(socket int, to destination) error {
	line, err := a.owner.Open(wire.Request{Op: wire.OpConnect, Address: to.host, Port: to.port})
	if err != nil {
		return err
	}
	defer line.Close()
	if _, err := line.Await(); err != nil {
		return err
	}
	peer, err := pairUp(socket, to.viaIPv6)
	line.Answer(withFile(peer, err))
	return err
}

// pairUp connects a socket over loopback and returns its other end.
func pairUp(socket int, viaIPv6 bool) (*os.File, error) {
	listener, err := listen(unix.SOCK_STREAM|unix.SOCK_NONBLOCK, loopback, 0)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	var peer int
	err = wire.WithFD(listener, func(fd int) error {
		at, err := unix.Getsockname(fd)
		if err != nil {
			return err
		}
		if viaIPv6 {
			at = &unix.SockaddrInet6{Addr: [16]byte([]byte(mappedPrefix + string(loopback[:]))), Port: portOf(at)}
		}
		if err := connect(socket, at); err != nil && !errors.Is(err, unix.EINPROGRESS) {
			return err
		}
		if !readable(fd, dialTimeout) {
			return unix.ETIMEDOUT
		}
		peer, _, err = unix.Accept4(fd, unix.SOCK_CLOEXEC)
		return err
	})
	if err != nil {
		return nil, err
	}
	return wire.FileOf(peer), nil
}

// mappedPrefix starts the IPv6 form of an IPv4 address.
const mappedPrefix = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff"

type destination struct {
	host    wire.IPv4
	port    int
	viaIPv6 bool
}

// destination reads the call's address from the caller's memory.
func (call *connectCall) destination() (to destination, isIPv4 bool) {
	var raw [unix.SizeofSockaddrInet6]byte
	size := min(int(uint32(call.addrSize)), len(raw))
	local := []unix.Iovec{{Base: &raw[0]}}
	local[0].SetLen(size)
	size, _ = unix.ProcessVMReadv(int(call.thread), local, []unix.RemoteIovec{{Base: uintptr(call.address), Len: size}}, 0)
	port := int(binary.BigEndian.Uint16(raw[2:]))
	switch family := binary.NativeEndian.Uint16(raw[:]); {
	case family == unix.AF_INET && size >= unix.SizeofSockaddrInet4:
		return destination{wire.IPv4(raw[4:]), port, false}, true
	case family == unix.AF_INET6 && size >= 24 && string(raw[8:20]) == mappedPrefix:
		return destination{wire.IPv4(raw[20:]), port, true}, true
	}
	return destination{}, false
}

// borrowSocket gives the agent a descriptor of the caller's socket.
func (call *connectCall) borrowSocket() (int, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", call.thread))
	if err != nil {
		return 0, err
	}
	var pid int
	_, rest, _ := strings.Cut(string(text), "\nTgid:")
	if _, err := fmt.Sscan(rest, &pid); err != nil {
		return 0, err
	}
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, int(int32(call.socket)), 0)
}
