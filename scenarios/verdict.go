package scenarios

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

// inspectionTime bounds a look at the sandboxes once the script has ended.
const inspectionTime = 10 * time.Second

const leftBehind = "left behind: sandbox "

// whyNoGuests makes a script that does not declare a guest behave alike on every machine.
func (w *worker) whyNoGuests() error {
	if w.needs(needGuest) {
		return nil
	}
	return errors.New("this scenario has no guest; add guest to its `# needs:` line")
}

// conclude fails a scenario for what its script cannot see, and gives a failure its evidence.
func (w *worker) conclude(result report.Scenario, state func() []string) report.Scenario {
	var reasons []string
	invocations, err := cli.ReadRecord(w.path("record"))
	if err != nil {
		reasons = append(reasons, "the record of the CLI's calls cannot be read: "+err.Error())
	}
	for _, call := range invocations {
		if fault := call.Fault(); fault != "" {
			reasons = append(reasons, fault)
		}
	}
	// Whatever came of a call that the fake could not act on says nothing about the caller.
	if gap := w.notFaked(invocations); gap != "" && reasons == nil {
		return skipped(gap)
	}
	// A script that ends early has had no chance to clean up, or to meet its faults.
	if result.Result == report.Fail {
		reasons = append(reasons, result.Reason)
	} else {
		reasons = append(reasons, w.leftBehind()...)
	}
	if result.Result == report.Pass {
		reasons = append(reasons, w.unusedFaults()...)
	}
	if len(reasons) == 0 {
		return report.Scenario{Result: result.Result, Reason: result.Reason}
	}
	result.Result, result.Reason = report.Fail, strings.Join(report.Distinct(reasons), "; ")
	for _, call := range invocations {
		result.Calls = append(result.Calls, call.String())
	}
	result.Calls, result.Sandboxes = append(result.Calls, w.requests()...), state()
	return result
}

func (w *worker) notFaked(invocations []cli.Call) string {
	for _, call := range w.fakeCalls() {
		if call.Status != http.StatusNotImplemented {
			continue
		}
		gap := "the fake does not serve " + cmp.Or(call.Route, call.Path)
		if why := w.whyNoGuests(); why != nil {
			return gap + ", perhaps because " + why.Error()
		}
		return gap + "; use --live"
	}
	for _, call := range invocations {
		if call.NotFaked != "" {
			return "the fake CLI does not act on " + call.NotFaked + "; pass --cli PATH"
		}
	}
	return ""
}

// fakeCalls is empty in a live run, where the runner keeps the record.
func (w *worker) fakeCalls() []api.Call {
	if w.fake == nil {
		return nil
	}
	return slices.DeleteFunc(w.fake.Calls(), func(call api.Call) bool { return call.Agent == api.ObserverAgent })
}

func (w *worker) inspect() ([]client.Sandbox, error) {
	ctx, release := context.WithTimeout(context.Background(), inspectionTime)
	defer release()
	all, err := client.List[client.Sandbox](ctx, w.observer, client.Sandboxes)
	slices.SortStableFunc(all, func(a, b client.Sandbox) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, err
}

func (w *worker) leftBehind() []string {
	all, err := w.inspect()
	if err != nil {
		return []string{"cannot tell whether a sandbox was left behind: " + err.Error()}
	}
	var left []string
	for _, sandbox := range all {
		if !sandbox.Gone() {
			left = append(left, sandbox.Name+" ("+sandbox.Status+")")
		}
	}
	if len(left) == 0 {
		return nil
	}
	return []string{leftBehind + strings.Join(left, ", ")}
}

func (w *worker) unusedFaults() (reasons []string) {
	if w.fake == nil {
		return nil
	}
	for _, fault := range w.fake.Unfired() {
		reasons = append(reasons, "no request met the fault on "+fault.Route)
	}
	return reasons
}

func (w *worker) describeSandboxes() []string {
	all, err := w.inspect()
	if err != nil {
		return []string{err.Error()}
	}
	if len(all) == 0 {
		return []string{"none"}
	}
	var lines []string
	for _, sandbox := range all {
		line := sandbox.ID + " " + sandbox.Name + " " + sandbox.Status
		for _, key := range []string{"shape", "rootfs", "ingress_enabled", "egress", "envs", "auto_pause_after_seconds", "forked_from"} {
			if value := field(sandbox, key); value != "" && value != "0" && value != "false" {
				line += " " + key + "=" + value
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func (w *worker) requests() (lines []string) {
	for _, call := range w.fakeCalls() {
		lines = append(lines, strings.TrimSpace(describeRequest(call.Method, call.Path, call.Status)+" "+withoutValues(call.Body)))
	}
	return slices.Compact(lines)
}

// withoutValues hides the parts of a request's body that are meant to carry secrets. A body that was cut short is left out.
func withoutValues(body string) string {
	var fields map[string]any
	if json.Unmarshal([]byte(body), &fields) != nil || fields == nil {
		return ""
	}
	for _, key := range []string{"env", "envs", "credentials", "stdin", "data_base64"} {
		if values, isObject := fields[key].(map[string]any); isObject {
			for name := range values {
				values[name] = "***"
			}
		} else if fields[key] != nil {
			fields[key] = "***"
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // it came from JSON
	return text.String()
}

func describeRequest(method, path string, status int) string {
	if status == 0 {
		return fmt.Sprintf("%s %s → no reply", method, path)
	}
	return fmt.Sprintf("%s %s → %d", method, path, status)
}
