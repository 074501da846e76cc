package isolate

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
)

// SimulateVariable names an environment variable that makes isolation fail as it does on another
// machine: "macos", "apparmor" or "limit". It is for tests.
const SimulateVariable = "MESHCHECK_SIMULATE_NO_NAMESPACES"

const probeRole = "probe"

// UnavailableError says why this machine cannot isolate a process, and what its user can do.
type UnavailableError struct {
	Reason string
	Remedy string
}

func (e *UnavailableError) Error() string { return e.Reason + "; " + e.Remedy }

var (
	errNotLinux = &UnavailableError{"this system has no Linux namespaces", "run meshcheck on Linux, in a virtual machine or in CI"}
	errAppArmor = &UnavailableError{"AppArmor restricts unprivileged user namespaces", sysctlRemedy("kernel.apparmor_restrict_unprivileged_userns=0")}
	errDisabled = &UnavailableError{"unprivileged user namespaces are turned off", sysctlRemedy("kernel.unprivileged_userns_clone=1")}
)

func sysctlRemedy(setting string) string { return "run `sudo sysctl -w " + setting + "`" }

func limitError(kind string) error {
	return &UnavailableError{"the limit on " + kind + " namespaces is zero", sysctlRemedy("user.max_" + kind + "_namespaces=15000")}
}

// Probe returns nil if roles can be isolated here, and otherwise an [*UnavailableError].
// It tries once, for real, and remembers the answer.
func Probe() error {
	if err := ruledOut(); err != nil {
		return err
	}
	return tryOnce()
}

func ruledOut() error {
	switch simulated := os.Getenv(SimulateVariable); {
	case simulated == "apparmor":
		return errAppArmor
	case simulated == "limit":
		return limitError("user")
	case simulated != "" || runtime.GOOS != "linux":
		return errNotLinux
	}
	return nil
}

var tryOnce = sync.OnceValue(func() error {
	cmd, err := Command(probeRole, nil)
	if err != nil {
		return err
	}
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	failure := strings.TrimSpace(string(output))
	if failure == "" {
		failure = err.Error()
	}
	return diagnose(failure, os.Geteuid() == 0, readSetting)
})

func readSetting(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + name)
	return strings.TrimSpace(string(value))
}

// diagnose finds the kernel setting behind a failed attempt.
func diagnose(failure string, root bool, setting func(name string) string) error {
	for _, kind := range []string{"user", "mnt", "pid", "net", "uts", "ipc", "cgroup"} {
		if setting("user/max_"+kind+"_namespaces") == "0" {
			return limitError(kind)
		}
	}
	switch {
	case !root && setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return errAppArmor
	case !root && setting("kernel/unprivileged_userns_clone") == "0":
		return errDisabled
	}
	return &UnavailableError{
		fmt.Sprintf("namespaces cannot be set up (%s)", failure),
		"use Linux 5.12 or later, outside a container or in one that allows nested namespaces",
	}
}
