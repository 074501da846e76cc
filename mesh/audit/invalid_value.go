package audit

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// InvalidValue is a value outside its enum or range.
const InvalidValue = "invalid-value"

func init() {
	register(Rule{
		Name: InvalidValue, Consequence: Loud, check: invalidValue,
		Summary: "A flag's value outside its enum or range.",
	})
}

var openEnds = strings.NewReplacer("-inf to ", "up to ", " to inf", " or more")

func invalidValue(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit == usage.BadArgument {
		arg := ref.At.Args[ref.Slots[0]]
		return &Verdict{
			Rule:   InvalidValue,
			Fault:  "<" + arg.Name + "> of " + quoted(ref.Program.CLI.Title(ref.At)) + " cannot be " + quoted(ref.Written),
			Bare:   "this command does not take " + quoted(ref.Written),
			Advice: "its values are " + List(arg.Enum),
		}
	}
	if ref.Misfit != usage.BadValue {
		return nil
	}
	name, value, _ := strings.Cut(ref.Written, " ")
	bare := name + " does not take " + quoted(value)
	return &Verdict{
		Rule:  InvalidValue,
		Fault: bare + " on " + quoted(ref.Program.CLI.Title(ref.At)),
		Bare:  bare,
		Advice: sentences(
			when("its range is %s", openEnds.Replace(strings.Join(ref.Flag.Range, " to "))),
			when("its values are %s", List(slices.Concat(ref.Flag.Enum, ref.Flag.ItemEnum))),
		),
	}
}
