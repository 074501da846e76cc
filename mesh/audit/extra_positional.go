package audit

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// ExtraPositional is a positional for which its command has no place.
const ExtraPositional = "extra-positional"

func init() {
	register(Rule{
		Name: ExtraPositional, Consequence: Silent, check: extraPositional,
		Summary: "A positional that its command ignores or refuses.",
	})
}

func extraPositional(ref *usage.Ref, _ *contract.Contract) *Verdict {
	if ref.Misfit != usage.ExtraArgument {
		return nil
	}
	fate, advice := "ignores", "leave it out"
	if ref.At.ExactArgs {
		fate = "refuses"
	}
	takes := " takes no further positional, and "
	if len(ref.At.Args) == 0 {
		var valued []string
		for _, flag := range ref.At.Flags {
			if flag.Type != "bool" && flag.Type != "count" && !flag.Hidden && flag.Deprecated == "" {
				valued = append(valued, flag.Name)
			}
		}
		takes, advice = " takes no positional, and ", advice+when(", or pass it by a flag: it has %s", List(valued))
	}
	return &Verdict{
		Rule:   ExtraPositional,
		Fault:  synopsis(ref) + takes + fate + " " + quoted(ref.Written),
		Bare:   quoted(ref.Written) + " is one positional too many",
		Advice: advice,
	}
}
