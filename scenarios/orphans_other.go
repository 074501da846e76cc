//go:build !linux

package scenarios

// Elsewhere a worker can reach only its process group.

func adoptOrphans() {}
func killChildren() {}
