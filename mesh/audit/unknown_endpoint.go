package audit

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// The rules for a request that no endpoint serves.
const (
	UnknownEndpoint = "unknown-endpoint"
	// NeedsBackend is an UnknownEndpoint that the current change adds to a client.
	NeedsBackend = "needs-backend"
)

func unknownEndpoint(ref *usage.Ref, c *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong || ref.ID.Kind != contract.EndpointKind {
		return nil
	}
	var methods []string
	for _, other := range ref.Others {
		if !other.Internal {
			methods = append(methods, other.Method)
		}
	}
	fault := c.APIOwner + " has no endpoint " + ref.Written
	return &Verdict{
		Rule:   UnknownEndpoint,
		Fault:  fault,
		Bare:   fault,
		Advice: cmp.Or(when("that path takes %s", List(methods)), when("did you mean %s?", c.API.Closest(ref.ID.Name))),
	}
}

// AsNeedsBackend turns the verdict on a newly added request into NeedsBackend.
func AsNeedsBackend(v *Verdict) {
	v.Rule = NeedsBackend
	v.Add(", so this change needs the backend first")
}
