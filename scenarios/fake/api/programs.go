package api

import (
	"fmt"
	"maps"
	"strings"
)

// AddProgram gives the sandboxes that start from now on a script as /usr/sbin/NAME, in place of one that a real image has.
func (s *Server) AddProgram(name string, text []byte) error {
	if !madeOf(name, envChars+".-") || strings.Trim(name, ".") == "" {
		return fmt.Errorf("%q is no program's name; write one such as sshd", name)
	}
	s.locked(func() {
		programs := map[string][]byte{} // a guest that is starting holds the old map
		maps.Copy(programs, s.programs)
		programs[name], s.programs = text, programs
	})
	return nil
}
