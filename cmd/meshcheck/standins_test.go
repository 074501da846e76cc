package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/conc/pool"
	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

const standIns = "../../testdata/integrations"

// breakage is an edit that makes a stand-in fail one scenario. With no Old it replaces the file, and with no New either it deletes it.
type breakage struct {
	Scenario, File, Old, New, Says string
	// Harmless says that the scenario must still pass.
	Harmless bool
}

func breakages(t *testing.T, host string) (all []breakage) {
	text, err := os.ReadFile(filepath.Join(standIns, host+".breaks.yaml"))
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		err = decoder.Decode(&all)
	}
	if err != nil {
		t.Error(err)
	}
	return all
}

// TestEachScenarioHasABreakage holds every bundled scenario to a variant that it catches.
func TestEachScenarioHasABreakage(t *testing.T) {
	for _, suite := range hosts.Suites() {
		var broken []string
		for _, host := range hosts.All() {
			if slices.Contains(host.Suites, suite) {
				for _, b := range breakages(t, host.Name) {
					if !b.Harmless {
						broken = append(broken, b.Scenario)
					}
				}
			}
		}
		files, _ := filepath.Glob("../../scenarios/hosts/suites/" + suite + "/*.txtar")
		for _, file := range files {
			if name := strings.TrimSuffix(filepath.Base(file), ".txtar"); !slices.Contains(broken, name) {
				t.Errorf("nothing breaks %s/%s", suite, name)
			}
		}
	}
}

// TestStandIns drives each stand-in, and each of its broken variants, as a user would.
func TestStandIns(t *testing.T) {
	isolatetest.Require(t)
	// The race detector would slow each of the thousands of calls to the fake CLI, so this is a build of its own.
	program := filepath.Join(t.TempDir(), "meshcheck")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, host := range hosts.All() {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			t.Run("whole", func(t *testing.T) {
				for _, s := range driveStandIn(t, program, host.Name, nil) {
					if s.Result != report.Pass {
						t.Errorf("%s: %s: %s\n%s", s.Name, s.Result, s.Reason, failureDetail(s))
					}
				}
			})
			variants := pool.New().WithMaxGoroutines(4) // they mostly wait
			for _, b := range breakages(t, host.Name) {
				variants.Go(func() {
					t.Run(b.Scenario, func(t *testing.T) {
						switch s := driveStandIn(t, program, host.Name, &b)[0]; {
						case b.Harmless && s.Result != report.Pass:
							t.Errorf("%s: %s\nwant a pass\n%s", s.Result, s.Reason, failureDetail(s))
						case !b.Harmless && (s.Result != report.Fail || b.Says == "" || !regexp.MustCompile(b.Says).MatchString(s.Reason)):
							t.Errorf("%s: %s\nwant a failure that says %s\n%s", s.Result, s.Reason, b.Says, failureDetail(s))
						}
					})
				})
			}
			variants.Wait()
		})
	}
}

func driveStandIn(t *testing.T, program, host string, b *breakage) []report.Scenario {
	dir := t.TempDir()
	plugin := filepath.Join(dir, "plugins", host)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Mkdir(filepath.Dir(plugin), 0o700))
	check(exec.Command("cp", "-RL", filepath.Join(standIns, host), plugin).Run())
	check(os.WriteFile(filepath.Join(dir, "meshcheck.yaml"), fmt.Appendf(nil, `repos:
  - {name: cli, role: cli, visibility: public, contract: "builtin:createos"}
  - {name: plugins, path: plugins/%s, role: plugin, visibility: public}
`, host), 0o600))
	args := []string{"conform", "--integration", host, "--format", "json"}
	if _, err := os.Stat(filepath.Join(plugin, "bin/createos")); err == nil {
		args = append(args, "--cli", filepath.Join(plugin, "bin/createos"))
	}
	if b != nil {
		check(b.apply(filepath.Join(plugin, b.File)))
		args = append(args, "--run", "/"+regexp.QuoteMeta(b.Scenario)+"$", "--wait", "3s")
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	_ = cmd.Run() // the report says more than the exit code
	var r report.Report
	if err := json.Unmarshal(stdout.Bytes(), &r); err != nil || len(r.Scenarios) == 0 {
		t.Fatalf("no scenario was run:\n%s%s", &stdout, &stderr)
	}
	for _, s := range r.Ended(report.Skip) {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s was skipped: %s", s.Name, s.Reason)
		} else if len(r.Ended(report.Fail)) == 0 {
			t.Skipf("%s: %s", s.Name, s.Reason)
		}
	}
	return r.Scenarios
}

func (b *breakage) apply(file string) error {
	if b.Old == "" && b.New == "" {
		return os.Remove(file)
	}
	text, _ := os.ReadFile(file) // a variant may add a file
	switch {
	case b.Old == "":
		text = []byte(b.New)
	case !bytes.Contains(text, []byte(b.Old)):
		return fmt.Errorf("%s does not hold %q", b.File, b.Old)
	default:
		text = bytes.Replace(text, []byte(b.Old), []byte(b.New), 1)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o700))
}
