package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownError is an error code that the API does not answer with.
const UnknownError = "unknown-error"

func init() {
	register(Rule{
		Name: UnknownError, Consequence: Silent, check: unknownError, unknown: contract.ErrorKind,
		Summary: "An error code that the API does not answer with.",
	})
}

func unknownError(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.ID.Kind != contract.ErrorKind {
		return nil
	}
	declared, _ := ref.Detail.([]string)
	fault := ref.ID.Owner + " has no error code " + quoted(ref.Written)
	return &Verdict{Rule: UnknownError, Fault: fault, Bare: fault, Advice: choices(ref.Written, "its codes are %s", declared)}
}
