package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// MissingPositional is a required positional that a call with no terminal leaves out.
const MissingPositional = "missing-positional"

func init() {
	register(Rule{
		Name: MissingPositional, Consequence: Loud, check: missingPositional,
		Summary: "A call with no terminal that leaves out a required positional.",
	})
}

func missingPositional(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit != usage.MissingArgument {
		return nil
	}
	return &Verdict{
		Rule:   MissingPositional,
		Fault:  quoted(ref.Written) + " is called without <" + ref.At.Args[ref.Slots[0]].Name + ">",
		Bare:   quoted(ref.Written) + " is called with too few positionals",
		Advice: "write " + synopsis(ref),
	}
}
