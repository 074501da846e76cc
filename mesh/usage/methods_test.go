package usage

import (
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func TestOtherRelease(t *testing.T) {
	for _, c := range []struct {
		read, required  string
		locked, isOther bool
	}{
		{"1.4.0", "1.4.0", false, false},
		{"1.4.0", "1.3.0", false, true},
		{"1.4.0", "^1.2.0", false, false},
		{"1.4.0", "^1.5.0", false, true},
		{"2.0.0", "^1.2.0", false, true},
		{"0.8.1", "^0.7.0", false, true},
		{"0.8.1", "~0.8.0", false, false},
		{"1.4.0", "1.x", false, false},
		{"1.4.0", "workspace:*", false, false},
		{"1.4.0", "", false, false},
		{"1.4.0", "v0.0.0-20260101000000-abcdefabcdef", true, true},
		{"", "v0.9.6", true, true},
		{"", "v0.9.6", false, false},
		{"0.0.0", "^0.5.0", false, false},
	} {
		got := otherRelease(&contract.Method{Version: c.read}, fact.Requirement{Release: c.required, Locked: c.locked})
		if (got != nil) != c.isOther {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
