// Package change compares two versions of what a repo declares or uses.
package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Kind is what happened to a surface.
type Kind string

// The kinds. A surface that is asked about by name is Queried.
const (
	Queried Kind = "queried"
	Added   Kind = "added"
	Removed Kind = "removed"
	Renamed Kind = "renamed"
	Changed Kind = "changed"
)

// Change is one surface that differs. Before is unset if it was added, After if it was removed.
type Change struct {
	Kind          Kind
	Before, After contract.ID
	// Name and Previous are the surface's names for people. Previous is set if it was renamed.
	Name, Previous string
	Detail         string
}

// pairUp matches what went with what came, by the strongest likeness first,
// and only where the match is the only one for both sides.
func pairUp[T comparable](gone, came []T, likenesses ...func(old, now T) bool) map[T]T {
	pairs, taken := map[T]T{}, map[T]bool{}
	for _, alike := range likenesses {
		free := func(old, now T) bool { return !taken[old] && !taken[now] && alike(old, now) }
		for _, old := range gone {
			matches := slices.DeleteFunc(slices.Clone(came), func(now T) bool { return !free(old, now) })
			if len(matches) == 1 && !slices.ContainsFunc(gone, func(rival T) bool { return rival != old && free(rival, matches[0]) }) {
				pairs[old], taken[old], taken[matches[0]] = matches[0], true, true
			}
		}
	}
	return pairs
}

func overlap(a, b []string) int {
	count := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}

// similar reports whether two texts share most of their words.
func similar(a, b string) bool {
	x, y := contract.Words(a), contract.Words(b)
	return len(x) > 0 && 3*overlap(x, y) >= 2*max(len(x), len(y))
}

// differences names the properties whose values differ. Each is a name and its two values.
func differences(properties ...[3]string) string {
	var found []string
	for _, p := range properties {
		if p[1] != p[2] {
			found = append(found, p[0]+" "+cmp.Or(p[1], "(none)")+" → "+cmp.Or(p[2], "(none)"))
		}
	}
	return strings.Join(found, ", ")
}

func yesNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}

func listed(values []string) string { return strings.Join(slices.Sorted(slices.Values(values)), "|") }
