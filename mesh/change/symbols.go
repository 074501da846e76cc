package change

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// OfSymbols compares two versions of what one repo declares of a kind. doubts names
// what is no longer found, but is not Removed because a list around it is incomplete.
func OfSymbols(kind contract.Kind, before, after *contract.Symbols) (changes []Change, doubts []string) {
	var gone []contract.Symbol
	for _, old := range absent(kind, before, after) {
		if id := contract.IDOf(old); !after.MayHaveMore(id) {
			gone = append(gone, old)
		} else if !old.Base().Hidden {
			doubts = append(doubts, old.Base().Title())
		}
	}
	came := absent(kind, after, before)
	pairs := pairUp(gone, came, symbolLikenesses(renamedHolders(kind, before, after))...)
	taken := map[contract.Symbol]bool{}
	for _, old := range gone {
		change := Change{Kind: Removed, Before: contract.IDOf(old), Name: old.Base().Name}
		if now := pairs[old]; now != nil {
			taken[now], change.After = true, contract.IDOf(now)
			change.Kind, change.Name, change.Previous = Renamed, now.Base().Name, old.Base().Name
			if change.Name == change.Previous || kind == contract.LimitKind { // a limit is used by its value
				change.Kind, change.Previous, change.Detail = Changed, "", symbolDifferences(old, now)
			}
		}
		if change.Detail != "" || (change.Kind != Changed && !isLimitInCode(old)) {
			changes = append(changes, change)
		}
	}
	for _, now := range after.Of(kind) {
		id := contract.IDOf(now)
		switch old := before.Symbol(id); {
		case taken[now] || after.Symbol(id) != now:
		case old == nil:
			changes = append(changes, Change{Kind: Added, After: id, Name: id.Name})
		case symbolDifferences(old, now) != "":
			changes = append(changes, Change{Kind: Changed, Before: id, After: id, Name: id.Name, Detail: symbolDifferences(old, now)})
		}
	}
	return changes, doubts
}

func absent(kind contract.Kind, from, other *contract.Symbols) []contract.Symbol {
	return slices.DeleteFunc(slices.Clone(from.Of(kind)), func(symbol contract.Symbol) bool {
		id := contract.IDOf(symbol)
		return other.Symbol(id) != nil || from.Symbol(id) != symbol
	})
}

// symbolLikenesses are the signs that two symbols are one. heirs gives the new name of each type that was renamed.
func symbolLikenesses(heirs map[holder]holder) []func(old, now contract.Symbol) bool {
	isSibling := func(old, now contract.Symbol) bool {
		heir, isRenamed := heirs[holderOf(old)]
		return holderOf(old) == holderOf(now) || isRenamed && heir == holderOf(now)
	}
	// mayBeOne is what a line or a similar name needs besides.
	mayBeOne := func(old, now contract.Symbol) bool {
		a, isField := old.(*contract.Field)
		b, _ := now.(*contract.Field)
		return isSibling(old, now) && (!isField || (!areOpposite(a.Name, b.Name, a.Holds == fact.Booleans) && !areUnrelated(a, b)))
	}
	return []func(old, now contract.Symbol) bool{
		func(old, now contract.Symbol) bool { return old.Base().Name == now.Base().Name && isSibling(old, now) },
		func(old, now contract.Symbol) bool {
			return old.Base().Name == now.Base().Name && old.Base().Place.File == now.Base().Place.File && slices.Equal(old.Traits(), now.Traits())
		},
		func(old, now contract.Symbol) bool {
			return old.Base().Name == now.Base().Name && old.Base().Resource == now.Base().Resource
		},
		func(old, now contract.Symbol) bool {
			return isSibling(old, now) && contract.Fold(old.Base().Name) == contract.Fold(now.Base().Name)
		},
		func(old, now contract.Symbol) bool {
			a, isField := old.(*contract.Field)
			return isField && isSibling(old, now) && a.Usage != "" && a.Usage == now.(*contract.Field).Usage && slices.Equal(old.Traits(), now.Traits())
		},
		func(old, now contract.Symbol) bool {
			a, b := old.Base().Place, now.Base().Place
			return mayBeOne(old, now) && a.File == b.File && a.Line == b.Line &&
				(slices.Equal(old.Traits(), now.Traits()) || (isLimitInCode(old) && sharesSubject(old.Base().Name, now.Base().Name)))
		},
		func(old, now contract.Symbol) bool { // a description that was not updated has the old name alone
			a, _ := old.(*contract.Field)
			b, _ := now.(*contract.Field)
			return a != nil && a.CodePlace.Line > 0 && a.CodePlace == b.CodePlace && a.CodeHolds == b.CodeHolds && mayBeOne(old, now)
		},
		func(old, now contract.Symbol) bool {
			a, b := old.Base().Name, now.Base().Name
			// One shared word may be no more than the prefix that all of them have.
			isNamedAlike := contract.Closest(a, []string{b}) != "" || similar(a, b)
			return isNamedAlike && mayBeOne(old, now) && slices.Equal(old.Traits(), now.Traits())
		},
	}
}

func isLimitInCode(s contract.Symbol) bool {
	return s.Kind() == contract.LimitKind && s.Base().Package == contract.InCode
}

func sharesSubject(a, b string) bool {
	_, x := contract.BoundsIn(a)
	_, y := contract.BoundsIn(b)
	return overlap(x, y) > 0
}

func symbolDifferences(old, now contract.Symbol) string {
	properties := [][3]string{{"deprecated", yesNo(old.Base().Deprecated), yesNo(now.Base().Deprecated)}}
	was, remark := old.Traits(), ""
	for i, trait := range now.Traits()[:min(len(was), len(now.Traits()))] {
		switch before, after := was[i][1], trait[1]; {
		case trait[0] != "presence" || (before == "") == (after == ""):
			properties = append(properties, [3]string{trait[0], before, after})
		case before == "":
			remark = "now " + after
		default:
			remark = "no longer " + before
		}
	}
	return strings.Trim(differences(properties...)+", "+remark, ", ")
}
