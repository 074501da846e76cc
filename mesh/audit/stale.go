package audit

import (
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// DeprecatedUse is a use of an old name that still works.
const DeprecatedUse = "deprecated-use"

var unknownRules = map[contract.Kind]string{
	contract.CommandKind: UnknownCommand, contract.FlagKind: UnknownFlag, contract.EndpointKind: UnknownEndpoint,
}

// Stale judges a use that was valid before a change to its surface. now is the
// same token under the new declarations, or nil if that is no longer valid.
func Stale(was, now *usage.Ref, c change.Change, origin string) *Verdict {
	subject := was.Written
	switch was.ID.Kind {
	case contract.FlagKind:
		subject += " on " + quoted(was.Program.CLI.Title(was.At))
	case contract.CommandKind:
		subject = quoted(was.ID.Command)
	}
	verdict := &Verdict{Rule: unknownRules[was.ID.Kind], Fault: subject + " is gone with this change to " + origin}
	switch {
	case c.Kind == change.Renamed && now == nil:
		verdict.Fault, verdict.Advice = subject+" is renamed by this change to "+origin, "use "+c.Name
	case c.Kind == change.Renamed && usesOldName(was):
		verdict.Rule, verdict.Warning = DeprecatedUse, true
		verdict.Fault, verdict.Advice = subject+" is renamed by this change to "+origin+", and still accepted", "use "+c.Name
	case now != nil:
		return nil
	case c.Kind == change.Changed:
		verdict.Advice = "use " + c.Name
	}
	return verdict
}

// usesOldName reports whether a use spells the name itself, and not an alias that outlives it.
func usesOldName(was *usage.Ref) bool {
	if was.Flag != nil {
		return contract.Dashed(was.Written) == was.Flag.Name
	}
	return was.Command != nil && was.Written == was.Command.Name()
}

// Pinned softens the verdict on a use that is valid at the ref which its repo is pinned to.
func Pinned(v *Verdict, owner, ref string) {
	v.Warning, v.Fault = true, v.Fault+" (it still works at "+ref+", where "+owner+" is pinned)"
}
