package sdk

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	// comparing are the words, and the stems of longer ones, that head what is said of other products and of plans.
	comparing = strings.Fields("migrat compar compatib versus vs alternatives switching coming upgrad differences parity proposal proposed design rfc rfcs adr plan planned plans specs todo future")
	// supposing are the phrases with which a paragraph turns to what the SDK is not.
	supposing = strings.Split("the alternative|hypothetical|imagine|unlike|compared|other sdks|would look|might look|could look|pseudocode|pseudo code|coming from|equivalent of", "|")
	// denying are those with which it says what the SDK lacks.
	denying = []string{"there is no", "there s no", "has no", "have no"}
)

// isOfOldRelease reports whether a document lies in a folder for earlier versions.
func isOfOldRelease(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"legacy", "archive", "archived", "old", "deprecated", "versioned_docs"}, folder) || (strings.Contains(folder, ".") && semver.IsValid(folder))
	})
}

// trustAt says how sure it is that what stands at an offset is meant to work with the SDK as it is.
func (p *page) trustAt(passage *ir.Passage, offset int) fact.Trust {
	if isOfOldRelease(p.current.File) || markdown.Disclaims(passage, offset) {
		return fact.Disclaimed
	}
	if _, done := p.isDigression[passage]; !done {
		p.isDigression[passage] = isDigression(p.current.File, passage)
	}
	if p.isDigression[passage] {
		return fact.Inferred
	}
	return fact.Loose
}

func isDigression(file string, passage *ir.Passage) bool {
	titles := file
	for above := passage.Under; above != nil; above = above.Under {
		titles += " " + above.Source.String()
	}
	for _, word := range contract.Words(titles) {
		if slices.ContainsFunc(comparing, func(stem string) bool { return word == stem || (len(stem) > 5 && strings.HasPrefix(word, stem)) }) {
			return true
		}
	}
	phrases := slices.Concat(supposing, denying)
	if passage.Form == ir.Fence && passage.Lead != nil {
		passage, phrases = passage.Lead, supposing
	}
	words := " " + strings.Join(namesIn(strings.ToLower(passage.Source.String())), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}
