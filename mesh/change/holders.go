package change

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// holder is the type, the lifecycle or the class that a symbol is in.
type holder struct{ pkg, typ string }

func holderOf(s contract.Symbol) holder { return holder{s.Base().Package, s.Base().Type} }

// outline is what a holder is known by, apart from its name.
type outline struct {
	holder
	names, carriers []string
}

// outlinesOnlyIn lists the holders that one version has and the other lacks.
func outlinesOnlyIn(kind contract.Kind, version, other *contract.Symbols) (outlines []*outline) {
	isShared, byHolder := map[holder]bool{}, map[holder]*outline{}
	for _, symbol := range other.Of(kind) {
		isShared[holderOf(symbol)] = true
	}
	for _, symbol := range version.Of(kind) {
		h := holderOf(symbol)
		if isShared[h] || h.typ == "" {
			continue
		}
		if byHolder[h] == nil {
			byHolder[h] = &outline{holder: h}
			outlines = append(outlines, byHolder[h])
			if field, ok := symbol.(*contract.Field); ok {
				byHolder[h].carriers = slices.Sorted(slices.Values(field.Carriers))
			}
		}
		byHolder[h].names = append(byHolder[h].names, symbol.Base().Name)
	}
	return outlines
}

// renamedHolders pairs the types that went with those that came. Their names never cross the wire, and
// members such as id are too common to be paired one by one.
func renamedHolders(kind contract.Kind, before, after *contract.Symbols) map[holder]holder {
	sharing := func(percent int, byCarriers bool) func(old, now *outline) bool {
		return func(old, now *outline) bool {
			return 100*overlap(old.names, now.names) >= percent*max(len(old.names), len(now.names)) && (!byCarriers || slices.Equal(old.carriers, now.carriers))
		}
	}
	heirs := map[holder]holder{}
	gone, came := outlinesOnlyIn(kind, before, after), outlinesOnlyIn(kind, after, before)
	for old, now := range pairUp(gone, came, sharing(100, true), sharing(100, false), sharing(50, true), sharing(66, false)) {
		heirs[old.holder] = now.holder
	}
	return heirs
}
