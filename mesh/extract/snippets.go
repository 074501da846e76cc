package extract

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// snippets evaluates the code within a file that may concern the mesh.
func (run *usesRun) snippets(file string, snippets []ir.Snippet, as fact.As) {
	isRecord := len(snippets) > 0 && run.isRecord(file)
	for _, snippet := range snippets {
		if isRecord {
			snippet.Trust = fact.Disclaimed
		}
		if snippet.Syntax == ir.Phrase {
			snippet = run.withProgram(snippet)
		}
		text := []byte(snippet.Source.String())
		if !run.mayUse(text) {
			if run.pass == lonePage && run.holdsCommand(text) {
				run.pages.unnamed = append(run.pages.unnamed, snippet)
			}
			continue
		}
		var code *ir.File
		switch {
		case snippet.Syntax == ir.Example || snippet.Syntax == ir.Phrase:
			var prompted bool
			if code, prompted = shell.SummarizeExample(snippet.Source); prompted && snippet.Trust == fact.Loose {
				snippet.Trust = fact.Exact
			}
		case bySyntax[snippet.Syntax].snippet != nil:
			code = bySyntax[snippet.Syntax].snippet(snippet.Source)
		default:
			parsed := dataParsers[snippet.Syntax](text)
			run.noteLimit(file, snippet, parsed.Problem)
			inner := parsed.Commands()
			for i := range inner {
				inner[i].Source, inner[i].Trust = inner[i].Source.Within(snippet.Source), max(inner[i].Trust, snippet.Trust)
			}
			run.snippets(file, inner, as)
			continue
		}
		run.noteLimit(file, snippet, code.Bounded(len(text)).Problem)
		err := run.finder.Snippet(eval.Unit{Path: file, File: code}, as, snippet.Trust)
		run.Problems = append(run.Problems, fact.Unfollowed(file, err)...)
	}
}

// noteLimit reports a snippet that is past a limit. One with a syntax error is no problem, as examples are often fragments.
func (run *usesRun) noteLimit(file string, snippet ir.Snippet, problem *fact.Problem) {
	if problem != nil && problem.Unread {
		run.Problems = append(run.Problems, fact.Problem{Place: snippet.Source.At(0).In(file), Message: problem.Message, Unread: true})
	}
}

// withProgram completes a phrase such as `sandbox edit --ingress`.
func (run *usesRun) withProgram(phrase ir.Snippet) ir.Snippet {
	text := phrase.Source.String()
	first, _, _ := strings.Cut(text, " ")
	if program := run.Commands[first]; program != "" {
		whole := &ir.Source{}
		whole.Add(program+" ", phrase.Source.At(0))
		whole.Copy(phrase.Source, 0, len(text))
		phrase.Source, phrase.Trust = whole, max(phrase.Trust, fact.Inferred)
	}
	return phrase
}
