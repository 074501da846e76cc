package mesh

import (
	"cmp"
	"path"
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

	declared     []target
	uses         []judged
	counterparts []report.Evidence
	mentions     map[string][]fact.Place
	problems     []fact.Problem
	// byGround holds the targets by the ground that each gives.
	byGround map[matrix.Ground][]target
	waiver   string
}

// Words that say nothing about which resource a type belongs to.
var neutralWords = strings.Fields(`create update patch edit get list delete new request req response resp reply result options opts
	option params param parameters input output body payload args spec config data info view dto api v1 v2`)

func (c *check) cell(s *subject, m *member) *cell {
	survey := c.surveys[m]
	cell := &cell{subject: s, member: m, blind: !c.isDeclared(s.Kind), byGround: map[matrix.Ground][]target{}, mentions: map[string][]fact.Place{}}
	cell.isOwner = (s.Kind == contract.EndpointKind && m.Role == config.ControlPlane) || (s.Kind != contract.EndpointKind && m.ownsCLI())
	cell.uses = survey.bearingOn(s)
	for _, word := range s.words() {
		cell.mentions[word] = survey.uses.Mentions[word]
	}
	cell.problems = c.problemsOf(s, m, cell.isOwner)
	anyUse := func(test func(judged) bool) bool { return slices.ContainsFunc(cell.uses, test) }
	common := matrix.Standing{
		Unreadable: m.unreadable() != nil || (cell.isOwner && m.declared.surface == nil),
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
		standing.MustFollow = c.mustFollow(s, &t, m)
		standing.Doubt = (unverified || len(cell.problems) > 0) && (standing.MustFollow || !anyUse(func(use judged) bool { return use.Verdict == usage.Valid }))
		if reason := c.waiverOf(s, &t, m); reason != "" {
			standing.Waived, cell.waiver = true, reason
		}
		grounds = append(grounds, standing.Ground())
		cell.byGround[standing.Ground()] = append(cell.byGround[standing.Ground()], t)
	}
	if len(s.targets) == 0 {
		grounds = append(grounds, c.undeclared(cell, common, unverified).Ground())
	}
	cell.ground = matrix.Worst(grounds)
	return cell
}

// undeclared is a repo's standing on a surface that is not declared, or not known to be.
func (c *check) undeclared(cell *cell, standing matrix.Standing, unverified bool) matrix.Standing {
	s, m := cell.subject, cell.member
	standing.Has = cell.blind && unverified
	standing.Doubt = unverified || len(cell.problems) > 0
	switch duty := matrix.DutyOf(string(m.Role), string(s.Kind)); {
	case cell.blind && c.hasOwner(s.Kind):
		calls := slices.ContainsFunc(c.surveys[m].judged, func(use judged) bool { return (use.Program == nil) == (s.Kind == contract.EndpointKind) })
		standing.Doubt = standing.Doubt || duty == matrix.Always || (duty == matrix.IfRelated && calls)
	case cell.isOwner && s.byClient && s.Kind == contract.EndpointKind:
		_, route, _ := strings.Cut(s.Name, " ")
		standing.MustFollow, standing.Doubt = true, standing.Doubt || c.contract.API.MayHaveMore(route)
	}
	return standing
}

func (c *check) mustFollow(s *subject, t *target, m *member) bool {
	if s.Change == change.Removed || !t.isAnnounced() || m.tree == nil {
		return false
	}
	switch matrix.DutyOf(string(m.Role), string(s.Kind)) {
	case matrix.Always:
		return true
	case matrix.IfRelated:
		return slices.ContainsFunc(c.surveys[m].judged, func(use judged) bool { return use.Verdict == usage.Valid && t.isRelated(&use.Ref) })
	}
	return false
}

func (c *check) waiverOf(s *subject, t *target, m *member) (reason string) {
	for _, waiver := range c.config.Waivers {
		names := sameName(waiver.Subject, s.Name) || (t.flag != nil && t.flag.Has(waiver.Subject))
		if waiver.Repo == m.Name && names && (waiver.Command == "" || contract.Within(t.id.Command, waiver.Command)) {
			return waiver.Reason
		}
	}
	return ""
}

// counterpartsOf finds where a repo has the target under another name.
func (c *check) counterpartsOf(s *subject, t *target, m *member) []report.Evidence {
	var found []report.Evidence
	add := func(name string, at fact.Place, as fact.As) {
		found = append(found, m.evidenceAt(at, as))
		found[len(found)-1].Counterpart = name
	}
	for _, other := range s.counterparts {
		for _, declared := range other.targets {
			if declared.owner == m.Name {
				add(other.Name, declared.places[0], fact.Declared)
			}
		}
		for _, use := range c.surveys[m].judged {
			if use.Verdict == usage.Valid && other.concerns(&use.Ref) {
				add(other.Name, use.Place, use.As)
			}
		}
	}
	if t.flag == nil {
		return found
	}
	var fields []contract.Field
	if m.Role == config.ControlPlane && m.declared.surface != nil {
		fields = slices.Clone(m.declared.surface.Fields)
	}
	for _, field := range c.surveys[m].uses.Fields {
		fields = append(fields, contract.Field{Type: field.Type, Name: field.Name, Place: field.Place})
	}
	for _, field := range fields {
		isNamed := slices.ContainsFunc(append([]string{t.flag.Name}, s.aliases...), func(name string) bool { return sameName(name, field.Name) })
		if isNamed && belongsTo(field, t) {
			add(field.Type+"."+field.Name, field.Place, fact.Declared)
		}
	}
	return found
}

// belongsTo reports whether a field is of the resource that the target's command acts on.
func belongsTo(field contract.Field, t *target) bool {
	nouns := slices.DeleteFunc(contract.Words(field.Type), func(word string) bool { return slices.Contains(neutralWords, word) })
	resource := contract.Words(t.resource())
	if len(resource) == 0 {
		return false
	}
	if t.command.ParentPath() == "" && slices.Contains(contract.Words(field.Type), resource[0]) {
		return true // `create` and CreateThingRequest
	}
	if len(nouns) == 0 || strings.Contains(t.command.Path, nouns[0]) && len(nouns) == 1 {
		nouns = append(nouns, contract.Words(strings.TrimSuffix(field.Place.File, path.Ext(field.Place.File)))...)
	}
	return slices.ContainsFunc(append(nouns, contract.Words(field.Resource)...), func(noun string) bool {
		return contract.SameNoun(noun, resource[len(resource)-1])
	})
}

func (m *member) evidenceAt(at fact.Place, as fact.As) report.Evidence {
	return report.Evidence{File: at.File, Line: at.Line, As: as, Outside: m.declared != nil && at.File == m.declared.file}
}

var evidenceOrder = []fact.As{fact.Declared, fact.Used, fact.Documented, fact.Mentioned}

// evidence lists the places that bear on the cell: what is wrong first, mentions last.
func (cell *cell) evidence() []report.Evidence {
	all := slices.Clone(cell.counterparts)
	for _, t := range cell.declared {
		for _, at := range t.places {
			all = append(all, cell.member.evidenceAt(at, fact.Declared))
			all[len(all)-1].Command = t.id.Command
		}
	}
	for _, use := range cell.uses {
		e := report.Evidence{File: use.Place.File, Line: use.Place.Line, As: use.As, Wrong: use.fault != nil, Unverified: use.Verdict == usage.Unverified}
		if use.Verdict == usage.Incidental {
			e.As = fact.Mentioned
		} else if use.At != nil {
			e.Command = use.Path()
		}
		all = append(all, e)
	}
	taken := map[fact.Place]bool{}
	for _, e := range all {
		taken[fact.Place{File: e.File, Line: e.Line}] = true
	}
	for _, places := range cell.mentions {
		for _, at := range places {
			if !taken[at] {
				all = append(all, report.Evidence{File: at.File, Line: at.Line, As: fact.Mentioned})
			}
		}
	}
	rank := func(e report.Evidence) int {
		if e.Wrong {
			return -1
		}
		return slices.Index(evidenceOrder, e.As)
	}
	slices.SortStableFunc(all, func(a, b report.Evidence) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Command, b.Command), strings.Compare(a.Counterpart, b.Counterpart))
	})
	return slices.Compact(all)
}
