package mesh

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

func listOf(targets []target) string {
	var names []string
	for _, t := range targets {
		names = append(names, t.title())
	}
	return audit.List(report.Distinct(names))
}

// reason says why the cell has its status. With secret set it names no declaration.
func (cell *cell) reason(secret bool) string {
	m, s := cell.member, cell.subject
	on := func(preposition string, targets []target) string {
		if secret || len(targets) == 0 || s.Kind == contract.EndpointKind || (s.Kind == contract.CommandKind && len(s.targets) == 1) {
			return ""
		}
		if s.Kind.IsNamed() {
			if len(s.targets) == 1 {
				return ""
			}
			preposition = "in"
		}
		return " " + preposition + " " + listOf(targets)
	}
	switch cell.ground {
	case matrix.Unreadable:
		if m.unreadable() == nil && !cell.lacksFiles() {
			return "its declarations could not be read"
		}
		return "could not be read"
	case matrix.WrongUse:
		return cell.wrongUses(secret)
	case matrix.Undecided:
		return cell.doubt()
	case matrix.Lacks:
		lacking := cell.byGround[matrix.Lacks]
		reason := cell.lack(on("on", lacking), lacking, secret)
		if has := on("on", cell.byGround[matrix.Has]); has != "" {
			reason += "; has it" + has
		}
		return reason
	case matrix.Has:
		return cell.presence(on("on", cell.byGround[matrix.Has]))
	case matrix.Waived:
		return "waived: " + cell.waiver
	}
	return cell.unconcern()
}

func (cell *cell) count(test func(judged) bool) int {
	// One token may stand for the same name in several types.
	tokens := map[usage.Token]bool{}
	for _, use := range cell.uses {
		if test(use) {
			tokens[use.Token()] = true
		}
	}
	return len(tokens)
}

func (cell *cell) wrongUses(secret bool) string {
	kind := "wrong"
	var commands []string
	for _, use := range cell.uses {
		if use.isStale {
			kind = "stale"
		}
		if use.fault != nil && use.ID.Kind == contract.FlagKind && !secret {
			commands = append(commands, use.Program.CLI.Title(use.At))
		}
	}
	reason := report.Plural(cell.count(func(use judged) bool { return use.fault != nil }), kind+" use")
	if len(commands) > 0 {
		reason += " on " + audit.List(report.Distinct(commands))
	}
	if valid := cell.count(func(use judged) bool { return use.fault == nil && use.Verdict == usage.Valid }); valid > 0 {
		reason += fmt.Sprintf("; %d valid", valid)
	}
	return reason
}

func (cell *cell) doubt() string {
	unverified := cell.count(func(use judged) bool { return use.Verdict == usage.Unverified })
	switch {
	case len(cell.problems) > 0:
		return cell.problems[0].Place.File + " could not be checked"
	case unverified > 0:
		return report.Plural(unverified, "use") + " could not be followed"
	case cell.blind && cell.subject.Kind.IsNamed() && len(cell.mentions[cell.subject.Name]) > 0:
		return "names it in " + report.Plural(len(cell.mentions[cell.subject.Name]), "place") + ", unverified: there are no declarations to check against"
	case cell.isOwner:
		return "its " + cell.subject.Kind.Noun() + " there are not all known"
	}
	return "does not use it; whether it must depends on declarations that could not be read"
}

func (cell *cell) lack(on string, lacking []target, secret bool) string {
	switch role, kind := cell.member.Role, cell.subject.Kind; {
	case role == config.ControlPlane:
		return "does not serve it"
	case role == config.Docs:
		return "does not document it" + on
	case kind == contract.EndpointKind && role == config.SDK:
		return "does not call it"
	case kind.IsNamed() && role == config.SDK:
		return "does not have it" + on
	case secret:
		return "uses what it belongs to, but not this"
	case kind.IsNamed():
		return "works with " + cmp.Or(lacking[0].resource(), lacking[0].title()) + ", but does not have it" + on
	case kind == contract.EndpointKind:
		return "calls other /" + lacking[0].resource() + " endpoints, but not this one"
	case kind == contract.CommandKind:
		return "calls other " + lacking[0].command.ParentPath() + " commands, but not this one"
	}
	return "calls " + listOf(lacking) + " without it"
}

func (cell *cell) presence(on string) string {
	kind := cell.subject.Kind
	by := func(as fact.As) int {
		return cell.count(func(use judged) bool { return use.Verdict == usage.Valid && use.As == as })
	}
	switch unverified := cell.count(func(use judged) bool { return use.Verdict == usage.Unverified }); {
	case len(cell.declared) > 0 && (kind == contract.ToolKind || kind == contract.EnvKind) && by(fact.Documented) == 0:
		return "declares it" + on + "; its own docs do not name it"
	case len(cell.declared) > 0:
		return "declares it" + on
	case by(fact.Used) > 0:
		return "uses it" + on + " in " + report.Plural(by(fact.Used), "place")
	case by(fact.Documented) > 0:
		return "documents it" + on
	case len(cell.counterparts) > 0:
		return "has its counterpart " + cell.counterparts[0].Counterpart
	default:
		return "uses it in " + report.Plural(unverified, "place") + ", unverified: there are no declarations to check against"
	}
}

func (cell *cell) unconcern() string {
	m, s := cell.member, cell.subject
	duty := matrix.DutyOf(string(m.Role), string(s.Kind))
	switch {
	case s.Change == change.Removed && m.Name == s.Origin:
		return "removed it"
	case cell.isOwner && len(s.targets) == 0:
		return "does not declare it"
	case len(s.targets) == 0:
		return "does not use it"
	case m.tree == nil:
		return "has no files to check"
	case s.Kind == contract.LimitKind && !slices.ContainsFunc(s.targets, func(t target) bool { return t.symbol.Base().Package != contract.InCode }):
		return "no repo must follow a limit from code"
	case !slices.ContainsFunc(s.targets, func(t target) bool { return t.isAnnounced() }):
		return "it is hidden, deprecated or internal, so no repo must follow"
	case cell.isPinnedBefore:
		return "it is newer than the version that this repo is pinned to"
	case duty == matrix.Never:
		return fmt.Sprintf("the role %s need not follow %s", m.Role, s.Kind.Noun())
	case s.isLetGoBySibling(m):
		return "does not use it"
	case s.Kind.IsNamed() && m.Role == config.Docs:
		return "the docs of its own repo name it"
	case s.Kind.IsNamed():
		return "does not use what it belongs to"
	case s.Kind == contract.EndpointKind:
		return "does not call that resource"
	case s.Kind == contract.CommandKind:
		return "does not call that group"
	}
	return "does not call a command that has it"
}
