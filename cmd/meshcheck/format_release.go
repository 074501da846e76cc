package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// A release's part of each format.

const breaksTitle = "Breaks in the consumers' last releases"

// versionCells are a repo's name, ref, commit and last release.
func versionCells(v report.RepoVersion) []string {
	if v.Commit == "" {
		return []string{v.Repo, "private", "", ""}
	}
	return []string{v.Repo, v.Ref, v.Commit, cmp.Or(v.Since, v.SinceCommit, "none")}
}

// breakLines has a line for each cause, with its places.
func breakLines(release *report.Release) (lines []string) {
	for _, cause := range causes(release.Breaks) {
		var places []string
		for _, at := range cause.Places {
			v := release.Repos[max(0, slices.IndexFunc(release.Repos, func(v report.RepoVersion) bool { return v.Repo == at.Repo }))]
			places = append(places, at.Repo+"@"+cmp.Or(v.Since, v.SinceCommit)+":"+fact.Place{File: at.File, Line: at.Line}.String())
		}
		lines = append(lines, cause.Message+": "+strings.Join(places, ", "))
	}
	return lines
}

func (t *textWriter) release() {
	release := t.report.Release
	if release == nil {
		return
	}
	t.section("Versions", func(columns io.Writer) {
		fmt.Fprintln(columns, "  repo\tref\tcommit\tlast release")
		for _, v := range release.Repos {
			cells := versionCells(v)
			fmt.Fprintf(columns, "  %s\t%s\t%.12s\t%s\n", oneLine(cells[0]), oneLine(cells[1]), oneLine(cells[2]), oneLine(cells[3]))
		}
	})
	t.section("Checks", func(columns io.Writer) {
		for _, check := range release.Checks {
			if check.Result != "" {
				fmt.Fprintf(columns, "  %s\t%s\t%s\n", oneLine(check.Name), oneLine(check.Result), oneLine(check.Summary))
			}
		}
	})
	t.list(breaksTitle, breakLines(release))
}

func markdownRelease(out *bytes.Buffer, r *report.Report) {
	if r.Release == nil {
		return
	}
	fmt.Fprintf(out, "\n### Versions\n\nChecked by %s.\n\n| repo | ref | commit | last release |\n|---|---|---|---|\n", markdownText(r.Release.Setup()))
	for _, v := range r.Release.Repos {
		markdownRow(out, versionCells(v)...)
	}
	fmt.Fprint(out, "\n### Checks\n\n| check | result | summary |\n|---|---|---|\n")
	for _, check := range r.Release.Checks {
		markdownRow(out, check.Name, check.Result, check.Summary)
	}
	markdownList(out, breaksTitle, breakLines(r.Release))
}

func markdownRow(out *bytes.Buffer, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(out, "| %s ", markdownText(cell))
	}
	fmt.Fprintln(out, "|")
}

// junitRelease has a case for each check, and the versions as properties.
func junitRelease(r *report.Report) []*junitSuite {
	if r.Release == nil {
		return nil
	}
	suite := &junitSuite{Name: "release", Properties: &junitProperties{[]junitProperty{{"tool", r.Release.Setup()}}}}
	for _, v := range r.Release.Repos {
		suite.Properties.All = append(suite.Properties.All, junitProperty{v.Repo, cmp.Or(v.Commit, "private")})
	}
	for _, check := range r.Release.Checks {
		c := junitCase{Class: "release", Name: check.Name, Output: check.Summary}
		switch check.Result {
		case checkResults[report.Passed]:
		case checkResults[report.Failed]:
			c.Failure = &junitMessage{check.Summary}
		case checkResults[report.Incomplete]:
			c.Error = &junitMessage{check.Summary}
		default:
			c.Skipped = &junitMessage{check.Summary}
		}
		suite.add(c)
	}
	return []*junitSuite{suite}
}
