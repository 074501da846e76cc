package shell

import (
	"regexp"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	makeRecipe     = regexp.MustCompile(`^\t[\t @+-]*`)
	makeAssignment = regexp.MustCompile(`^(?:export\s+)?(\w+)\s*[?:]*=\s*([^"#\n\\]*?)\s*(?:#.*)?\n?$`)
	makeVariable   = regexp.MustCompile(`\$\((\w+)\)`)
	dockerRun      = regexp.MustCompile(`^\s*RUN\s+(?:--\S+\s+)*`)
)

// Makefile lifts the recipes of a makefile, and its plain variables, into one script.
func Makefile(text []byte) *ir.Document {
	source := &ir.Source{}
	eachLine(makeVariable.ReplaceAllString(string(text), "$${$1}"), makeRecipe, source, func(line string, at fact.Place) {
		if match := makeAssignment.FindStringSubmatchIndex(line); match != nil {
			source.Add(line[match[2]:match[3]]+`="`, at)
			at.Col += match[4]
			source.Add(line[match[4]:match[5]]+"\"\n", at)
		}
	})
	return &ir.Document{Snippets: []ir.Snippet{{Syntax: ir.Commands, Source: source}}}
}

// Dockerfile lifts the RUN instructions of a Dockerfile into one script.
func Dockerfile(text []byte) *ir.Document {
	source := &ir.Source{}
	eachLine(string(text), dockerRun, source, func(string, fact.Place) {})
	return &ir.Document{Snippets: []ir.Snippet{{Syntax: ir.Commands, Source: source}}}
}

// eachLine adds what follows start, with its continuation lines, and hands on the rest.
func eachLine(text string, start *regexp.Regexp, to *ir.Source, other func(string, fact.Place)) {
	number, continued := 0, false
	for line := range strings.Lines(text) {
		number++
		skip := 0
		if !continued {
			skip = len(start.FindString(line))
		}
		if skip == 0 && !continued {
			other(line, fact.Place{Line: number, Col: 1})
			continue
		}
		to.Add(line[skip:], fact.Place{Line: number, Col: skip + 1})
		continued = strings.HasSuffix(line, "\\\n")
	}
}
