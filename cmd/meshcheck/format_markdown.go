package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/report"
)

var (
	markup    = lazy.Regexp("[\\\\`*_\\[\\]<>|~&$]")
	backticks = lazy.Regexp("`+")
	// A forge turns these into mentions and links even when they are escaped.
	linkable = lazy.Regexp(`\S*(?:[@#]|://|www\.)\S*`)
)

// markdownText keeps text from being read as markup.
func markdownText(text string) string {
	text = oneLine(text)
	var out strings.Builder
	done := 0
	for _, match := range linkable().FindAllStringIndex(text, -1) {
		out.WriteString(markup().ReplaceAllString(text[done:match[0]], `\$0`) + strings.ReplaceAll(markdownCode(text[match[0]:match[1]]), "|", `\|`))
		done = match[1]
	}
	return out.String() + markup().ReplaceAllString(text[done:], `\$0`)
}

// markdownMessage is markdownText for a message, whose own `quotes` become code.
func markdownMessage(message string) string {
	parts := strings.Split(message, "`")
	for i, part := range parts {
		if parts[i] = markdownText(part); i%2 == 1 && part != "" {
			parts[i] = markdownCode(part)
		}
	}
	return strings.Join(parts, "")
}

// fenceFor returns a run of backticks that is longer than any in text.
func fenceFor(text string) string {
	fence := "`"
	for _, run := range backticks().FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence
}

func markdownCode(text string) string {
	fence := fenceFor(text)
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + oneLine(text) + fence
}

func markdownPlace(repo, file string, line int) string {
	return markdownText(repo) + " " + markdownCode(fact.Place{File: file, Line: line}.String())
}

func writeMarkdown(w io.Writer, r *report.Report, outcome report.Outcome) error {
	out := &bytes.Buffer{}
	summary, notes := verdict(r)
	fmt.Fprintf(out, "## meshcheck: %s\n\n%s\n", outcomeLabels[outcome], markdownText(summary))
	markdownRelease(out, r)
	for i := range r.Surfaces {
		if !r.Surfaces[i].NotFound {
			markdownSurface(out, r, &r.Surfaces[i])
		}
	}
	markdownPlan(out, r)
	if len(r.Findings) > 0 {
		fmt.Fprint(out, "\n### Findings\n\n")
	}
	for _, cause := range causes(r.Findings) {
		fmt.Fprintf(out, "- **%s** %s (`%s`)\n", cause.Severity, markdownMessage(cause.Message), cause.Rule)
		for _, at := range cause.Places {
			fmt.Fprintf(out, "  - %s\n", markdownPlace(at.Repo, at.File, at.Line))
		}
	}
	if len(r.Unverified) > 0 {
		fmt.Fprint(out, "\n### Unverified\n\n")
	}
	for _, use := range r.Unverified {
		fmt.Fprintf(out, "- %s %s\n", markdownPlace(use.Repo, use.File, use.Line), markdownText(strings.TrimSpace(use.Subject+" "+use.Reason)))
	}
	markdownScenarios(out, r)
	markdownList(out, "Not checked", r.Gaps)
	markdownList(out, "Notes", notes)
	if line := coverageLine(r); line != "" {
		fmt.Fprintf(out, "\n%s\n", line)
	}
	_, err := out.WriteTo(w)
	return err
}

func markdownSurface(out *bytes.Buffer, r *report.Report, s *report.Surface) {
	fmt.Fprintf(out, "\n### %s\n\n%s\n\n| repo | status | commit | why |\n|---|---|---|---|\n", markdownCode(s.Name), markdownText(describe(r, s)))
	var places []string
	for _, cell := range s.Cells {
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", markdownText(cell.Repo), cell.Status, commitOf(&cell), markdownText(cmp.Or(cell.Reason, "private")))
		shown, rest := shownEvidence(&cell)
		for _, e := range shown {
			places = append(places, markdownPlace(cell.Repo, e.File, e.Line)+" "+markdownText(evidenceNote(s, e)))
		}
		if rest != "" {
			places = append(places, markdownText(cell.Repo)+": "+rest)
		}
	}
	if len(places) > 0 {
		fmt.Fprintf(out, "\n<details><summary>Evidence</summary>\n\n- %s\n\n</details>\n", strings.Join(places, "\n- "))
	}
}

func markdownList(out *bytes.Buffer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n### %s\n\n", title)
	}
	for _, line := range lines {
		fmt.Fprintf(out, "- %s\n", markdownMessage(line))
	}
}
