package audit

import "github.com/meshcheck/meshcheck/mesh/contract"

// NeedsBackend is an unknown endpoint or wire field that the current change adds to a client.
const NeedsBackend = "needs-backend"

func init() {
	register(Rule{Name: NeedsBackend, Consequence: Loud, Summary: "A new request or wire field that the control plane does not have yet."})
}

// AsNeedsBackend turns the verdict on what a client has just added into NeedsBackend, if only the backend can mend it.
func AsNeedsBackend(v *Verdict) {
	if kind := Named(v.Rule).unknown; kind == contract.EndpointKind || kind == contract.FieldKind {
		v.Rule = NeedsBackend
		v.Add(", so this change needs the backend first")
	}
}
