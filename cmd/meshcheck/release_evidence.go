package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios"
)

func registerEvidence(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "out", "meshcheck-evidence", "the `DIR` for a release's evidence")
}

// joinRelease makes one report of the checks' own, and gives each check its verdict.
func joinRelease(header report.Release, wholes map[string]*report.Report) *report.Report {
	r := report.New()
	header.Checks = slices.Clone(header.Checks)
	for i, check := range header.Checks {
		whole := *wholes[check.Name]
		header.Checks[i].Result = checkResults[whole.Outcome(header.FailOn == "missing")]
		if header.Checks[i].Summary, whole.Notes = verdict(&whole); header.Checks[i].Summary == noScenario {
			header.Checks[i].Result = "n/a"
		}
		whole.Notes = slices.DeleteFunc(whole.Notes, func(note string) bool { return slices.Contains(withheldNote(&whole), note) })
		if check.Name != report.AuditCheck {
			whole.Coverage = nil // it would count the same uses again, or files
		}
		if check.Name == report.SurfacesCheck { // which says that it is this release that breaks a use
			r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
				return slices.ContainsFunc(whole.Findings, func(other report.Finding) bool {
					other.Message, other.Rule = f.Message, f.Rule
					return other == f
				})
			})
		}
		r.Add(&whole)
	}
	var repos []string
	for _, v := range header.Repos {
		repos = append(repos, v.Repo)
	}
	r.SortFindings(repos)
	r.Release = &header
	return r
}

var checkResults = map[report.Outcome]string{report.Passed: "pass", report.Failed: "fail", report.Incomplete: "incomplete"}

// concludeRelease writes the evidence, and then prints the result.
func (o *options) concludeRelease(cmd *cobra.Command, r *report.Report, folder string) error {
	o.failOn = r.Release.FailOn
	if err := o.writeEvidence(r, folder); err != nil {
		return incomplete{fmt.Errorf("the evidence was not written: %w", err)}
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "meshcheck: the evidence is in", oneLine(folder))
	return o.conclude(cmd, r, nil)
}

func (o *options) writeEvidence(r *report.Report, folder string) error {
	// It may be private, so git is to pass over a folder that is made here.
	if _, err := os.Stat(folder); err != nil {
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o644)); err != nil {
			return err
		}
	}
	steady := *r
	steady.Scenarios = nil
	for _, s := range r.Scenarios {
		steady.Scenarios = append(steady.Scenarios, scenarios.Steady(s))
	}
	for file, format := range map[string]string{"release.json": "json", "release.md": "markdown", "release.html": "html", "release.junit.xml": "junit"} {
		var text bytes.Buffer
		as := options{format: format}
		if err := as.write(&text, &steady, r.Outcome(o.failOn == "missing")); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, file), text.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
