package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// StaleLimit is a maximum, a minimum or a default that its owner no longer has.
const StaleLimit = "stale-limit"

func init() {
	register(Rule{
		Name: StaleLimit, Consequence: Stale, check: staleLimit, outdated: contract.LimitKind,
		Summary: "A maximum, a minimum or a default that differs from its declaration.",
	})
}

func staleLimit(ref *usage.Ref, _ *contract.Contract) *Verdict {
	limit, ok := ref.Symbol.(*contract.Limit)
	if !ok {
		return nil
	}
	bound, _ := ref.Detail.(fact.Bounds)
	bare := ref.Written + " is not the " + bound.String()
	return &Verdict{
		Rule: StaleLimit, Bare: bare, Warning: !limit.IsOfFlag(), // a field is tied by the words around it
		Fault:  bare + " of " + limit.Name + when(" on `%s`", limit.Type),
		Advice: "that is " + limit.Value(bound),
	}
}
