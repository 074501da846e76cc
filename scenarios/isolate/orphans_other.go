//go:build !linux

package isolate

// AdoptOrphans does nothing here, where a process can reach only its process group.
func AdoptOrphans() (kill func()) { return func() {} }
