package leakguard_test

import (
	"testing"

	"github.com/meshcheck/meshcheck/leakguard"
)

func TestReword(t *testing.T) {
	g := leakguard.New(leakguard.Policy{Wording: map[string]string{"VM": "sandbox", "box": "instance", "jail": ""}})
	for text, want := range map[string]string{
		"VMs share a VM's disk. VM size counts.": "Sandboxes share a sandbox's disk. Sandbox size counts.",
		"A box, not a JVM or a jail.":            "An instance, not a JVM or a jail.",
		"Set `vm` or --vm for the vm":            "Set `vm` or --vm for the sandbox",
	} {
		if got := g.Reword(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
