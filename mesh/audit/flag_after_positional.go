package audit

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// FlagAfterPositional is a flag that its command has, in a place where its parser has stopped reading flags.
const FlagAfterPositional = "flag-after-positional"

var fateOfLateFlags = map[string]string{
	contract.Dropped: "ignores it", contract.Positional: "takes it for another argument", contract.Rejected: "refuses it",
}

func init() {
	register(Rule{
		Name: FlagAfterPositional, Consequence: Silent, check: flagAfterPositional,
		Summary: "A flag that its command does not read, because it follows a positional.",
	})
}

func flagAfterPositional(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong || ref.Flag == nil || ref.Misfit != 0 {
		return nil
	}
	bare := ref.Written + " follows a positional"
	return &Verdict{
		Rule:   FlagAfterPositional,
		Fault:  bare + ", where " + quoted(ref.Program.CLI.Title(ref.At)) + " " + cmp.Or(fateOfLateFlags[ref.At.LateFlags.Others], "does not read it"),
		Bare:   bare + ", where it is not read",
		Advice: "move it before the first positional",
	}
}
