package audit

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownFlag is a flag that its command does not accept.
const UnknownFlag = "unknown-flag"

func init() {
	register(Rule{
		Name: UnknownFlag, Consequence: Loud, check: unknownFlag, unknown: contract.FlagKind,
		Summary: "A flag that its command does not accept.",
	})
}

func unknownFlag(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong || ref.ID.Kind != contract.FlagKind {
		return nil
	}
	cli := ref.Program.CLI
	verdict := &Verdict{Rule: UnknownFlag, Fault: quoted(cli.Title(ref.At)) + " has no flag " + ref.Written, Bare: "this command has no flag " + ref.Written}
	if flag, _ := cli.Lookup(ref.At, ref.Written); flag != nil {
		verdict.Advice = "write " + contract.Dashed(ref.Written) // the dashes are wrong
		return verdict
	}
	var accepted []string
	for owner := ref.At; owner != nil; owner = cli.Parent(owner) {
		for _, flag := range owner.Flags {
			if (owner == ref.At || flag.Inherited) && !flag.Hidden && flag.Deprecated == "" {
				accepted = append(accepted, flag.Name)
			}
		}
	}
	elsewhere := slices.DeleteFunc(cli.Declaring(ref.Written), func(c *contract.Command) bool { return c.Flag(ref.Written).Hidden })
	slip := ""
	if len(elsewhere) == 0 { // a flag that exists is on the wrong command, not misspelt
		slip = contract.Closest(ref.Written, accepted)
	}
	verdict.Advice = sentences(
		when("it exists on %s", List(titles(cli, elsewhere))),
		cmp.Or(when("did you mean %s?", slip), when("this command takes %s", List(accepted)), "this command takes no flags"),
	)
	return verdict
}
