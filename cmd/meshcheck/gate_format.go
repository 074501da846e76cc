package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/gate"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const deferredTitle = "Deferred to the merge queue or the push"

var gateLabels = map[gate.Status]string{gate.Pass: "OK", gate.Fail: "FAIL", gate.Incomplete: "INCOMPLETE", gate.Waiting: "WAITING"}

// aside is a list of findings that do not fail the change.
type aside struct {
	title    string
	findings []report.Finding
	gaps     []string
}

func asidesOf(v *gate.Verdict) (all []aside) {
	for _, a := range []aside{
		{"Broken until the pair has merged", v.WithoutPair, nil},
		{"Already there before this change, and not counted", v.Existing, v.ExistingGaps},
	} {
		if len(a.findings)+len(a.gaps) > 0 {
			all = append(all, a)
		}
	}
	return all
}

// headline sums up a result in place of the report's own first line.
func headline(result *gate.Result) string {
	summary, _ := verdict(result.Report)
	switch v := result.Gate; {
	case v.Status == gate.Waiting:
		return v.Advice
	case v.Advice != "":
		return summary + "; " + v.Advice
	case v.Status == gate.Pass && len(result.Surfaces) == 0:
		return strings.Replace(summary, "no findings", "this change breaks nothing and leaks nothing", 1)
	}
	return summary
}

func gateText(result *gate.Result) []byte {
	var body bytes.Buffer
	_ = writeText(&body, result.Report, report.Passed, matrix.Style{}) // a buffer takes all
	_, rest, _ := strings.Cut(body.String(), "\n")
	t := &textWriter{report: result.Report}
	fmt.Fprintf(t, "%s  %s\n%s", gateLabels[result.Gate.Status], oneLine(headline(result)), rest)
	t.list(deferredTitle, result.Gate.Deferred)
	for _, a := range asidesOf(&result.Gate) {
		var lines []string
		for _, finding := range a.findings {
			lines = append(lines, t.link(finding.Repo, finding.File, finding.Line)+": "+finding.Message+" ["+finding.Rule+"]")
		}
		t.list(a.title, append(lines, a.gaps...))
	}
	return t.Bytes()
}

// gateMarkdown puts what fails first and the tables after it, so that a cut takes the least.
func gateMarkdown(result *gate.Result) string {
	var body bytes.Buffer
	findings := *result.Report
	findings.Surfaces = nil
	_ = writeMarkdown(&body, &findings, report.Passed) // a buffer takes all
	out := &bytes.Buffer{}
	fmt.Fprintf(out, "## meshcheck: %s\n\n%s\n%s", gateLabels[result.Gate.Status], markdownText(headline(result)), strings.SplitN(body.String(), "\n", 4)[3])
	markdownList(out, deferredTitle, result.Gate.Deferred)
	for i := range result.Surfaces {
		markdownSurface(out, result.Report, &result.Surfaces[i])
	}
	for _, a := range asidesOf(&result.Gate) {
		fmt.Fprintf(out, "\n<details><summary>%s (%d)</summary>\n\n", a.title, len(a.findings)+len(a.gaps))
		for _, finding := range a.findings {
			fmt.Fprintf(out, "- %s %s (`%s`)\n", markdownPlace(finding.Repo, finding.File, finding.Line), markdownMessage(finding.Message), finding.Rule)
		}
		for _, gap := range a.gaps {
			fmt.Fprintf(out, "- %s\n", markdownMessage(gap))
		}
		fmt.Fprint(out, "\n</details>\n")
	}
	return out.String()
}

// cutMarkdown fits a text into so many bytes. It cuts between lines, since half a code span would be markup again.
func cutMarkdown(text string, size int, whole string) string {
	if len(text) <= size {
		return text
	}
	const closing = "\n</details>\n"
	said := "\nThe rest is cut, as it is more than GitHub takes: see " + whole + ".\n"
	if size < len(said)+len(closing) {
		return ""
	}
	text = text[:size-len(said)-len(closing)]
	text = text[:strings.LastIndexByte(text, '\n')+1]
	if strings.LastIndex(text, "\n<details>") > strings.LastIndex(text, closing) {
		text += closing
	}
	return text + said
}
