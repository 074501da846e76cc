package extract

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// leaveTied leaves the snippets that name a program to a pass that serves any word. It reports whether the others are of no concern.
func (run *usesRun) leaveTied(file string) bool {
	text, err := run.files.Read(file)
	if err != nil || !run.namesProgram(text) {
		return false
	}
	run.pages.tied = append(run.pages.tied, file)
	return !containsAny(text, run.Words)
}

// withoutLeft drops the snippets that leaveTied has left to another pass. Data stays, as what lies within it is judged apart.
func (run *usesRun) withoutLeft(file string, snippets []ir.Snippet) []ir.Snippet {
	if !slices.Contains(run.pages.tied, file) {
		return snippets
	}
	return slices.DeleteFunc(slices.Clone(snippets), func(snippet ir.Snippet) bool {
		return dataParsers[snippet.Syntax] == nil && run.namesProgram([]byte(snippet.Source.String()))
	})
}

// takeBackTied reads the pages that were left after all, if one of them may be the only caller of a wrapper.
func (run *usesRun) takeBackTied() {
	if run.pass != wordsPass || !run.finder.AwaitsCallers() {
		return
	}
	left := run.pages.tied
	run.pages.tied = nil
	for _, file := range left {
		if s := run.summary(file); s != nil {
			run.document(file, s)
		}
	}
	run.pages.tied = left
}
