package wire

import "syscall"

const (
	socketKind   = syscall.SOCK_STREAM | syscall.SOCK_NONBLOCK | syscall.SOCK_CLOEXEC
	receiveFlags = syscall.MSG_CMSG_CLOEXEC
)
