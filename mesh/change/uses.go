package change

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// OfUses compares what a repo uses before and after. A surface is added when
// the repo takes it up or gains a use of it that is not valid, and changed
// when the repo lets go of it. Moving or repeating a valid use is no change.
func OfUses(before, after []usage.Ref) []Change {
	type use struct {
		id    contract.ID
		valid bool
	}
	count := func(refs []usage.Ref) (map[use]int, []*usage.Ref) {
		counts := map[use]int{}
		var firsts []*usage.Ref
		for i := range refs {
			ref := &refs[i]
			if ref.Passing || ref.Written == "" || ref.Verdict == usage.Incidental || ref.Trust >= fact.Disclaimed || (ref.Endpoint != nil && ref.Endpoint.Internal) {
				continue
			}
			key := use{ref.ID, ref.Verdict == usage.Valid}
			if counts[key]++; counts[key] == 1 {
				firsts = append(firsts, ref)
			}
		}
		return counts, firsts
	}
	old, oldRefs := count(before)
	now, nowRefs := count(after)
	var changes []Change
	for _, ref := range nowRefs {
		key := use{ref.ID, ref.Verdict == usage.Valid}
		if old[key] == 0 || (ref.Verdict == usage.Wrong && now[key] > old[key]) {
			changes = append(changes, Change{Kind: Added, After: ref.ID, Name: nameOf(ref)})
		}
	}
	for _, ref := range oldRefs {
		if key := (use{ref.ID, true}); ref.Verdict == usage.Valid && now[key]+now[use{ref.ID, false}] == 0 {
			changes = append(changes, Change{Kind: Changed, After: ref.ID, Name: nameOf(ref), Detail: "no longer " + string(ref.As) + " here"})
		}
	}
	return changes
}

func nameOf(ref *usage.Ref) string {
	switch {
	case ref.Endpoint != nil:
		return ref.Endpoint.String()
	case ref.ID.Kind == contract.EndpointKind:
		return ref.Written
	case ref.ID.Kind == contract.CommandKind:
		return ref.ID.Command
	}
	return ref.ID.Name
}
