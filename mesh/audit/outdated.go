package audit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Outdated judges a use that was valid before a change to its surface. now is the
// same token under the new declarations, or nil if that is no longer valid.
func Outdated(was, now *usage.Ref, c change.Change, origin string) *Verdict {
	subject := was.Written
	switch was.ID.Kind {
	case contract.FlagKind:
		if c.Kind != change.Renamed { // a rename is one cause, on however many commands
			subject += " on " + quoted(was.Program.CLI.Title(was.At))
		}
	case contract.CommandKind:
		if subject = quoted(was.ID.Command); c.Kind == change.Changed { // it lost an alias
			subject = quoted(strings.TrimSpace(was.At.Path + " " + was.Written))
		}
	}
	verdict := &Verdict{Rule: ruleFor(was.ID.Kind, c.Kind), Fault: subject, Bare: was.Written}
	if c.Kind != change.Removed && c.Name != was.Written {
		verdict.Advice = "use " + c.Name
	}
	switch {
	case c.Kind == change.Renamed && now == nil:
		verdict.Add(" is renamed by this change to " + origin)
	case c.Kind == change.Renamed && usesOldName(was):
		verdict.Rule, verdict.Warning = DeprecatedUse, true
		verdict.Add(" is renamed by this change to " + origin + ", and still accepted")
	case now == nil && c.Kind == change.Changed && was.Symbol != nil:
		verdict.Add(" is outdated by this change to " + origin)
		verdict.Advice = strings.TrimPrefix(was.Symbol.Base().Title()+": "+c.Detail, was.Written+": ")
	case now == nil && was.ID.Kind == contract.LimitKind:
		verdict.Add(" is outdated by this change to " + origin)
		verdict.Advice = was.Symbol.Base().Title() + " has no such limit now"
	case now == nil:
		verdict.Add(" is gone with this change to " + origin)
	default:
		misfit := valueMisfit(was, now)
		if misfit == "" {
			return nil
		}
		verdict.Rule, verdict.Advice = InvalidValue, ""
		verdict.Add(" " + misfit + " with this change to " + origin)
	}
	return verdict
}

// valueMisfit says what is wrong with a call once its flag has turned into a switch, or stopped being one.
func valueMisfit(was, now *usage.Ref) string {
	before, after := flagUse(was), flagUse(now)
	if before == nil || after == nil || was.Flag.Type == "" || now.Flag.Type == "" || (was.Flag.Type == "bool") == (now.Flag.Type == "bool") {
		return ""
	}
	isTruthValue := func(word *fact.Word) bool {
		_, err := strconv.ParseBool(word.Text)
		return err == nil || !word.Literal()
	}
	switch {
	case now.Flag.Type == "bool" && before.Value != nil && (after.Value == nil || !isTruthValue(after.Value)):
		return "takes no value"
	case was.Flag.Type == "bool" && before.Value == nil && !now.Flag.Optional && now.Flag.Type != "count" && was.Trust == fact.Exact:
		return "needs a value"
	}
	return ""
}

func flagUse(ref *usage.Ref) *contract.FlagUse {
	if ref.Call == nil || ref.Flag == nil {
		return nil
	}
	if at := slices.IndexFunc(ref.Call.Flags, func(use contract.FlagUse) bool { return use.Flag == ref.Flag && use.Word.Place == ref.Place }); at >= 0 {
		return &ref.Call.Flags[at]
	}
	return nil
}

// usesOldName reports whether a use spells the name itself, and not an alias that outlives it.
func usesOldName(was *usage.Ref) bool {
	if was.Symbol != nil {
		return true
	}
	if was.Flag != nil {
		return contract.Dashed(was.Written) == was.Flag.Name
	}
	return was.Command != nil && was.Written == was.Command.Name()
}

// Pinned softens the verdict on a use that is valid at the ref which its repo is pinned to.
func Pinned(v *Verdict, owner, ref string) {
	v.Warning = true
	v.Add(" (it still works at " + ref + ", where " + owner + " is pinned)")
}
