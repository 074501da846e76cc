package audit

import (
	"strings"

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
	group := cli.Parent(ref.At)
	for group != nil && group.Flag(ref.Written) == nil {
		group = cli.Parent(group)
	}
	if cli.Parser == contract.Cobra || group == nil || group.Flag(ref.Written).Inherited {
		return nil
	}
	whose := "a global flag"
	if group != cli.Root {
		whose = "a flag of " + quoted(group.Path)
	}
	line := strings.Fields(ref.Program.Names[0] + " " + group.Path + " " + ref.Written + " … " + strings.TrimPrefix(ref.At.Path, group.Path))
	return &Verdict{
		Rule:   MisplacedGlobalFlag,
		Fault:  quoted(cli.Title(ref.At)) + " has no flag " + ref.Written,
		Bare:   "this command has no flag " + ref.Written,
		Advice: "it is " + whose + ", which goes before the command: " + quoted(strings.Join(line, " ")),
	}
}
