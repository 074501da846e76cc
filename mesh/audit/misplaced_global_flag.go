package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// MisplacedGlobalFlag is a flag of the program that stands after a command, where it is not read.
const MisplacedGlobalFlag = "misplaced-global-flag"

func init() {
	register(Rule{
		Name: MisplacedGlobalFlag, Consequence: Loud, check: misplacedGlobalFlag,
		Summary: "A flag of the program after a command, where it is not read.",
	})
}

func misplacedGlobalFlag(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong || ref.ID.Kind != contract.FlagKind || ref.Flag != nil {
		return nil
	}
	cli := ref.Program.CLI
	if cli.Parser == contract.Cobra || cli.Root.Flag(ref.Written) == nil {
		return nil
	}
	return &Verdict{
		Rule:   MisplacedGlobalFlag,
		Fault:  quoted(cli.Title(ref.At)) + " has no flag " + ref.Written,
		Bare:   "this command has no flag " + ref.Written,
		Advice: "it is a global flag, which goes before the command: " + quoted(ref.Program.Names[0]+" "+ref.Written+" … "+ref.At.Path),
	}
}
