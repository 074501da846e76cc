package change

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// OfAPI compares two versions of an API. Internal endpoints are no shared surface.
func OfAPI(before, after *contract.API) []Change {
	absent := func(from, other *contract.API) (endpoints []*contract.Endpoint) {
		for i := range from.Endpoints {
			if e := &from.Endpoints[i]; !e.Internal && (other.Find(e.Key()) == nil || other.Find(e.Key()).Internal) {
				endpoints = append(endpoints, e)
			}
		}
		return endpoints
	}
	gone := slices.DeleteFunc(absent(before, after), func(e *contract.Endpoint) bool { return before.MayHaveMore(e.Path) || after.MayHaveMore(e.Path) })
	came := absent(after, before)
	pairs := pairUp(gone, came,
		func(old, now *contract.Endpoint) bool {
			return old.Handler != "" && old.Handler == now.Handler && isOneStepFrom(old, now)
		},
		func(old, now *contract.Endpoint) bool { return old.Handler != "" && old.Handler == now.Handler },
		func(old, now *contract.Endpoint) bool {
			// A handler that is renamed along with its route keeps its line.
			return isOneStepFrom(old, now) && (old.Handler == "" || now.Handler == "" || old.Place == now.Place)
		},
	)
	var changes []Change
	for _, old := range gone {
		if now := pairs[old]; now != nil {
			changes = append(changes, Change{Kind: Renamed, Before: old.ID(), After: now.ID(), Name: now.String(), Previous: old.String()})
			came = slices.DeleteFunc(came, func(e *contract.Endpoint) bool { return e == now })
		} else {
			changes = append(changes, Change{Kind: Removed, Before: old.ID(), Name: old.String()})
		}
	}
	for _, now := range came {
		changes = append(changes, Change{Kind: Added, After: now.ID(), Name: now.String()})
	}
	for _, now := range after.Endpoints {
		if old := before.Find(now.Key()); old != nil && !old.Internal && !now.Internal && old.Deprecated != now.Deprecated {
			detail := differences([3]string{"deprecated", yesNo(old.Deprecated), yesNo(now.Deprecated)})
			changes = append(changes, Change{Kind: Changed, Before: old.ID(), After: now.ID(), Name: now.String(), Detail: detail})
		}
	}
	return changes
}

// isOneStepFrom reports whether two endpoints differ in just their method, their base or one segment.
func isOneStepFrom(old, now *contract.Endpoint) bool {
	a, b := contract.ParseRoute(old.Path), contract.ParseRoute(now.Path)
	if len(a.Segments) != len(b.Segments) {
		return false
	}
	steps := 0
	for _, differs := range []bool{old.Method != now.Method, !slices.Equal(a.Base, b.Base)} {
		if differs {
			steps++
		}
	}
	for i := range a.Segments {
		if a.Segments[i] != b.Segments[i] {
			steps++
		}
	}
	return steps == 1
}
