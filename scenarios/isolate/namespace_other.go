//go:build !linux

package isolate

import "syscall"

func newNamespaces() (*syscall.SysProcAttr, error) { return nil, ruledOut() }

func keepFilesFromChildren() {}
