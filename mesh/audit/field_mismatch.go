package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// FieldMismatch is a field whose type or optionality disagrees with its owner's.
const FieldMismatch = "field-mismatch"

func init() {
	register(Rule{
		Name: FieldMismatch, Consequence: Loud, check: fieldMismatch, outdated: contract.FieldKind,
		Summary: "A field whose type or optionality disagrees with the API's.",
	})
}

func fieldMismatch(ref *usage.Ref, _ *contract.Contract) *Verdict {
	fault, _ := ref.Detail.(usage.WireFault)
	field, ok := ref.Symbol.(*contract.Field)
	if !ok || fault.Mismatch == 0 {
		return nil
	}
	name, declared := quoted(ref.Written), ref.ID.Owner+" "
	v := &Verdict{Rule: FieldMismatch, Warning: !fault.Breaks, Bare: name + " disagrees with " + ref.ID.Owner + " in its type or optionality"}
	switch fault.Mismatch {
	case usage.OtherType:
		v.Fault = name + " is " + fault.Holds + " here, but " + declared + "declares " + field.Title() + " as " + contract.Spell(field.Holds, field.Items)
	case usage.MayOmit:
		v.Fault, v.Advice = name+" is optional here, but "+declared+"requires "+field.Title(), "make it required"
	case usage.Omits:
		v.Fault, v.Advice = quoted(field.Name)+" is left out here, but "+declared+"requires "+field.Title(), "add it"
		v.Bare = "a field that " + declared + "requires is left out here"
	case usage.TakesPresent:
		v.Fault, v.Advice = name+" is taken for granted here, but "+declared+"may leave out "+field.Title(), "make it optional"
	case usage.TakesNotNull:
		v.Fault, v.Advice = name+" is never null here, but "+declared+"may send null for "+field.Title(), "allow null"
	}
	return v
}
