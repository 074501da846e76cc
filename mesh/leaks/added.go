package leaks

import (
	"github.com/meshcheck/meshcheck/leakguard"
)

// AddedTo lists the leaks that a file's new bytes have more of than its old ones. With no old ones, its name counts too.
func AddedTo(guard *leakguard.Guard, path string, before, after []byte) []Leak {
	if after == nil {
		return nil
	}
	s := &Scanner{Guard: guard}
	now, _ := s.scanContent(path, after, nil, before == nil)
	if len(now) == 0 || before == nil {
		return now
	}
	old, _ := s.scanContent(path, before, nil, false)
	fresh, _ := subtract(now, old, LinesIn(before), LinesIn(after))
	return fresh
}
