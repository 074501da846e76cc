package scenarios

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

// misuse is how the CLI refuses a call's form, whatever its values. The real one keeps no record, so nothing else shows it there.
var misuse = lazy.Regexp(`flag provided but not defined: \S+|No help topic for \S+|pass --yes|use --force`)

// trial is what came of calling one tool.
type trial struct {
	tool string
	// record is a file of its own, so that a call made in the background is not put down to the next tool.
	record          string
	faults, misused []string
}

// everyTool calls each tool of a driver's session, and names all that fail. It judges none of those that the script lists.
func (s step) everyTool() error {
	driver, excused := s.args[0], s.args[1:]
	if err := s.ts.Exec(driver, "tools"); err != nil {
		return fmt.Errorf("%s tools: %w", driver, err)
	}
	tools, err := parseTools(s.ts.ReadFile("stdout"))
	if err != nil {
		return err
	}
	own, err := s.allSandboxes()
	if err != nil {
		return err
	}
	defer s.ts.Setenv(cli.RecordVar, s.path("record"))
	trials := make([]trial, len(tools))
	for i, tool := range tools {
		trials[i] = trial{tool: tool.Name, record: s.path("record-" + strconv.Itoa(i))}
		values, err := s.sampleWorld(tool, own)
		if err != nil {
			return fmt.Errorf("preparing for %s: %w", tool.Name, err)
		}
		s.ts.Setenv(cli.RecordVar, trials[i].record)
		for values.choice = range tool.Parameters.choices() {
			required := values
			required.onlyRequired = true
			// A made-up option may be refused before the tool has done anything.
			if all, few := values.arguments(tool.Parameters), required.arguments(tool.Parameters); s.try(driver, &trials[i], all) && len(few) < len(all) {
				s.try(driver, &trials[i], few)
			}
		}
	}
	var failures []string
	for _, t := range trials {
		if faults := s.faultsOf(t); len(faults) > 0 && !slices.Contains(excused, t.tool) {
			failures = append(failures, t.tool+": "+strings.Join(faults, ", and "))
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return s.destroyAllBut(nil)
}

// try reports whether the tool refused.
func (s step) try(driver string, t *trial, arguments []string) (refused bool) {
	arguments = slices.Concat([]string{"call", t.tool}, arguments)
	s.ts.Logf("%s %s", driver, strings.Join(arguments, " "))
	before := len(s.fakeCalls())
	err := s.ts.Exec(driver, arguments...)
	said := strings.TrimSpace(s.ts.ReadFile("stderr"))
	exit, exited := errors.AsType[*exec.ExitError](err)
	if refused = exited && exit.ExitCode() == 1; err != nil && !refused {
		t.faults = append(t.faults, strings.TrimPrefix(said, t.tool+" "))
	}
	if words := misuse().FindString(said + s.ts.ReadFile("stdout")); words != "" {
		t.misused = append(t.misused, "the CLI says `"+words+"`")
	}
	for _, call := range s.fakeCalls()[before:] {
		if path, _, _ := strings.Cut(call.Path, "?"); call.Route == "" && (call.Status == http.StatusNotFound || call.Status == http.StatusMethodNotAllowed) {
			t.faults = append(t.faults, "there is no route "+call.Method+" "+anySandboxID().ReplaceAllString(path, "{id}"))
		}
	}
	return refused
}

var anySandboxID = lazy.Regexp(`\bsb-\w+`)

// faultsOf reads a trial's record. One that would neither fail nor skip the scenario joins the scenario's own, to count as reached.
func (s step) faultsOf(t trial) (faults []string) {
	calls, err := cli.ReadRecord(t.record)
	s.ts.Check(err)
	for _, call := range calls {
		if fault := call.Fault(); fault != "" {
			faults = append(faults, fault)
		}
	}
	if faults != nil {
		return report.Distinct(append(faults, t.faults...))
	}
	if len(calls) > 0 && !slices.ContainsFunc(calls, func(call cli.Call) bool { return call.NotFaked != "" }) {
		record, err := os.OpenFile(s.path("record"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		s.ts.Check(err)
		_, err = record.WriteString(s.ts.ReadFile(t.record))
		s.ts.Check(errors.Join(err, record.Close()))
	}
	return report.Distinct(append(t.misused, t.faults...))
}

// sampleWorld undoes what earlier tools did, and returns values that name what is then there.
func (s step) sampleWorld(tool agentTool, own []client.Sandbox) (sampler, error) {
	if err := s.destroyAllBut(own); err != nil {
		return sampler{}, err
	}
	// These are refused if all is as it should be.
	for _, sandbox := range own {
		if s.observer.Do(s.ctx, http.MethodPost, client.SandboxPath(sandbox.ID, "resume"), nil, nil) == nil {
			_, _ = s.observer.Await(s.ctx, sandbox.ID, "running")
		}
	}
	const endpoint = "https://bucket.test"
	_ = s.observer.Do(s.ctx, http.MethodPost, client.Networks, map[string]any{"name": s.name}, nil)
	_ = s.observer.Do(s.ctx, http.MethodPost, client.Disks, map[string]any{
		"name": s.name, "kind": "s3", "config": client.DiskConfig{Bucket: "data", Endpoint: endpoint}, "credentials": map[string]string{"access_key": "a", "secret_key": "b"},
	}, nil)

	shape, rootfs, folder := s.ts.Getenv("SHAPE"), s.ts.Getenv("ROOTFS"), s.ts.MkAbs("sample")
	values := sampler{other: s.name, strings: [][2]string{
		{"shape", shape}, {"rootfs", rootfs}, {"image", rootfs}, {"command", "true"}, {"endpoint", endpoint}, {"url", endpoint}, {"rule", "a.test"},
		{"local", folder}, {"source", folder}, {"dir", "/root/sample"}, {"path", "/root/sample"}, {"network", s.name},
	}}
	if slices.Contains(contract.Words(tool.Name), "create") {
		values.other += "-new"
	}
	for key := range tool.Parameters.Properties {
		if words := contract.Words(key); slices.Contains(words, "sandbox") || key == "id" {
			spare, err := client.Call[client.Sandbox](s.ctx, s.observer, http.MethodPost, client.Sandboxes, map[string]any{"shape": shape, "rootfs": rootfs, "ingress_enabled": true})
			values.strings = slices.Insert(values.strings, 0, [2]string{"sandbox", spare.ID}, [2]string{"id", spare.ID})
			return values, errors.Join(err, os.MkdirAll(folder, 0o700))
		}
	}
	return values, os.MkdirAll(folder, 0o700)
}

func (s step) destroyAllBut(kept []client.Sandbox) error {
	all, err := s.allSandboxes()
	for _, sandbox := range all {
		if !sandbox.Gone() && !slices.ContainsFunc(kept, func(other client.Sandbox) bool { return other.ID == sandbox.ID }) {
			// One that a tool has left pausing or forking is refused at first.
			err = errors.Join(err, s.eventually(func() error { return s.observer.Do(s.ctx, http.MethodDelete, client.SandboxPath(sandbox.ID), nil, nil) }))
		}
	}
	return err
}
