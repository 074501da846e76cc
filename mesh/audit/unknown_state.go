package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownState is a state that its lifecycle lacks.
const UnknownState = "unknown-state"

func init() {
	register(Rule{
		Name: UnknownState, Consequence: Silent, check: unknownState, unknown: contract.StateKind,
		Summary: "A state that the resource is never in.",
	})
}

func unknownState(ref *usage.Ref, _ *contract.Contract) *Verdict {
	fault, ok := ref.Detail.(usage.WireFault)
	if !ok || ref.ID.Kind != contract.StateKind {
		return nil
	}
	bare := ref.ID.Owner + " has no state " + quoted(ref.Written)
	return &Verdict{Rule: UnknownState, Fault: bare + " in " + ref.ID.Type, Bare: bare + " there", Advice: choices(ref.Written, "its states are %s", fault.Accepted)}
}
