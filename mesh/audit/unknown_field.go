package audit

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownField is a member of a type, a body or a table that the API's type lacks.
const UnknownField = "unknown-field"

func init() {
	register(Rule{
		Name: UnknownField, Consequence: Silent, check: unknownField, unknown: contract.FieldKind,
		Summary: "A field that the API's type does not have.",
	})
}

func unknownField(ref *usage.Ref, _ *contract.Contract) *Verdict {
	fault, ok := ref.Detail.(usage.WireFault)
	if !ok || ref.ID.Kind != contract.FieldKind || fault.Mismatch != 0 {
		return nil
	}
	return &Verdict{
		Rule:   UnknownField,
		Fault:  ref.ID.Owner + " has no field " + quoted(ref.Written) + " in " + ref.ID.Type,
		Bare:   ref.ID.Owner + " has no field " + quoted(ref.Written) + " there",
		Advice: sentences(when("it is a field of %s", List(fault.Elsewhere)), choices(ref.Written, "its fields are %s", fault.Accepted)),
	}
}

// choices suggests the name that was meant, or else lists them all.
func choices(written, format string, accepted []string) string {
	return cmp.Or(when("did you mean %s?", contract.Closest(written, accepted)), when(format, List(accepted)))
}
