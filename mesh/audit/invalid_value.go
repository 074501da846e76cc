package audit

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// InvalidValue is a flag's value outside its enum or range.
const InvalidValue = "invalid-value"

func init() {
	register(Rule{
		Name: InvalidValue, Consequence: Loud, check: invalidValue,
		Summary: "A flag's value outside its enum or range.",
	})
}

func invalidValue(ref *usage.Ref, _ *contract.Contract) *Verdict {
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
			when("its range is %s", strings.Join(ref.Flag.Range, " to ")),
			when("its values are %s", List(slices.Concat(ref.Flag.Enum, ref.Flag.ItemEnum))),
		),
	}
}
