package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// MissingFlagNoninteractive is a confirmation flag that a call with no terminal leaves out.
const MissingFlagNoninteractive = "missing-flag-noninteractive"

func init() {
	register(Rule{
		Name: MissingFlagNoninteractive, Consequence: Loud, check: missingFlagNoninteractive,
		Summary: "A call with no terminal that leaves out the flag which confirms it.",
	})
}

func missingFlagNoninteractive(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit != usage.MissingConfirmation {
		return nil
	}
	cli := ref.Program.CLI
	advice := "add " + ref.Flag.Name
	if cli.StopsAtPositional(ref.At) && len(ref.Call.Positionals) > 0 {
		advice += " before the first positional"
	}
	return &Verdict{
		Rule:   MissingFlagNoninteractive,
		Fault:  quoted(cli.Title(ref.At)) + " needs " + ref.Flag.Name + " when there is no terminal, and this caller has none",
		Bare:   quoted(ref.Written) + " needs a flag that confirms it when there is no terminal",
		Advice: advice,
	}
}
