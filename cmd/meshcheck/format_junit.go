package main

import (
	"encoding/xml"
	"io"
	"slices"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

type (
	junitSuites struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name       string           `xml:"name,attr"`
		Tests      int              `xml:"tests,attr"`
		Failures   int              `xml:"failures,attr"`
		Errors     int              `xml:"errors,attr"`
		Skipped    int              `xml:"skipped,attr"`
		Properties *junitProperties `xml:"properties"`
		Cases      []junitCase      `xml:"testcase"`
	}
	junitProperties struct {
		All []junitProperty `xml:"property"`
	}
	junitProperty struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Seconds float64       `xml:"time,attr,omitempty"`
		Failure *junitMessage `xml:"failure"`
		Error   *junitMessage `xml:"error"`
		Skipped *junitMessage `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitMessage struct {
		Message string `xml:"message,attr"`
	}
)

func (s *junitSuite) add(c junitCase) {
	s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// writeJUnit has a case for the verdict, each finding, each gap, each scenario and each cell. Only what fails the check fails a case.
func writeJUnit(w io.Writer, r *report.Report, outcome report.Outcome) error {
	summary, _ := verdict(r)
	main := &junitSuite{Name: "meshcheck"}
	overall := junitCase{Class: "meshcheck", Name: "verdict", Output: summary}
	if outcome == report.Failed {
		overall.Failure = &junitMessage{summary}
	}
	main.add(overall)
	for _, finding := range r.Findings {
		c := junitCase{Class: finding.Repo, Name: fact.Place{File: finding.File, Line: finding.Line}.String() + " " + finding.Rule + " " + finding.Subject, Output: finding.Message}
		if finding.Severity == report.Error {
			c.Failure = &junitMessage{finding.Message}
		}
		main.add(c)
	}
	for _, gap := range r.Gaps {
		main.add(junitCase{Class: "not checked", Name: gap, Error: &junitMessage{gap}})
	}
	all := junitSuites{Suites: slices.Concat([]*junitSuite{main}, junitRelease(r), junitScenarios(r))}
	for _, surface := range r.Surfaces {
		suite := &junitSuite{Name: surface.Name}
		for _, cell := range surface.Cells {
			c := junitCase{Class: surface.Name, Name: cell.Repo, Output: string(cell.Status) + " " + cell.Reason}
			if cell.Status == matrix.Missing || cell.Status == matrix.Unknown {
				c.Skipped = &junitMessage{c.Output}
			}
			suite.add(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
