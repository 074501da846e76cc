package main

import (
	"io"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// reportFormats lists the formats of a report, the default first.
var reportFormats = []string{"text", "json", "markdown", "sarif", "junit", "html"}

func (o *options) write(w io.Writer, r *report.Report, outcome report.Outcome) error {
	switch o.format {
	case "json":
		return writeJSON(w, r)
	case "markdown":
		return writeMarkdown(w, r, outcome)
	case "sarif":
		return writeSARIF(w, r)
	case "junit":
		return writeJUnit(w, r, outcome)
	case "html":
		return writeHTML(w, r, outcome)
	}
	return writeText(w, r, outcome, styleOf(w))
}
