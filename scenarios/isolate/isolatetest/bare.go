package isolatetest

import (
	"os/exec"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// BareStart is the benchmark that a guest's start is held against: /bin/true in a role's namespaces.
func BareStart(b *testing.B) {
	Require(b)
	role, err := isolate.Command("", nil)
	for err == nil && b.Loop() {
		cmd := exec.Command("/bin/true")
		cmd.SysProcAttr = role.SysProcAttr
		err = cmd.Run()
	}
	if err != nil {
		b.Fatal(err)
	}
}
