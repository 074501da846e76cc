package change

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// areOpposite reports whether two names say contrary things, so that a use of one must not become a use of the other.
func areOpposite(old, now string, isSwitch bool) bool {
	has := func(name, words string) bool { return overlap(contract.Words(name), strings.Fields(words)) > 0 }
	const negations = "no not non none never without disable disabled skip deny block exclude hide off insecure"
	return (isSwitch && has(old, negations) != has(now, negations)) || slices.ContainsFunc([][2]string{
		{"min minimum", "max maximum"}, {"include", "exclude"}, {"allow allowed allowlist", "deny denied denylist block blocked blocklist"},
	}, func(poles [2]string) bool {
		return has(old, poles[0]) != has(now, poles[0]) && has(old, poles[1]) != has(now, poles[1])
	})
}

// areUnrelated reports whether two fields are described, and share no telling word in their names and descriptions.
func areUnrelated(old, now *contract.Field) bool {
	telling := func(f *contract.Field) []string {
		const filler = "a an the of to in on for by is it its this that and or if be as with"
		return slices.DeleteFunc(contract.Words(f.Name+" "+f.Usage), func(word string) bool { return slices.Contains(strings.Fields(filler), word) })
	}
	return old.Usage != "" && now.Usage != "" && overlap(telling(old), telling(now)) == 0
}
