package main

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// The parts of SARIF 2.1.0 that a report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     report.Severity `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI  string `json:"uri"`
				Base string `json:"uriBaseId"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// In a SARIF message, brackets make links.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// writeSARIF lists the findings. Each path is relative to its repo, which uriBaseId names.
func writeSARIF(w io.Writer, r *report.Report) error {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: len(r.Gaps) == 0}}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "meshcheck", []sarifRule{}
	for _, gap := range slices.Concat(r.Gaps, withheldNote(r)) {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{"warning", sarifText{sarifEscapes.Replace(gap)}})
	}
	for _, finding := range r.Findings {
		if rule := (sarifRule{finding.Rule, sarifText{audit.Named(finding.Rule).Summary}}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		var at sarifLocation
		at.Physical.Artifact.URI, at.Physical.Artifact.Base = (&url.URL{Path: finding.File}).String(), finding.Repo
		at.Physical.Region.StartLine = max(1, finding.Line)
		run.Results = append(run.Results, sarifResult{finding.Rule, finding.Severity, sarifText{sarifEscapes.Replace(finding.Message)}, []sarifLocation{at}})
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
