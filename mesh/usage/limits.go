package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveLimits) }

// tie is a limit that a figure may be about.
type tie struct {
	*contract.Limit
	// bound is the one that the figure speaks of.
	bound fact.Bounds
	// isSure says that the figure is about this limit even if its value is another.
	isSure bool
}

func resolveLimits(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	if len(uses.Limits.Figures) == 0 {
		return nil
	}
	index := contract.Index(c, newLimitIndex)
	index.repo, index.role = uses.Repo, uses.Role
	for i := range uses.Limits.Figures {
		figure := &uses.Limits.Figures[i]
		var agreed, differing []Ref
		for source, ties := range [][]tie{index.ofFlags(figure), index.ofFields(figure), index.ofConstants(figure)} {
			for _, t := range ties {
				ref := Ref{ID: contract.IDOf(t.Limit), Symbol: t.Limit, Written: figure.Text, Place: figure.Place, As: figure.As, Detail: t.bound}
				// A token of its own for each source, so that a description which was not updated does not vouch for the old value.
				ref.Place.Col += source
				if agrees(figure, t.Limit, t.bound) {
					agreed = append(agreed, ref)
				} else if t.isSure && figure.Amount != nil {
					differing = append(differing, differs(ref, figure, t))
				}
			}
		}
		if refs = append(refs, agreed...); len(agreed) == 0 {
			refs = append(refs, differing...)
		}
	}
	return refs
}

func differs(ref Ref, figure *fact.Figure, t tie) Ref {
	declared, isNumber := amountOf(t.Limit, t.bound)
	isOwn := figure.IsOwnDefault
	if !t.IsOfFlag() { // generators give every unsigned number a minimum of 0
		isOwn = figure.IsInEntry && !t.Constant && slices.Index(figure.Names, t.Name) == 0 && t.bound != fact.Minimum
	}
	if isOwn && isNumber && (declared.Of == figure.Amount.Of || figure.Amount.Of == amount.Unknown) {
		ref.Verdict = Wrong
	} else {
		ref.Verdict, ref.Why = Unverified, "it differs from a limit that it may be about"
	}
	return ref
}

func amountOf(limit *contract.Limit, bound fact.Bounds) (amount.Amount, bool) {
	a, ok := amount.Parse(limit.Value(bound))
	return a.In(amount.UnitNamed(limit.Unit)), ok
}

func agrees(figure *fact.Figure, limit *contract.Limit, bound fact.Bounds) bool {
	declared, isNumber := amountOf(limit, bound)
	if figure.Amount == nil || !isNumber {
		return strings.EqualFold(figure.Text, limit.Value(bound))
	}
	stated := *figure.Amount
	for _, name := range figure.Names {
		stated = stated.In(amount.UnitNamed(amount.UnitIn(contract.Words(name))))
	}
	return stated.Equals(declared)
}

// Nouns that may count the elements of any list.
var anyElements = strings.Fields("entries results rows records values keys objects pairs strings rules")

// canMeasure reports whether a figure's unit or noun suits a limit.
func canMeasure(figure *fact.Figure, limit *contract.Limit, bound fact.Bounds) bool {
	declared, isNumber := amountOf(limit, bound)
	words := contract.Words(limit.Name)
	if declared.Of == amount.Unknown && contract.IsAboutTime(limit.Name) {
		declared.Of = amount.Time
	} else if declared.Of == amount.Unknown && (slices.Contains(words, "len") || slices.Contains(words, "length")) {
		declared.Of = amount.Size
	}
	switch stated := figure.Amount; {
	case stated == nil || !isNumber:
		return limit.Value(bound) != ""
	case figure.Counts != "":
		isOwnNoun := holdsWord(words, figure.Counts) || slices.Contains(anyElements, figure.Counts) || slices.Contains(words, "limit") || slices.Contains(words, "page")
		return isOwnNoun && declared.Of != amount.Time && declared.Of != amount.Size
	case declared.Of == amount.Unknown:
		return stated.Of != amount.Time && (stated.Of != amount.Size || !slices.ContainsFunc(words, isPlural))
	default:
		return stated.Of == amount.Unknown || stated.Of == declared.Of
	}
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}

// tiesTo lists a limit once for each of its bounds that a figure may state.
func tiesTo(figure *fact.Figure, limit *contract.Limit, isSure bool) (ties []tie) {
	named, _ := contract.BoundsIn(limit.Name)
	for _, bound := range fact.AllBounds {
		isMeant := figure.Bounds&bound != 0 || (limit.Constant && figure.Bounds&named != 0)
		if isMeant && canMeasure(figure, limit, bound) {
			ties = append(ties, tie{limit, bound, isSure})
		}
	}
	return ties
}
