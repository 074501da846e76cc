package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// SwappedArguments is a pair of positionals that stand in each other's place.
const SwappedArguments = "swapped-arguments"

func init() {
	register(Rule{
		Name: SwappedArguments, Consequence: Silent, check: swappedArguments,
		Summary: "Two positionals, each named like the other's place.",
	})
}

func swappedArguments(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit != usage.Swapped {
		return nil
	}
	first, second := quoted(ref.Written), quoted(usage.Spelled(ref.Call.Positionals[ref.Slots[1]]))
	bare := first + " and " + second + " are swapped, to judge by their names"
	return &Verdict{Rule: SwappedArguments, Fault: bare + ": the order is " + synopsis(ref), Bare: bare, Advice: "put " + second + " first"}
}
