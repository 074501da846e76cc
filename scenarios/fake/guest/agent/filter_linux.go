package agent

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// A processor's own system call numbers, where x/sys has no name for them on every one.
type processor struct {
	audit      uint32
	otherChown []uint32
}

var processors = map[string]processor{
	"amd64": {unix.AUDIT_ARCH_X86_64, []uint32{92, 94}}, // chown, lchown
	"arm64": {unix.AUDIT_ARCH_AARCH64, nil},
}

// filter is the seccomp program of a guest's commands.
func filter(p processor) []unix.SockFilter {
	const number, architecture, firstArgument = 0, 4, 16 // offsets in struct seccomp_data
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skip := func(value uint32, ifEqual, otherwise uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: ifEqual, Jf: otherwise}
	}
	verdict := func(action uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
	}
	refuse := func(errno unix.Errno) unix.SockFilter { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

	program := []unix.SockFilter{
		load(architecture), skip(p.audit, 1, 0), refuse(unix.ENOSYS),
		load(number), skip(unix.SYS_CONNECT, 0, 1), verdict(unix.SECCOMP_RET_USER_NOTIF),
		skip(unix.SYS_KEYCTL, 0, 1), refuse(unix.ENOSYS), // the user's keyrings are inherited
	}
	// Root is the only user, so a change of owner can only fail. It is skipped, or tar would stop at any archive of another user's.
	for _, chown := range append([]uint32{unix.SYS_FCHOWN, unix.SYS_FCHOWNAT}, p.otherChown...) {
		program = append(program, skip(chown, 0, 1), refuse(0))
	}
	// Network namespaces do not confine the sockets that lead to a hypervisor.
	return append(program,
		skip(unix.SYS_SOCKET, 0, 3), load(firstArgument), skip(unix.AF_VSOCK, 0, 1), refuse(unix.EAFNOSUPPORT),
		verdict(unix.SECCOMP_RET_ALLOW))
}

// installFilter filters the calling thread and its children, and returns where their connect calls are reported.
func installFilter() (calls int, err error) {
	p, known := processors[runtime.GOARCH]
	if !known {
		return 0, &isolate.UnavailableError{Reason: "guests do not run on " + runtime.GOARCH, Remedy: "use amd64 or arm64"}
	}
	program := filter(p)
	install := func(flags uintptr) (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|flags,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})))
		return fd, errno
	}
	fd, errno := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(errno, unix.EINVAL) { // before Linux 5.19
		fd, errno = install(0)
	}
	if errno != 0 {
		return 0, fmt.Errorf("supervising connections with seccomp: %w", errno)
	}
	return int(fd), nil
}
