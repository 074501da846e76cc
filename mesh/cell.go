package mesh

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// cell is all that is known of one repo and one subject.
type cell struct {
	subject *subject
	member  *member
	ground  matrix.Ground
	// isOwner says that the repo declares surfaces of this kind.
	isOwner bool
	// blind says that the declarations of this kind could not be read.
	blind bool
	// isPinnedBefore says that the repo is pinned to a version that lacks a target.
	isPinnedBefore bool

	declared     []target
	uses         []judged
	counterparts []report.Evidence
	mentions     map[string][]fact.Place
	problems     []fact.Problem
	// byGround holds the targets by the ground that each gives.
	byGround map[matrix.Ground][]target
	// lacking are the targets that the repo must take up, whatever is wrong with its other uses.
	lacking []target
	waiver  string
}

func (c *check) cell(s *subject, m *member) *cell {
	survey := c.surveys[m]
	cell := &cell{subject: s, member: m, blind: !c.isDeclared(s.Kind), byGround: map[matrix.Ground][]target{}, mentions: map[string][]fact.Place{}}
	cell.isOwner = m.owns(s.Kind)
	cell.uses = survey.bearingOn(s)
	for _, word := range s.words() {
		cell.mentions[word] = survey.mentionsOf(word, s.Kind)
	}
	cell.problems = c.problemsOf(s, m, cell.isOwner)
	anyUse := func(test func(judged) bool) bool { return slices.ContainsFunc(cell.uses, test) }
	common := matrix.Standing{
		Unreadable: m.unreadable() != nil || m.lacksDeclarations(s.Kind) || cell.lacksFiles(),
		WrongUse:   anyUse(func(use judged) bool { return use.fault != nil }),
	}
	unverified := anyUse(func(use judged) bool { return use.Verdict == usage.Unverified })
	var grounds []matrix.Ground
	for _, t := range s.targets {
		standing := common
		if t.owner == m.Name {
			cell.declared = append(cell.declared, t)
		}
		counterparts := c.counterpartsOf(s, &t, m)
		cell.counterparts = append(cell.counterparts, counterparts...)
		standing.Has = t.owner == m.Name || len(counterparts) > 0 || anyUse(func(use judged) bool { return use.Verdict == usage.Valid && use.ID == t.id })
		cell.isPinnedBefore = cell.isPinnedBefore || survey.pins.lacks(&t)
		standing.MustFollow = c.mustFollow(s, &t, m) && !survey.pins.lacks(&t)
		standing.Doubt = (unverified || len(cell.problems) > 0) && (standing.MustFollow || !anyUse(func(use judged) bool { return use.Verdict == usage.Valid }))
		if reason := c.waiverOf(s, &t, m); reason != "" {
			standing.Waived, cell.waiver = true, reason
		}
		grounds = append(grounds, standing.Ground())
		cell.byGround[standing.Ground()] = append(cell.byGround[standing.Ground()], t)
		if standing.WrongUse = false; standing.Ground() == matrix.Lacks {
			cell.lacking = append(cell.lacking, t)
		}
	}
	if len(s.targets) == 0 {
		grounds = append(grounds, c.undeclared(cell, common, unverified).Ground())
	}
	cell.ground = matrix.Worst(grounds)
	return cell
}

// lacksFiles reports whether the cell depends on the uses of a repo of which there is only a surface file.
func (cell *cell) lacksFiles() bool {
	m := cell.member
	return m.unread != nil && matrix.DutyOf(string(m.Role), string(cell.subject.Kind)) != matrix.Never
}

// undeclared is a repo's standing on a surface that is not declared, or not known to be.
func (c *check) undeclared(cell *cell, standing matrix.Standing, unverified bool) matrix.Standing {
	s, m := cell.subject, cell.member
	standing.Has = (cell.blind && unverified) || slices.ContainsFunc(cell.uses, func(use judged) bool { return isHiddenFromHelp(&use.Ref) })
	standing.Doubt = unverified || len(cell.problems) > 0
	switch duty := matrix.DutyOf(string(m.Role), string(s.Kind)); {
	case cell.blind && c.hasOwner(s.Kind):
		calls := slices.ContainsFunc(c.surveys[m].judged, func(use judged) bool {
			return use.ID.Kind.IsOfWire() == s.Kind.IsOfWire() && (use.Program != nil || s.Kind.IsOfWire())
		})
		standing.Doubt = standing.Doubt || duty == matrix.Always || (duty == matrix.IfRelated && calls)
	case cell.isOwner && s.byClient && s.Kind == contract.EndpointKind:
		_, route, _ := strings.Cut(s.Name, " ")
		standing.MustFollow, standing.Doubt = true, standing.Doubt || c.contract.API.MayHaveMore(route)
	case cell.isOwner && s.byClient && s.Kind == contract.FieldKind:
		standing.MustFollow, standing.Doubt = true, standing.Doubt || slices.ContainsFunc(s.ids, c.contract.MayHaveMore)
	}
	return standing
}

// isLetGoBySibling reports whether the change is only that another repo stopped using the surface, which asks nothing of this one.
func (s *subject) isLetGoBySibling(m *member) bool {
	return s.byClient && s.Change == change.Changed && s.Origin != m.Name
}

func (c *check) mustFollow(s *subject, t *target, m *member) bool {
	if s.Change == change.Removed || s.isLetGoBySibling(m) || !t.isAnnounced() || m.tree == nil {
		return false
	}
	if t.symbol != nil && t.symbol.Kind() == contract.LimitKind && !c.member(t.owner).describesAPI() && m.Role != config.Docs {
		return false // the default of a flag is no concern of the API's clients
	}
	switch matrix.DutyOf(string(m.Role), string(s.Kind)) {
	case matrix.Always:
		return (s.Kind != contract.ToolKind && s.Kind != contract.EnvKind) || !c.isSelfDocumented(t)
	case matrix.IfRelated:
		for i := range c.surveys[m].judged {
			if use := &c.surveys[m].judged[i]; use.Verdict == usage.Valid && t.isRelated(&use.Ref) {
				return true
			}
		}
	}
	return false
}

func (c *check) waiverOf(s *subject, t *target, m *member) (reason string) {
	for _, waiver := range c.config.Waivers {
		names := sameName(waiver.Subject, s.Name) || (t.flag != nil && t.flag.Has(waiver.Subject)) ||
			(t.symbol != nil && sameName(waiver.Subject, t.symbol.Base().Title()))
		if waiver.Repo == m.Name && waiver.Rule == "" && names && namesCommand(waiver.Command, t.id.Program, t.id.Command) {
			return waiver.Reason
		}
	}
	return ""
}
