package markdown

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var (
	// How a note on a release opens.
	retiringVerbs = strings.Fields("removed rename renamed replace replaced dropped drop moved changed deprecate")
	pastTitles    = strings.Fields("migrations upgrading deprecations")
)

// Retires is Disclaims for a name that notes on an upgrade may list. It also holds on a page of such notes.
func Retires(file string, p *ir.Passage, offset int) bool {
	if slices.ContainsFunc(contract.Words(path.Base(file)), func(word string) bool { return slices.Contains(pastTitles, word) }) || Disclaims(p, offset) {
		return true
	}
	sentence := SentenceAt(p.Source.String(), offset)
	words := contract.Words(sentence)
	return p.Form != ir.Fence && len(words) > 0 && (slices.Contains(retiringVerbs, words[0]) || holdsAny(sentence, []string{"in favor of", "in favour of"}))
}
