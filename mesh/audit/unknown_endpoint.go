package audit

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownEndpoint is a request that no endpoint serves.
const UnknownEndpoint = "unknown-endpoint"

func init() {
	register(Rule{
		Name: UnknownEndpoint, Consequence: Loud, check: unknownEndpoint, unknown: contract.EndpointKind,
		Summary: "A request that no endpoint serves.",
	})
}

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
