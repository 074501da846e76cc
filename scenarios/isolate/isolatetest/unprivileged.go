package isolatetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// RerunUnprivileged runs the package's tests again as the user nobody, if they are being run by root.
func RerunUnprivileged(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("the tests already run without privilege")
	}
	Require(t)
	// The test binary and t.TempDir lie in folders that only root may enter.
	folder, err := os.MkdirTemp("", "unprivileged")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	const nobody = 65534
	if err := os.Chown(folder, nobody, nobody); err != nil {
		t.Skip("there is no other user:", err)
	}
	binary, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(filepath.Join(folder, "tests"), "-test.short", "-test.timeout=5m")
	if err := os.WriteFile(cmd.Path, binary, 0o755); err != nil {
		t.Fatal(err)
	}
	cmd.Dir = folder
	cmd.Env = []string{"PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
