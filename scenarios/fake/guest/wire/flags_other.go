//go:build !linux

package wire

import "syscall"

// No agent ever starts here, so nothing is sent.
const (
	socketKind   = syscall.SOCK_STREAM
	receiveFlags = 0
)
