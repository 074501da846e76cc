package main

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
)

//go:embed report.html
var htmlPage string

// writeHTML prints one page that needs no other file.
func writeHTML(w io.Writer, r *report.Report, outcome report.Outcome) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"describe": func(s report.Surface) string { return describe(r, &s) },
		"note":     func(s report.Surface, e report.Evidence) string { return evidenceNote(&s, e) },
		"standing": func(p propose.Proposal) string { return standing(&p) },
		"duration": duration, "detail": failureDetail, "byReason": byReason,
		"behaviours": behavioursOf, "cell": cellOf, "howRun": howRun, "notReached": notReached,
		"versionCells": versionCells, "breakLines": breakLines,
		"place": func(file string, line int) string { return oneLine(fact.Place{File: file, Line: line}.String()) },
	}).Parse(htmlPage)
	if err != nil {
		return err
	}
	summary, notes := verdict(r)
	return page.Execute(w, struct {
		Report                   *report.Report
		Label, Summary, Coverage string
		Causes                   []*cause
		Notes                    []string
	}{r, outcomeLabels[outcome], summary, coverageLine(r), causes(r.Findings), notes})
}
