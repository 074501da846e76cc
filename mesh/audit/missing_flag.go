package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// MissingFlag is a required flag that a call leaves out.
const MissingFlag = "missing-flag"

func init() {
	register(Rule{
		Name: MissingFlag, Consequence: Loud, check: missingFlag,
		Summary: "A call that leaves out a required flag.",
	})
}

func missingFlag(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit != usage.MissingFlag {
		return nil
	}
	var names []string
	for _, flag := range usage.LackedFlags(ref.Program.CLI, ref.Call) {
		names = append(names, flag.Name)
	}
	return &Verdict{
		Rule:    MissingFlag,
		Warning: ref.As == fact.Documented,
		Fault:   quoted(ref.Program.CLI.Title(ref.At)) + " is called without " + List(names) + ", which it requires",
		Bare:    quoted(ref.Written) + " is called without a flag that it requires",
	}
}
