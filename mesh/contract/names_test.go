package contract_test

import (
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"--disk-mib": "disk mib", "disk_mib": "disk mib", "diskMib": "disk mib", "DISK_MIB": "disk mib",
		"HTTPServer": "http server", "boxIDs": "box ids", "--": "",
	} {
		if got := strings.Join(contract.Words(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestClosest(t *testing.T) {
	for name, want := range map[string]string{"--egres": "--egress", "--egress-all": "--egress", "--names": "--name", "-x": "", "--size": ""} {
		if got := contract.Closest(name, []string{"--egress", "--name", "-n"}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
