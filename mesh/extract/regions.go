package extract

import (
	"math"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Region is the lines of a file, from First to Last, that are code in one language.
type Region struct {
	Lang        ir.Lang
	First, Last int
}

// IsKeptUp reports whether a file is meant to follow the product: it is no changelog, and nobody else's code.
func IsKeptUp(file string) bool {
	return !isForeign(file) && !isHistory(file)
}

// RegionsOf returns all of a program, or a document's examples in other languages than the shell's.
func RegionsOf(file string, text []byte) (regions []Region) {
	if l := languageOf(file, text); l != nil && l.lang != 0 {
		return []Region{{l.lang, 1, math.MaxInt}}
	}
	summarize := summarizerFor(file, text)
	if summarize == nil || text == nil {
		return nil
	}
	if summary := summarize(text); summary.document != nil && summary.as == fact.Documented {
		for _, snippet := range summary.document.Snippets {
			if l := bySyntax[snippet.Syntax]; l != nil && l.lang != 0 && l.lang != ir.Shell {
				regions = append(regions, Region{l.lang, snippet.Source.At(0).Line, snippet.Source.At(len(snippet.Source.String()) - 1).Line})
			}
		}
	}
	return regions
}
