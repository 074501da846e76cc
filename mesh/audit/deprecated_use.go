package audit

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// DeprecatedUse is a use of a deprecated surface, or of an old name, that still works.
const DeprecatedUse = "deprecated-use"

func init() {
	register(Rule{
		Name: DeprecatedUse, Consequence: Stale,
		Summary: "A deprecated surface, or an old name, that is still accepted.",
	})
}

// Deprecated warns of a valid use of what its owner has deprecated. A manual
// that lists a flag or an endpoint, and does not call it, is right to do so.
func Deprecated(ref *usage.Ref) *Verdict {
	if ref.Verdict != usage.Valid || ref.Trust > fact.Loose || ref.Passing || (ref.As != fact.Used && ref.Call == nil) {
		return nil
	}
	var subject, notice string
	switch {
	case ref.Flag != nil && ref.Flag.Deprecated != "":
		subject, notice = ref.Written+" on "+quoted(ref.Program.CLI.Title(ref.At)), ref.Flag.Deprecated
	case ref.Command != nil && ref.Command.Deprecated != "":
		subject, notice = quoted(ref.Command.Path), ref.Command.Deprecated
	case ref.Endpoint != nil && ref.Endpoint.Deprecated:
		subject = ref.Endpoint.String()
	case ref.Symbol != nil && ref.Symbol.Base().Deprecated:
		subject = quoted(ref.Symbol.Base().Title())
	default:
		return nil
	}
	return &Verdict{Rule: DeprecatedUse, Warning: true, Fault: subject + " is deprecated", Bare: ref.Written + " is deprecated", Advice: strings.TrimSuffix(notice, ".")}
}
