package scenarios

import (
	"errors"
	"slices"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

func TestOnlyReadersRunWithoutNamespaces(t *testing.T) {
	// Each of these reads a plugin's files, and runs none of its code.
	readers := []string{"driver-copies", "install-documented", "manifest", "recipe", "session-start-declared", "slash-prefix"}
	workshop := Workshop{Scratch: t.TempDir(), Cache: t.TempDir()}
	for _, host := range hosts.All() {
		in, _ := withDefaults(config.Integration{Name: host.Name})
		scripts, err := workshop.Scripts(Integration{Integration: in, Label: host.Name}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, live := range []*Live{nil, {}} {
			run := runner{Options: Options{Live: live}, unisolated: errors.New("there are none")}
			for _, script := range scripts {
				h, _ := script.parse()
				runtimes, _ := run.runtimes(&script, h)
				if runs := run.wantOfNamespaces(&script, h) == ""; runs != slices.Contains(readers, script.Name) || (runs && runtimes != nil) {
					t.Errorf("%s: runs is %v, with %d hosts", script.Key(), runs, len(runtimes))
				}
			}
		}
	}
}
