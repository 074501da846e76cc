package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownEnv is an environment variable that nothing reads.
const UnknownEnv = "unknown-env"

func init() {
	register(Rule{
		Name: UnknownEnv, Consequence: Silent, check: unknownEnv, unknown: contract.EnvKind,
		Summary: "An environment variable of the product that nothing reads.",
	})
}

func unknownEnv(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.ID.Kind != contract.EnvKind {
		return nil
	}
	declared, _ := ref.Detail.([]string)
	fault := "nothing reads the variable " + ref.Written
	return &Verdict{Rule: UnknownEnv, Fault: fault, Bare: fault, Advice: choices(ref.Written, "the product reads %s", declared)}
}
