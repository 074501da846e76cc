package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const (
	bold = "1"
	dim  = "2"

	hanging = "    "
)

var (
	outcomeColors  = map[report.Outcome]string{report.Passed: "1;32", report.Failed: "1;31", report.Incomplete: "1;33"}
	severityColors = map[report.Severity]string{report.Error: "1;31", report.Warning: "1;33"}
)

type textWriter struct {
	bytes.Buffer
	matrix.Style
	report *report.Report
}

// writeText prints the verdict, then each table, then the places.
func writeText(w io.Writer, r *report.Report, outcome report.Outcome, style matrix.Style) error {
	t := &textWriter{Style: style, report: r}
	summary, notes := verdict(r)
	t.sentence(t.SGR(outcomeColors[outcome], outcomeLabels[outcome]) + "  " + oneLine(summary))
	t.release()
	for i := range r.Surfaces {
		if err := t.table(&r.Surfaces[i]); err != nil {
			return err
		}
	}
	t.plan()
	for _, cause := range causes(r.Findings) {
		fmt.Fprintln(t)
		t.sentence(t.SGR(severityColors[cause.Severity], string(cause.Severity)+":") + " " + oneLine(cause.Message) + " " + t.SGR(dim, "["+cause.Rule+"]"))
		var links []string // two rows may hold one file
		for _, at := range cause.Places {
			links = append(links, t.link(at.Repo, at.File, at.Line))
		}
		for _, link := range report.Distinct(links) {
			fmt.Fprintf(t, "  %s\n", link)
		}
	}
	for i := range r.Surfaces {
		t.evidence(&r.Surfaces[i])
	}
	t.scenarios()
	t.section("Unverified", func(columns io.Writer) {
		for _, use := range r.Unverified {
			fmt.Fprintf(columns, "  %s\t%s\t%s\n", t.link(use.Repo, use.File, use.Line), oneLine(use.Subject), oneLine(use.Reason))
		}
	})
	t.list("Not checked", r.Gaps)
	t.list("Notes", notes)
	if line := coverageLine(r); line != "" {
		fmt.Fprintf(t, "\n%s\n", t.SGR(dim, line))
	}
	t.digest()
	_, err := t.WriteTo(w)
	return err
}

func (t *textWriter) sentence(text string) { fmt.Fprintln(t, t.Fold(text, hanging)) }

func (t *textWriter) link(repo, file string, line int) string {
	if strings.HasPrefix(file, "(") { // a commit message or a branch
		return oneLine(repo + " " + fact.Place{File: file, Line: line}.String())
	}
	return oneLine(t.report.Folders[repo] + fact.Place{File: file, Line: line}.String())
}

func (t *textWriter) table(s *report.Surface) error {
	if s.NotFound {
		return nil
	}
	fmt.Fprintln(t)
	t.sentence(t.SGR(bold, oneLine(s.Name)) + "  " + oneLine(describe(t.report, s)))
	var rows []matrix.Row
	for _, cell := range s.Cells {
		rows = append(rows, matrix.Row{Repo: oneLine(cell.Repo), Status: cell.Status, Reason: oneLine(cmp.Or(cell.Reason, "private")), Commit: commitOf(&cell)})
	}
	return matrix.WriteTable(t, rows, t.Style)
}

func (t *textWriter) evidence(s *report.Surface) {
	for _, cell := range s.Cells {
		t.section(s.Name+" in "+cell.Repo, func(columns io.Writer) {
			shown, rest := shownEvidence(&cell)
			for _, e := range shown {
				repo := cell.Repo
				if e.Outside {
					repo = ""
				}
				fmt.Fprintf(columns, "  %s\t%s\n", t.link(repo, e.File, e.Line), oneLine(evidenceNote(s, e)))
			}
			if rest != "" {
				fmt.Fprintf(columns, "  %s\n", t.SGR(dim, rest))
			}
		})
	}
}

func (t *textWriter) list(title string, lines []string) {
	t.section(title, func(columns io.Writer) {
		for _, line := range lines {
			fmt.Fprintln(columns, t.Fold("  "+oneLine(line), hanging))
		}
	})
}

// section prints a title over aligned columns, unless fill writes none.
func (t *textWriter) section(title string, fill func(columns io.Writer)) {
	var body bytes.Buffer
	columns := tabwriter.NewWriter(&body, 0, 0, 2, ' ', 0)
	fill(columns)
	if columns.Flush() == nil && body.Len() > 0 {
		fmt.Fprintf(t, "\n%s\n%s", t.SGR(bold, oneLine(title)), &body)
	}
}
