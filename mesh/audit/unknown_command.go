package audit

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownCommand is a word that names no command of its group.
const UnknownCommand = "unknown-command"

const maxNamesakes = 3

func init() {
	register(Rule{
		Name: UnknownCommand, Consequence: Loud, check: unknownCommand, unknown: contract.CommandKind,
		Summary: "A word that names no command of its group.",
	})
}

func unknownCommand(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong || ref.ID.Kind != contract.CommandKind {
		return nil
	}
	cli := ref.Program.CLI
	var names []string
	for _, child := range cli.Children(ref.At) {
		if !child.Hidden {
			names = append(names, child.Name())
		}
	}
	elsewhere := slices.DeleteFunc(slices.Clone(cli.Commands()), func(c *contract.Command) bool { return c.Name() != ref.Written })
	// A word such as `delete`, which many groups have, says nothing of where it belongs.
	if len(elsewhere) > maxNamesakes {
		elsewhere = nil
	}
	advice := sentences(when("did you mean `%s`?", contract.Closest(ref.Written, names)), when("there is %s", List(titles(cli, elsewhere))))
	if advice == "" && ref.At == cli.Root {
		advice = "if it is new, the checkout of " + ref.Program.Owner + " is stale"
	}
	return &Verdict{
		Rule:   UnknownCommand,
		Fault:  quoted(cli.Title(ref.At)) + " has no command " + quoted(ref.Written),
		Bare:   "there is no command " + quoted(ref.Written) + " here",
		Advice: cmp.Or(advice, when("it has %s", List(names))),
	}
}
