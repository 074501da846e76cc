package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each step changes the answer through something other than the listed files of the repos that are at fault.
func TestACachedReportFollowsAllItsInputs(t *testing.T) {
	top, _ := openDemo(t)
	e := editor{T: t, top: top}
	write := func(file, text string) {
		e.check(os.MkdirAll(filepath.Dir(filepath.Join(top, file)), 0o700))
		e.check(os.WriteFile(filepath.Join(top, file), []byte(text), 0o600))
	}
	replace := func(file, old, with string) {
		text, err := os.ReadFile(filepath.Join(top, file))
		e.check(err)
		write(file, strings.Replace(string(text), old, with, 1))
	}
	var options []string
	answers := func(more ...string) (all string) {
		for _, check := range [][]string{{"audit"}, {"audit", "plugins", "--unverified"}, {"--flag", "--egress"}, {"--flag", "--egress", "--format", "text"}, {"--field", "egress"}} {
			all += outputOf(t, append(append(check, options...), more...)...)
		}
		return all
	}
	const surface = `{"version": 1, "program": "kiln", "commands": [{"path": "sandbox edit", "flags": [{"name": "--egress"}]}]}`
	last := answers()
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a new baseline", func() { outputOf(t, "audit", "--write-baseline") }},
		{"an edited baseline", func() { write("meshcheck-baseline.json", `{"version": 1}`) }},
		{"a waiver", func() {
			replace("meshcheck.yaml", "repos:", "waivers: [{repo: docs, subject: --egress, reason: Later.}]\nrepos:")
		}},
		{"another folder", func() { t.Chdir(filepath.Join(top, "docs")) }},
		{"a repo that appears", func() { write("runners/run.sh", "kiln sandbox edit --egress x\n") }},
		{"a commit", func() { e.git("docs", "commit", "--allow-empty", "--message", "step") }},
		{"a declaration in another repo", func() { replace("cli/sandbox.go", `"egress"`, `"allow"`) }},
		{"a pin", func() {
			e.git("cli", "tag", "v1")
			replace("meshcheck.yaml", "role: plugin,", "role: plugin, pins: {cli: v1},")
			replace("cli/sandbox.go", `"edit`, `"alter`)
		}},
		{"a moved tag", func() { e.git("cli", "tag", "--force", "v1", strings.TrimSpace(e.git("cli", "stash", "create"))) }},
		{"an import from outside the root", func() {
			replace("meshcheck.yaml", "role: plugin,", "role: plugin, root: agent,")
			write("plugins/lib/names.ts", `export const flag = "--one";`)
			write("plugins/agent/more.ts", `import { execFileSync } from "node:child_process"; import { flag } from "../lib/names"; execFileSync("kiln", ["sandbox", "create", flag]);`)
		}},
		{"an edit outside the root", func() { replace("plugins/lib/names.ts", "--one", "--two") }},
		{"a surface file", func() {
			write("cli.json", surface)
			replace("meshcheck.yaml", "role: cli,", "role: cli, contract: cli.json,")
		}},
		{"an edited surface file", func() { replace("cli.json", "edit", "fork") }},
		{"an ignored surface file", func() {
			write("cli/.gitignore", "built.json\n.meshcheck-private.yaml\n")
			write("cli/built.json", surface)
			replace("meshcheck.yaml", "cli.json", "cli/built.json")
		}},
		{"an edit of that", func() { replace("cli/built.json", "edit", "create") }},
		{"an ignored private file", func() { write("cli/.meshcheck-private.yaml", "internal: [--egress]") }},
		{"the audience", func() { options = []string{"--audience", "public"} }},
	} {
		step.do()
		want := answers("--no-cache")
		if want == last {
			t.Errorf("%s changes no answer, so it tests nothing", step.name)
		}
		for range 2 {
			if last = answers(); last != want {
				t.Fatalf("after %s:\n%s\nwith no cache:\n%s", step.name, last, want)
			}
		}
	}
}
