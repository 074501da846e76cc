package extract

import (
	"reflect"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// joined adds to the first pass what only the second has found. Neither looks for named kinds.
func joined(first, second fact.Uses) fact.Uses {
	all := second
	all.Calls = union(first.Calls, second.Calls, func(c fact.Call) (fact.Place, any) {
		c.Relay, c.Unattended = false, false // the first pass has seen more callers
		return c.Place, c
	})
	all.Requests = union(first.Requests, second.Requests, func(r fact.Request) (fact.Place, any) {
		r.Relay = false
		return r.Place, r
	})
	all.Options = union(first.Options, second.Options, func(o fact.Option) (fact.Place, any) { return o.Flag.Place, o })
	problem := func(p fact.Problem) (fact.Place, any) { return p.Place, p }
	all.Problems, all.Skipped = union(first.Problems, second.Problems, problem), union(first.Skipped, second.Skipped, problem)
	all.Unread = union(first.Unread, second.Unread, func(w fact.Word) (fact.Place, any) { return w.Place, w })
	slices.SortFunc(all.Unread, func(a, b fact.Word) int { return a.Place.Compare(b.Place) })
	return all
}

func union[T any](first, second []T, identify func(T) (fact.Place, any)) []T {
	if len(second) == 0 {
		return first
	}
	known := map[fact.Place][]any{}
	for _, each := range first {
		place, identity := identify(each)
		known[place] = append(known[place], identity)
	}
	return append(first, slices.DeleteFunc(second, func(each T) bool {
		place, identity := identify(each)
		return slices.ContainsFunc(known[place], func(other any) bool { return reflect.DeepEqual(other, identity) })
	})...)
}
