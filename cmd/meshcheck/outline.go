package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// What the formats for people say, whatever they look like.

// maxEvidence is how many places of a cell are shown.
const maxEvidence = 25

var outcomeLabels = map[report.Outcome]string{report.Passed: "OK", report.Failed: "FAIL", report.Incomplete: "INCOMPLETE"}

// verdict sums up a report, and returns the notes that it has not used.
func verdict(r *report.Report) (summary string, notes []string) {
	parts := append(scenarioCounts(r), planCounts(r)...)
	for _, severity := range []report.Severity{report.Error, report.Warning} {
		if count := r.Count(severity); count > 0 {
			parts = append(parts, report.Plural(count, string(severity)))
		}
	}
	if missing := report.Distinct(r.Repos(matrix.Missing)); len(missing) > 0 {
		parts = append(parts, "to update: "+strings.Join(missing, ", "))
	}
	for _, surface := range r.Surfaces {
		if surface.NotFound {
			parts = append(parts, surface.Name+" not found")
		}
	}
	if unknown := report.Distinct(r.Repos(matrix.Unknown)); len(unknown) > 0 {
		parts = append(parts, "not checked: "+strings.Join(unknown, ", "))
	}
	notes = slices.Concat(r.Notes, withheldNote(r))
	switch {
	case len(parts) > 0:
	case len(r.Gaps) > 0:
		parts = []string{"something could not be checked"}
	case len(r.Surfaces) == 0 && len(r.Coverage) > 0 && r.Withheld.Surfaces == 0:
		parts = []string{"no findings"}
		if r.Baselined > 0 {
			parts = []string{"no new findings"}
		}
	case len(r.Surfaces) == 0 && len(notes) > 0:
		return notes[len(notes)-1], notes[:len(notes)-1]
	default:
		parts = []string{"every repo is in step"}
	}
	if present := report.Distinct(r.Repos(matrix.Present)); len(r.Surfaces) == 1 && len(present) > 0 {
		parts = append([]string{"already present: " + strings.Join(present, ", ")}, parts...)
	} else if len(r.Surfaces) > 1 {
		parts = append([]string{report.Plural(len(r.Surfaces), "surface")}, parts...)
	}
	return strings.Join(parts, "; "), notes
}

func withheldNote(r *report.Report) []string {
	if r.Withheld.Surfaces+r.Withheld.Errors == 0 {
		return nil
	}
	return []string{"some results concern private repos alone, and are shown with --audience private"}
}

// describe says what kind of surface it is, and what happened to it.
func describe(r *report.Report, s *report.Surface) string {
	text := string(s.Kind)
	if len(s.Commands) > 0 {
		text += " on " + audit.List(s.Commands)
	}
	if len(s.In) > 0 {
		text += " in " + audit.List(s.In)
	}
	switch {
	case s.Change == change.Queried:
	case s.Previous != "":
		text += ", renamed from " + s.Previous + " in " + s.Origin
	default:
		text += ", " + string(s.Change) + " in " + s.Origin
	}
	if s.Detail != "" {
		text += ": " + s.Detail
	}
	if present := s.Repos(matrix.Present); len(r.Surfaces) > 1 && len(present) > 0 {
		text += "; already present: " + strings.Join(present, ", ")
	}
	return text
}

// cause is the findings that share a rule and a message.
type cause struct {
	report.Finding
	Places []report.Finding
}

// causes groups findings, the gravest first.
func causes(findings []report.Finding) []*cause {
	var all []*cause
	index := map[report.Finding]*cause{}
	for _, finding := range findings {
		key := report.Finding{Rule: finding.Rule, Severity: finding.Severity, Message: finding.Message}
		if index[key] == nil {
			index[key] = &cause{Finding: key}
			all = append(all, index[key])
		}
		index[key].Places = append(index[key].Places, finding)
	}
	slices.SortStableFunc(all, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(audit.Named(a.Rule).Consequence, audit.Named(b.Rule).Consequence))
	})
	return all
}

// shownEvidence returns a cell's places that are no finding, and says what it leaves out.
func shownEvidence(cell *report.Cell) (shown []report.Evidence, rest string) {
	mentions := 0
	for _, e := range cell.Evidence {
		if e.As == fact.Mentioned && !e.Retired {
			mentions++
		} else if !e.Wrong {
			shown = append(shown, e)
		}
	}
	var parts []string
	if more := len(shown) - maxEvidence; more > 0 {
		shown, parts = shown[:maxEvidence], append(parts, fmt.Sprintf("%d more", more))
	}
	if mentions > 0 {
		parts = append(parts, report.Plural(mentions, "mere mention"))
	}
	if len(parts) > 0 {
		rest = strings.Join(parts, " and ") + ", listed by --format json"
	}
	return shown, rest
}

func evidenceNote(s *report.Surface, e report.Evidence) string {
	note := string(e.As)
	switch {
	case e.Retired:
		note = "mentions " + cmp.Or(s.Previous, s.Name)
	case e.Counterpart != "":
		note += " as " + e.Counterpart
	case e.Command != "" && e.Command != s.Name:
		note += " on " + e.Command
	}
	if e.Unverified {
		note += ", unverified"
	}
	return note
}

func coverageLine(r *report.Report) string {
	var total report.Coverage
	for _, repo := range r.Coverage {
		total.Files, total.Checked, total.Unverified = total.Files+repo.Files, total.Checked+repo.Checked, total.Unverified+repo.Unverified
		total.Skipped += repo.Skipped
	}
	if len(r.Coverage) == 0 {
		return ""
	}
	line := fmt.Sprintf("%s checked in %s, %d unverified", report.Plural(total.Checked, "use"), report.Plural(total.Files, "file"), total.Unverified)
	if r.OfLeaks {
		line = fmt.Sprintf("%s scanned, %d of them only in part", report.Plural(total.Files, "file"), total.Unverified)
		line = strings.TrimSuffix(line, ", 0 of them only in part")
	}
	if total.Skipped > 0 {
		line += ", " + report.Plural(total.Skipped, "file") + " skipped"
	}
	if (total.Unverified > 0 || (total.Skipped > 0 && !r.OfLeaks)) && len(r.Unverified) == 0 {
		line += " (--unverified lists them)"
	}
	return line
}

func commitOf(cell *report.Cell) string { return strings.TrimSpace(cell.Commit + " " + cell.Date) }
