package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// The scenarios' part of each format.

var resultColors = map[report.Result]string{report.Pass: "32", report.Fail: "1;31", report.Skip: "1;33"}

// scenarioCounts is the scenarios' share of the verdict.
func scenarioCounts(r *report.Report) []string {
	var counts []string
	for _, kind := range []struct {
		count int
		label string
	}{
		{len(r.Ended(report.Fail)), "failed"}, {len(r.Ended(report.Pass)), "passed"},
		{len(r.Known()), "known to fail"}, {len(r.Ended(report.Skip)), "skipped"}, {len(r.NotSelected), "not selected"},
	} {
		if kind.count > 0 && counts == nil {
			counts = append(counts, report.Plural(kind.count, "scenario")+" "+kind.label)
		} else if kind.count > 0 {
			counts = append(counts, fmt.Sprint(kind.count, " ", kind.label))
		}
	}
	if counts == nil {
		return nil
	}
	return []string{strings.Join(counts, ", ")}
}

// byReason has a line for each reason, with the scenarios that share it.
func byReason(scenarios []report.Scenario) (lines []string) {
	var reasons []string
	ids := map[string][]string{}
	for _, s := range scenarios {
		reasons, ids[s.Reason] = append(reasons, s.Reason), append(ids[s.Reason], s.ID())
	}
	for _, reason := range report.Distinct(reasons) {
		lines = append(lines, strings.Join(ids[reason], ", ")+": "+reason)
	}
	return lines
}

func duration(s report.Scenario) string {
	if s.Seconds == 0 {
		return ""
	}
	return fmt.Sprintf("%.2fs", s.Seconds)
}

// failureDetail is a failure's step, log, calls and sandboxes as plain lines.
func failureDetail(s report.Scenario) string {
	var out strings.Builder
	if s.File != "" {
		fmt.Fprintln(&out, oneLine(strings.TrimSuffix(fact.Place{File: s.File, Line: s.Line}.String()+": "+s.Step, ": ")))
	}
	for _, part := range []struct {
		title string
		lines []string
	}{{"log", s.Log}, {"calls", s.Calls}, {"sandboxes", s.Sandboxes}} {
		if len(part.lines) > 0 {
			fmt.Fprintf(&out, "%s:\n", part.title)
		}
		for _, line := range part.lines {
			fmt.Fprintf(&out, "  %s\n", oneLine(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
	return out.String()
}

func (t *textWriter) scenarios() {
	t.section("Scenarios", func(columns io.Writer) {
		for _, s := range outsideTable(t.report) {
			fmt.Fprintln(columns, strings.TrimSuffix("  "+t.SGR(resultColors[s.Result], cellOf(s))+"  "+oneLine(s.ID())+"\t"+duration(s), "\t"))
		}
	})
	t.integrations()
	for _, s := range t.report.Ended(report.Fail) {
		fmt.Fprintln(t)
		t.sentence(t.SGR(resultColors[report.Fail], "fail:") + " " + t.SGR(bold, oneLine(s.ID())) + ": " + oneLine(s.Reason))
		for line := range strings.Lines(failureDetail(s)) {
			fmt.Fprint(t, "  ", line)
		}
	}
	t.list("Known to fail", byReason(t.report.Known()))
	t.list("Skipped", byReason(t.report.Ended(report.Skip)))
	t.list("Not selected", byReason(t.report.NotSelected))
	t.list("Reached by no scenario", notReached(t.report))
}

func markdownScenarios(out *bytes.Buffer, r *report.Report) {
	if len(outsideTable(r)) > 0 {
		fmt.Fprint(out, "\n### Scenarios\n\n| scenario | result | time |\n|---|---|---|\n")
	}
	for _, s := range outsideTable(r) {
		fmt.Fprintf(out, "| %s | %s | %s |\n", markdownText(s.ID()), cellOf(s), duration(s))
	}
	markdownIntegrations(out, r)
	for _, s := range r.Ended(report.Fail) {
		fmt.Fprintf(out, "\n#### %s failed\n\n%s\n", markdownCode(s.ID()), markdownMessage(s.Reason))
		if detail := failureDetail(s); detail != "" {
			fence := max("```", fenceFor(detail))
			fmt.Fprintf(out, "\n%stext\n%s%[1]s\n", fence, detail)
		}
	}
	markdownList(out, "Known to fail", byReason(r.Known()))
	markdownList(out, "Skipped", byReason(r.Ended(report.Skip)))
	markdownList(out, "Not selected", byReason(r.NotSelected))
	markdownList(out, "Reached by no scenario", notReached(r))
}

// junitScenarios has a suite for each suite of scenarios. Those not selected are no cases.
func junitScenarios(r *report.Report) (suites []*junitSuite) {
	for _, s := range r.Scenarios {
		if len(suites) == 0 || suites[len(suites)-1].Name != s.Suite {
			suites = append(suites, &junitSuite{Name: s.Suite})
		}
		c := junitCase{Class: s.Suite, Name: s.Name, Seconds: s.Seconds}
		switch {
		case s.Known:
			c.Skipped = &junitMessage{"known to fail: " + s.Reason}
		case s.Result == report.Fail:
			c.Failure, c.Output = &junitMessage{s.Reason}, failureDetail(s)
		case s.Result == report.Skip:
			c.Skipped = &junitMessage{s.Reason}
		}
		suites[len(suites)-1].add(c)
	}
	return suites
}
