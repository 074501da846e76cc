package isolate

import (
	"errors"
	"strings"
	"testing"
)

func TestDiagnosisNamesTheRemedy(t *testing.T) {
	const appArmor = "kernel/apparmor_restrict_unprivileged_userns"
	for _, c := range []struct {
		setting, value string
		root           bool
		want           string
	}{
		{appArmor, "1", false, "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"},
		{appArmor, "1", true, "(refused); use Linux 5.12"},
		{appArmor, "0", false, "(refused); use Linux 5.12"},
		{"kernel/unprivileged_userns_clone", "0", false, "kernel.unprivileged_userns_clone=1"},
		{"user/max_user_namespaces", "0", true, "user.max_user_namespaces=15000"},
		{"user/max_net_namespaces", "0", false, "user.max_net_namespaces=15000"},
	} {
		err := diagnose("refused", c.root, func(name string) string { return map[string]string{c.setting: c.value}[name] })
		if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestSimulationStopsProbeAndCommand(t *testing.T) {
	for simulated, want := range map[string]string{"macos": "on Linux", "apparmor": "apparmor_restrict", "limit": "max_user_namespaces"} {
		t.Setenv(SimulateVariable, simulated)
		_, refusal := Command(probeRole, nil)
		for _, err := range []error{Probe(), refusal} {
			var unavailable *UnavailableError
			if !errors.As(err, &unavailable) || !strings.Contains(unavailable.Remedy, want) {
				t.Errorf("%s: %v", simulated, err)
			}
		}
	}
}
