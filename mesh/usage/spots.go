package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// spots counts a name that stands alone for the declarations that its surroundings point to. It is never wrong.
func (j *wireJudge) spots(spots []fact.Spot) {
	onLine := func(at fact.Place, name string) Token {
		return Token{Place: fact.Place{File: at.File, Line: at.Line}, Written: j.fold(name)}
	}
	judged, isSpotted, has := map[Token]bool{}, map[Token]bool{}, map[contract.ID]bool{}
	for _, ref := range j.refs {
		if judged[onLine(ref.Place, ref.Written)] = true; ref.Symbol != nil {
			has[ref.ID], has[contract.ID{Type: ref.ID.Type}], has[contract.ID{Name: ref.ID.Name}] = true, true, true
		}
	}
	// A repo that repeats a type without the name, and another with it, means the other.
	meansOther := func(ref Ref) bool {
		return !has[ref.ID] && has[contract.ID{Type: ref.ID.Type}] && has[contract.ID{Name: ref.ID.Name}]
	}
	for _, spot := range spots {
		line := onLine(spot.Place, spot.Name)
		spelled := Token{Place: line.Place, Written: spot.Name} // one line may translate a name
		if judged[line] || isSpotted[spelled] {
			continue
		}
		fields := j.types.byMember[line.Written]
		refs := spotted(spot, fields, line.Written)
		if spot.IsValue {
			for _, ref := range spotted(spot, j.lifecycles.byMember[line.Written], line.Written) {
				if len(fields) > 0 || contract.IsOutcome(spot.Name) {
					ref.Trust = fact.Guessed
				}
				refs = append(refs, ref)
			}
		}
		// Only the docs of the API and of its SDK are all about it.
		if isPlain := len(contract.Words(spot.Name)) == 1; !isPlain || spot.As == fact.Used || (j.role != "plugin" && j.role != "reference") || len(fields) == 0 {
			j.refs, isSpotted[spelled] = append(j.refs, slices.DeleteFunc(refs, meansOther)...), true
		}
	}
}

func spotted[P contract.Symbol](spot fact.Spot, candidates []*holder[P], fold string) (refs []Ref) {
	isDistinct := len(contract.Words(spot.Name)) > 1
	namedBy := func(nouns []string) []*holder[P] {
		return slices.DeleteFunc(slices.Clone(candidates), func(h *holder[P]) bool { return !h.isNamedBy(nouns) })
	}
	found := namedBy(spot.Near)
	isOfOne := !slices.ContainsFunc(candidates, func(h *holder[P]) bool { return h.resources[0] != candidates[0].resources[0] })
	switch {
	case len(found) > 0 || !isDistinct:
	case isOfOne && spot.As == fact.Documented:
		found = candidates
	case isOfOne || len(spot.Near) == 0:
		found = namedBy(spot.Context)
	}
	for _, h := range found {
		ref := refTo(h.byFold[fold], spot.Name, spot.Place, spot.As)
		isExact := spot.Name == ref.ID.Name
		// A plain word, or another spelling, may be the repo's own name and outlive the declaration.
		if ref.Passing, ref.Trust = true, fact.Inferred; !isExact || !isDistinct && (spot.As == fact.Used || len(found) < len(candidates)) {
			ref.Trust = fact.Guessed
		}
		if isExact || isDistinct {
			refs = append(refs, ref)
		}
	}
	return refs
}
