package mesh

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
)

// symbolChanges compares what a row declares of the named kinds with the base.
func (c *check) symbolChanges(d diff, old *member) (changes []change.Change) {
	row := d.row
	var before, after contract.Symbols
	old.addSymbolsTo(&before)
	row.addSymbolsTo(&after)
	for _, kind := range row.ownedKinds() {
		if row.lacksDeclarations(kind) {
			continue
		}
		found, doubts := change.OfSymbols(kind, &before, &after)
		changes = append(changes, found...)
		// A file that the change leaves alone hides the same on both sides.
		problems := row.symbols.problems[kind]
		if len(doubts) == 0 {
			problems = d.own(problems)
		}
		if len(problems) > 0 {
			c.noteProblems(row, problems)
		} else {
			c.noteDoubts(row, doubts)
		}
	}
	return changes
}

// noteUnpairedWire keeps a client's new field or state from passing because the control plane could not be read.
func (c *check) noteUnpairedWire(d diff, old *member) {
	for _, owner := range c.members {
		if owner == d.row || owner.Role != config.ControlPlane || owner.unreadable() == nil || d.row.repo == nil {
			continue
		}
		var before map[string]bool
		isSDK := d.row.Role == config.SDK
		if old.repo != nil {
			before = old.repo.WireOutline(d.paths, isSDK)
		}
		for entry := range d.row.repo.WireOutline(d.paths, isSDK) {
			if !before[entry] {
				c.noteUnread(owner, true)
				break
			}
		}
	}
}

// isUnnoticed reports whether a change is to symbols that nobody must follow, and that no repo has taken up.
func (c *check) isUnnoticed(s *subject) bool {
	isHidden := func(id contract.ID) bool {
		symbol := cmp.Or(c.contract.Symbol(id), c.before.Symbol(id))
		return symbol != nil && symbol.Base().Hidden
	}
	return s.Kind.IsNamed() && !slices.ContainsFunc(s.ids, func(id contract.ID) bool { return !isHidden(id) }) &&
		!slices.ContainsFunc(c.members, func(m *member) bool { return len(c.surveys[m].bearingOn(s)) > 0 })
}
