package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// ofFields ties a figure to the fields of that name whose types its surroundings name best.
func (x *limitIndex) ofFields(figure *fact.Figure) (ties []tie) {
	best := 0
	for _, limit := range x.candidates(figure, false) {
		isNamed := slices.Contains(figure.Names, limit.Name)
		// Under a spelling of its own, a client's timeoutMs has a default of its own.
		isClients := !isNamed && len(figure.Names) > 0 && figure.Bounds == fact.Default && contract.IsAboutTime(limit.Name)
		if isClients || (!namesLimit(figure, limit) && (figure.Amount == nil || !x.isSpokenOf(figure, limit))) {
			continue
		}
		score := x.nearness(figure, limit)
		// With nothing around it, only a telling name, or a repo that is all about the API, ties it.
		isTelling := len(x.subjects[limit]) > 1 || x.repo == limit.Owner || x.role == "docs" || x.role == "sdk"
		isPlaced := figure.Holder != nil || (score > 0 && namesEndpoint(figure, limit))
		found := tiesTo(figure, limit, isNamed && score > 0 && isPlaced)
		if len(found) == 0 || (!isPlaced && ((score == 0 && !isTelling) || x.hasRival(limit))) || x.isOfOtherResource(figure, limit) {
			continue
		}
		if score += 8 * len(x.subjects[limit]); score > best {
			best, ties = score, nil
		}
		if score == best {
			ties = append(ties, found...)
		}
	}
	return ties
}

// nearness counts the words of a limit's type and resource around a figure. Those in its own clause count twice.
func (x *limitIndex) nearness(figure *fact.Figure, limit *contract.Limit) (score int) {
	holder := contract.Words(limit.Type + " " + limit.Resource)
	if limit.Resource == "" && limit.Package == "" { // what all resources share is as a rule for paging
		holder = append(holder, "page", "paging", "pagination")
	}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(holder))) {
		switch {
		case holdsWord(x.subjects[limit], word) || slices.Contains([]string{"request", "body", "v1", "api", "id"}, word):
		case holdsWord(figure.Words, word):
			score += 2
		case holdsWord(figure.Context, word):
			score++
		}
	}
	return score
}

// namesEndpoint is false for a limit of one endpoint, if nothing around a figure holds the last word of that.
func namesEndpoint(figure *fact.Figure, limit *contract.Limit) bool {
	segments := slices.DeleteFunc(strings.Split(limit.Type, "/"), func(segment string) bool { return strings.HasPrefix(segment, "{") })
	return len(segments) < 2 || holdsWords(slices.Concat(figure.Words, figure.Context), contract.Words(segments[len(segments)-1]))
}

// hasRival reports whether a field of the same name, from the same source, has other limits.
func (x *limitIndex) hasRival(limit *contract.Limit) bool {
	return slices.ContainsFunc(x.others[contract.Stem(x.subjects[limit][0])], func(other *contract.Limit) bool {
		return other.Name == limit.Name && other.Package == limit.Package && !slices.Equal(other.Traits(), limit.Traits())
	})
}

// isOfOtherResource reports whether a limit belongs to a resource, and a figure's clause, or else its headings, name only others.
func (x *limitIndex) isOfOtherResource(figure *fact.Figure, limit *contract.Limit) bool {
	holder := contract.Words(limit.Type + " " + limit.Resource)
	for _, words := range [][]string{figure.Words, figure.Context} {
		namesOther := false
		for _, resource := range x.resources {
			if holdsWords(words, resource) && holdsWords(holder, resource) {
				return false
			}
			namesOther = namesOther || (holdsWords(words, resource) && !holdsWords(x.subjects[limit], resource))
		}
		if namesOther {
			return slices.ContainsFunc(x.resources, func(resource []string) bool { return holdsWords(holder, resource) })
		}
	}
	return false
}
