package agent

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsLetTheAgentStartEarly(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, late := range []string{"net", "net/netip", "regexp", "text/template"} {
		if slices.Contains(strings.Fields(string(listed)), late) {
			t.Errorf("the agent depends on %s: see the package's comment", late)
		}
	}
}
