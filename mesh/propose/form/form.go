// Package form learns from the entries of a table, a list or a type how one more is written, and where.
package form

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Where returns the items that pass a test.
func Where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// Most reports whether there are items, and at least half of them pass a test.
func Most[T any](items []T, test func(T) bool) bool {
	return len(items) > 0 && 2*len(Where(items, test)) >= len(items)
}

// Commonest returns the value that most items have, and of equals the one that gets there first.
func Commonest[T any, V comparable](items []T, value func(T) V) (best V) {
	counts, most := map[V]int{}, 0
	for _, item := range items {
		v := value(item)
		if counts[v]++; counts[v] > most {
			best, most = v, counts[v]
		}
	}
	return best
}

// Narrow keeps the items that pass each test in turn, and skips a test that none passes.
func Narrow[T any](items []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if passed := Where(items, test); len(passed) > 0 {
			items = passed
		}
	}
	return items
}

// Slot is an entry's name, and the place of its declaration if it has one.
type Slot struct {
	Name     string
	Declared fact.Place
}

// Two entries are in order by chance as often as not.
const minSorted = 3

// Position returns how many of the slots go before a new one: by the alphabet if they follow it, else by the order
// of the declarations if they follow that, else all that are declared. sorts says that others of their kind are sorted.
func Position(slots []Slot, added Slot, sorts bool) int {
	declared := Where(slots, func(s Slot) bool { return s.Declared != fact.Place{} })
	isDeclaredOrder := slices.IsSortedFunc(declared, func(a, b Slot) int { return a.Declared.Compare(b.Declared) })
	for _, some := range [][]Slot{slots, declared} {
		order := alphabetOf(some)
		if order == nil || len(some) == 0 || (!sorts && (len(some) < minSorted || (len(some) == minSorted && isDeclaredOrder && added.Declared.Line > 0))) {
			continue
		}
		if next := slices.IndexFunc(some, func(s Slot) bool { return order(s, added) > 0 }); next >= 0 {
			return slices.Index(slots, some[next])
		}
		return slices.Index(slots, some[len(some)-1]) + 1
	}
	if len(declared) == 0 {
		return len(slots)
	}
	beside := Where(declared, func(s Slot) bool { return s.Declared.File == added.Declared.File })
	earlier := Where(beside, func(s Slot) bool { return s.Declared.Compare(added.Declared) <= 0 })
	switch {
	case len(earlier) == len(beside) || !isMostlyOrdered(beside):
		return slices.Index(slots, declared[len(declared)-1]) + 1
	case len(earlier) == 0:
		return slices.Index(slots, beside[0])
	}
	return slices.Index(slots, slices.MaxFunc(earlier, func(a, b Slot) int { return a.Declared.Compare(b.Declared) })) + 1
}

func isMostlyOrdered(slots []Slot) bool {
	steps := 0
	for i := 1; i < len(slots); i++ {
		if slots[i-1].Declared.Compare(slots[i].Declared) > 0 {
			steps++
		}
	}
	return 4*steps <= len(slots)
}

// IsSorted reports whether some slots are in alphabetical order.
func IsSorted(slots []Slot) bool { return alphabetOf(slots) != nil }

// alphabetOf returns the order that the names are in, with or without regard to case and punctuation, or nil.
func alphabetOf(slots []Slot) func(a, b Slot) int {
	for _, key := range []func(string) string{strings.ToLower, strings.Clone, contract.Fold} {
		if order := func(a, b Slot) int { return strings.Compare(key(a.Name), key(b.Name)) }; slices.IsSortedFunc(slots, order) {
			return order
		}
	}
	return nil
}

// MayOmit reports whether a field may be absent. Where its declaration does not settle that, those that are declared alike do.
func MayOmit(field *contract.Field) (may, isSure bool) {
	switch {
	case field.Required:
		return false, true
	case field.Omitted || field.Optional || (field.In == fact.InRequests && (!field.InCode || field.Pointer)):
		return true, true
	}
	return field.In != fact.InResponses || (!field.InCode && !field.Promised), false
}
