package extract

import (
	"reflect"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// joined adds to the first pass what only the second has found. Neither looks for named kinds.
func joined(first, second fact.Uses) fact.Uses {
	all := second
	all.Calls = union(first.Calls, second.Calls, func(c *fact.Call) fact.Place { return c.Place }, func(a, b fact.Call) bool {
		a.Relay, a.Unattended = b.Relay, b.Unattended // the first pass has seen more callers
		return reflect.DeepEqual(a, b)
	})
	all.Requests = union(first.Requests, second.Requests, func(r *fact.Request) fact.Place { return r.Place }, func(a, b fact.Request) bool {
		a.Relay = b.Relay
		return reflect.DeepEqual(a, b)
	})
	all.Options = union(first.Options, second.Options, func(o *fact.Option) fact.Place { return o.Flag.Place }, func(a, b fact.Option) bool {
		return a.Flag == b.Flag && a.Trust == b.Trust && slices.EqualFunc(a.Contexts, b.Contexts, func(a, b fact.Context) bool {
			return a.Heading == b.Heading && slices.Equal(a.Words, b.Words)
		})
	})
	problem := func(p *fact.Problem) fact.Place { return p.Place }
	all.Problems, all.Skipped = union(first.Problems, second.Problems, problem, isEqual), union(first.Skipped, second.Skipped, problem, isEqual)
	all.Unread = union(first.Unread, second.Unread, func(w *fact.Word) fact.Place { return w.Place }, isEqual)
	slices.SortFunc(all.Unread, func(a, b fact.Word) int { return a.Place.Compare(b.Place) })
	return all
}

func union[T any](first, second []T, placeOf func(*T) fact.Place, isSame func(a, b T) bool) []T {
	if len(second) == 0 {
		return first
	}
	if len(first) == 0 {
		return second
	}
	known := map[fact.Place][]int{}
	for i := range second {
		known[placeOf(&second[i])] = nil
	}
	for i := range first {
		if others, isShared := known[placeOf(&first[i])]; isShared {
			known[placeOf(&first[i])] = append(others, i)
		}
	}
	return append(first, slices.DeleteFunc(second, func(each T) bool {
		return slices.ContainsFunc(known[placeOf(&each)], func(i int) bool { return isSame(first[i], each) })
	})...)
}

func isEqual[T comparable](a, b T) bool { return a == b }
