package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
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

// maxNamed is how many of an integration's scenarios are named for one reason. The table has them all.
const maxNamed = 5

// byReason has a line for each reason, with the scenarios that share it.
func byReason(scenarios []report.Scenario) (lines []string) {
	var reasons []string
	ids, counts := map[string][]string{}, map[[2]string]int{}
	for _, s := range scenarios {
		counts[[2]string{s.Suite, s.Reason}]++
	}
	for _, s := range scenarios {
		id := s.ID()
		if count := counts[[2]string{s.Suite, s.Reason}]; s.Integration != "" && count > maxNamed {
			id = fmt.Sprintf("%d of %s", count, s.Suite)
		}
		reasons, ids[s.Reason] = append(reasons, s.Reason), append(ids[s.Reason], id)
	}
	for _, reason := range report.Distinct(reasons) {
		lines = append(lines, strings.Join(report.Distinct(ids[reason]), ", ")+": "+reason)
	}
	return lines
}

func duration(s report.Scenario) string {
	if s.Seconds == 0 {
		return ""
	}
	return fmt.Sprintf("%.2fs", s.Seconds)
}

// failure is a failed scenario, with the integrations' others that fail alike.
type failure struct {
	report.Scenario
	ids []string
}

// maxLogs is how many failures of integrations a page can hold with their logs, and still be read.
const maxLogs = 3

// failures says each reason once. If it leaves out logs, it also says how to get them.
func failures(r *report.Report) (all []failure, advice string) {
	ofIntegrations := 0
	for _, s := range r.Ended(report.Fail) {
		if i := slices.IndexFunc(all, func(f failure) bool { return f.Integration != "" && f.Reason == s.Reason }); i >= 0 && s.Integration != "" {
			all[i].ids = append(all[i].ids, s.ID())
		} else if all = append(all, failure{s, []string{s.ID()}}); s.Integration != "" {
			ofIntegrations++
		}
	}
	for i := range all {
		if f := &all[i]; f.Integration != "" && ofIntegrations > maxLogs {
			f.File, f.Log, f.Calls, f.Sandboxes = "", nil, nil, nil
			advice = cmp.Or(advice, fmt.Sprintf("For one failure's step, log and calls: --run '%s$'. The json, junit and html formats have them all.", regexp.QuoteMeta(f.ID())))
		}
	}
	return all, advice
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
	failed, advice := failures(t.report)
	for _, f := range failed {
		fmt.Fprintln(t)
		t.sentence(t.SGR(resultColors[report.Fail], "fail:") + " " + t.SGR(bold, oneLine(strings.Join(f.ids, ", "))) + ": " + oneLine(f.Reason))
		for line := range strings.Lines(failureDetail(f.Scenario)) {
			fmt.Fprint(t, "  ", line)
		}
	}
	if advice != "" {
		fmt.Fprintln(t)
		t.sentence(t.SGR(dim, oneLine(advice)))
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
	failed, advice := failures(r)
	for _, f := range failed {
		fmt.Fprintf(out, "\n#### %s failed\n\n%s\n", markdownCode(strings.Join(f.ids, ", ")), markdownMessage(f.Reason))
		if detail := failureDetail(f.Scenario); detail != "" {
			fence := max("```", fenceFor(detail))
			fmt.Fprintf(out, "\n%stext\n%s%[1]s\n", fence, detail)
		}
	}
	if advice != "" {
		fmt.Fprintf(out, "\n%s\n", markdownText(advice))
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
