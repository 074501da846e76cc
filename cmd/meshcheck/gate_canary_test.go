package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestGateCanaries gives the gate the mesh of TestCanaries, and reads all that it writes.
func TestGateCanaries(t *testing.T) {
	dir := canaryMesh(t)
	t.Chdir(filepath.Join(dir, "sdk"))
	commit := exec.CommandContext(t.Context(), "sh", "-ec", "git add -A; git -c user.name=test -c user.email=test@example.com commit -qm canaryterm; git rev-parse main HEAD")
	ids, err := commit.Output()
	if err != nil {
		t.Fatal(err)
	}
	base, head, _ := strings.Cut(strings.TrimSpace(string(ids)), "\n")
	for name, payload := range map[string]string{
		"pull_request": `{"pull_request": {"title": "canaryterm", "base": {"sha": %q}, "head": {"sha": %q, "ref": "use-canaryctl"}}}`,
		"merge_group":  `{"merge_group": {"base_sha": %q, "head_sha": %q}}`,
		"push":         `{"before": %q, "after": %q, "ref": "refs/heads/use-canaryctl"}`,
	} {
		event, job := filepath.Join(dir, "event.json"), t.TempDir()
		if err := os.WriteFile(event, fmt.Appendf(nil, payload, base, head), 0o600); err != nil {
			t.Fatal(err)
		}
		for variable, value := range map[string]string{
			"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": event, "GITHUB_REPOSITORY": "acme/sdk", "GITHUB_API_URL": "", "GITHUB_SERVER_URL": "",
			"RUNNER_TEMP": job, "GITHUB_STEP_SUMMARY": job + "/summary.md", "GITHUB_OUTPUT": job + "/output",
		} {
			t.Setenv(variable, value)
		}
		var out bytes.Buffer
		run(t.Context(), []string{"gate", "--audience", "private", "--sarif", job + "/gate.sarif"}, &out, &out)
		files, _ := filepath.Glob(job + "/*")
		for _, file := range files {
			text, _ := os.ReadFile(file)
			out.Write(bytes.ReplaceAll(text, []byte(job), nil))
		}
		all := out.String()
		if len(files) != 4 || !strings.Contains(all, "result=fail") || strings.Contains(strings.ToLower(all), canary) || strings.Contains(all, canarySecret[4:]) {
			t.Errorf("on %s, the gate wrote %d files:\n%s", name, len(files), all)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "cache", "public")); err == nil {
		t.Error("the gate wrote to the public cache")
	}
}
