package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func (j *wireJudge) valuesOf(enum *fact.Enum) (folds []string) {
	for _, value := range enum.Values {
		if !slices.Contains(folds, j.fold(value.Text)) {
			folds = append(folds, j.fold(value.Text))
		}
	}
	return folds
}

// statesOf judges the values of a member by the lifecycle of its field.
func (j *wireJudge) statesOf(p pairing, enum *fact.Enum, field *contract.Field) {
	folds := j.valuesOf(enum)
	for _, states := range j.lifecycles.byName[field.Of] {
		if shared := states.shared(folds); shared > 0 || len(folds) == 1 {
			j.states(enum, []*lifecycle{states}, p.isSure && (shared*2 >= len(folds) || len(folds) == 1), p.As)
		}
	}
}

func (j *wireJudge) enums(enums []*fact.Enum) {
	// own holds the values of the lifecycles that the repo has apart from the API's.
	own := map[string]bool{}
	for _, enum := range enums {
		if enum.IsCompared {
			continue
		}
		if found, isSure := j.lifecyclesOf(enum); len(found) > 0 && (isSure || !j.isPaired[enum]) {
			j.states(enum, found, isSure, enum.As)
		} else if !j.isPaired[enum] && enum.As == fact.Used {
			for _, value := range enum.Values {
				own[value.Text] = true
			}
		}
	}
	for _, enum := range enums {
		if !enum.IsCompared {
			continue
		}
		found := j.heldBy(enum)
		isSure := len(found) > 0 && j.worksWith(found[0], enum) && !slices.ContainsFunc(enum.Values, func(value fact.Word) bool { return own[value.Text] && found[0].byFold[j.fold(value.Text)] == nil })
		// A variable such as `info` or `s` says nothing of what it holds, as `job` does.
		if nouns := contract.ParseTypeName(enum.Holder).Nouns; len(found) == 0 && (len(nouns) == 0 || len(enum.Holder) < 4) {
			found, _ = j.lifecycles.likest(j.valuesOf(enum), func(states *lifecycle, _ int) bool {
				return states.isNamedBy(enum.Context) && states.shared(j.valuesOf(enum)) == len(j.valuesOf(enum))
			})
		}
		if len(found) > 0 {
			j.states(enum, found, isSure, enum.As)
		}
	}
}

// worksWith reports whether a repo shows that by a name such as node or action it means the API's resource.
func (j *wireJudge) worksWith(states *lifecycle, compared *fact.Enum) bool {
	folds, resource := j.valuesOf(compared), states.members[0].Resource
	if shared := states.shared(folds); shared > 0 || len(folds) > 2 {
		return shared*2 >= len(folds)
	}
	if j.role == "sdk" || slices.ContainsFunc(j.refs, func(ref Ref) bool {
		return ref.Symbol != nil && ref.Trust == fact.Exact && !ref.Passing && ref.Symbol.Base().Resource == resource
	}) {
		return true
	}
	// The product's main resource needs no introduction.
	own := slices.DeleteFunc(slices.Clone(j.types.all), func(t *wireType) bool { return t.resources[0] != states.resources[0] })
	return len(own)*5 >= len(j.types.all)
}

// heldBy lists the lifecycles of what an enum's holder is named after.
func (j *wireJudge) heldBy(enum *fact.Enum) (found []*lifecycle) {
	holder, member := contract.ParseTypeName(enum.Holder), contract.ParseTypeName(enum.Holder+"_"+enum.Field)
	for _, t := range j.types.byMember[j.fold(enum.Field)] {
		if holder.EndsWith(t.name) {
			found = append(found, j.lifecycles.byName[t.byFold[j.fold(enum.Field)].Of]...)
		}
	}
	for _, states := range j.lifecycles.all {
		isOfResource := enum.Field == "" && len(holder.Nouns) > 0 && holder.Nouns[len(holder.Nouns)-1] == states.resources[0]
		if (member.EndsWith(states.name) || isOfResource) && !slices.Contains(found, states) {
			found = append(found, states)
		}
	}
	return found
}

// lifecyclesOf pairs a declared or a listed enum: by its name or its holder, and else by its values.
func (j *wireJudge) lifecyclesOf(enum *fact.Enum) (found []*lifecycle, isSure bool) {
	name, folds := contract.ParseTypeName(enum.Name), j.valuesOf(enum)
	named := j.heldBy(&fact.Enum{Holder: enum.Holder + enum.Name})
	found, shared := j.lifecycles.likest(folds, func(states *lifecycle, _ int) bool {
		return slices.Contains(named, states) && (enum.Name == "" || len(name.Nouns) <= max(1, len(states.name.Nouns)))
	})
	if shared*2 >= len(folds) && (shared > 1 || shared > 0 && enum.Name != "") {
		return found, shared*3 >= len(folds)*2 || j.role == "sdk" || enum.As == fact.Documented
	}
	if len(name.Nouns) > 0 {
		return nil, false // the states of something else
	}
	found, shared = j.lifecycles.likest(folds, func(states *lifecycle, _ int) bool { return states.isNamedBy(enum.Context) })
	if shared < 2 || shared*3 < len(folds)*2 {
		return nil, false
	}
	return found, shared > 2 && shared*4 >= len(folds)*3 && shared*2 >= len(found[0].members)
}

func (j *wireJudge) states(enum *fact.Enum, lifecycles []*lifecycle, isSure bool, as fact.As) {
	j.isPaired[enum] = true
	first := lifecycles[0]
	// One reply may list a part of a lifecycle, and a client use the whole for it.
	for _, other := range j.lifecycles.all {
		shared := 0
		for fold := range first.byFold {
			shared += other.shared([]string{fold})
		}
		if other.resources[0] == first.resources[0] && shared*4 >= min(len(first.members), len(other.members))*3 && !slices.Contains(lifecycles, other) {
			lifecycles = append(slices.Clip(lifecycles), other)
		}
	}
	for _, value := range enum.Values {
		refs := len(j.refs)
		for _, states := range lifecycles {
			// Prose writes a state as it likes.
			if state := states.byFold[j.fold(value.Text)]; state != nil && (!enum.IsCompared || !isSure || slices.Contains(states.names(), value.Text)) {
				j.refs = append(j.refs, refTo(state, value.Text, value.Place, as))
				j.refs[len(j.refs)-1].Passing = !isSure
			}
		}
		if len(j.refs) > refs || (enum.IsCompared || len(enum.Values) == 1) && contract.IsOutcome(value.Text) {
			continue
		}
		ref := Ref{ID: first.id, Written: value.Text, Place: value.Place, As: as, Verdict: Unverified}
		switch ref.ID.Name = value.Text; {
		case !isSure:
			ref.Why, ref.Trust = "it is not sure to be a state of the API's", fact.Guessed
		case slices.ContainsFunc(lifecycles, func(states *lifecycle) bool { return !states.isComplete }):
			ref.Why = "the states of its lifecycle are not all known"
		default:
			ref.Verdict, ref.Detail = Wrong, WireFault{Accepted: first.names()}
		}
		j.refs = append(j.refs, ref)
	}
}
