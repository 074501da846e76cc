package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// shortestStem lets net stand for network.
const shortestStem = 3

// Words of a name that do not say what it names. A direction is one, since a restore or a rollback rightly reverses it.
var fillers = strings.Fields(`id ids name names or ref the my
	src source dst dest destination target old new from to before after in out input output left right base head`)

// swappedPair finds two positionals of which each is named like the other's place, and not like its own.
func swappedPair(run *contract.Invocation) []int {
	args, given := run.Command.Args, run.Positionals
	placed := min(len(args), len(given))
	if spread := slices.IndexFunc(given[:placed], func(word fact.Word) bool { return word.Spread }); spread >= 0 {
		placed = spread
	}
	belongsAt := func(from, to int) bool {
		return given[from].Text == fact.Hole && args[from].Required &&
			isNamedLike(given[from].Name, args[to].Name, args[from].Name) && !isNamedLike(given[from].Name, args[from].Name, args[to].Name)
	}
	for i := range placed {
		for j := i + 1; j < placed; j++ {
			if belongsAt(i, j) && belongsAt(j, i) {
				return []int{i, j}
			}
		}
	}
	return nil
}

// isNamedLike reports whether a name has a word that tells arg from other.
func isNamedLike(name, arg, other string) bool {
	return slices.ContainsFunc(contract.Words(arg), func(telling string) bool {
		return !slices.Contains(fillers, telling) && !slices.Contains(contract.Words(other), telling) &&
			slices.ContainsFunc(contract.Words(name), func(word string) bool {
				return contract.SameNoun(word, telling) || (len(word) >= shortestStem && !slices.Contains(fillers, word) && strings.HasPrefix(telling, word))
			})
	})
}
