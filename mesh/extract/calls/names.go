package calls

import (
	"sync"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// reports holds for functions that tell of a command or a request, and make none.
var reports = named(`^(?:(?i:log|debug|info|warn|warning|error|trace|fatal|panic|[sf]?print)(?:f|ln|w)?|assert\w*|\w*(?:Error|Exception))$`)

// named makes a test of callees' names. The same few are asked about at every call, so it remembers its answers.
func named(pattern string) func(name string) bool {
	compiled := lazy.Regexp(pattern)
	var answers sync.Map
	return func(name string) bool {
		answer, known := answers.Load(name)
		if !known {
			answer = compiled().MatchString(name)
			answers.Store(name, answer)
		}
		return answer.(bool)
	}
}
