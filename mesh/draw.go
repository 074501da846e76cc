package mesh

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// draw adds a subject's matrix and findings to the report, unless there is nothing that the audience may be shown.
func (c *check) draw(s *subject) (drawn bool) {
	var cells []*cell
	for _, m := range c.members {
		cells = append(cells, c.cell(s, m))
	}
	visible := slices.DeleteFunc(slices.Clone(cells), func(cell *cell) bool { return c.hides(cell.member.Name) })
	isKnown := slices.ContainsFunc(visible, func(cell *cell) bool { return cell.knows(s.Name) || cell.knows(s.Previous) })
	if s.Change == change.Queried && !isKnown && (s.isGuess || len(s.targets) > 0 || c.isDeclared(s.Kind) || !c.hasOwner(s.Kind)) {
		for _, cell := range cells {
			c.noteGaps(s, cell)
		}
		return false
	}
	for _, cell := range cells {
		for _, use := range cell.uses {
			c.noteFinding(cell.member, &use, s)
		}
		c.noteGaps(s, cell)
	}
	if s.Change != change.Queried && !isKnown && c.isSecret(s) {
		c.report.Withheld.Surfaces++
		c.report.Withheld.Missing += len(slices.DeleteFunc(cells, func(cell *cell) bool { return cell.ground.Status() != matrix.Missing }))
		return false
	}
	surface := c.heading(s, visible)
	for _, cell := range cells {
		surface.Cells = append(surface.Cells, c.present(s, cell))
	}
	c.report.Surfaces = append(c.report.Surfaces, surface)
	return true
}

func (c *check) hasOwner(kind contract.Kind) bool {
	if kind == contract.EndpointKind {
		return c.contract.APIOwner != ""
	}
	if kind.IsNamed() {
		return slices.ContainsFunc(c.members, func(m *member) bool { return m.owns(kind) })
	}
	return len(c.contract.Programs) > 0
}

// isSecret reports whether what the subject's declarations say is for a private audience alone.
func (c *check) isSecret(s *subject) bool {
	switch {
	case c.hides(s.Origin):
		return true
	case s.Kind == contract.EndpointKind:
		return c.hidesAPI()
	case s.Kind.IsNamed():
		return slices.ContainsFunc(s.ids, func(id contract.ID) bool { return c.hides(id.Owner) })
	}
	return slices.ContainsFunc(c.contract.Programs, func(p *contract.Program) bool { return c.hides(p.Owner) && p.CLI != nil })
}

// hidesAPI reports whether any of the API's declarations are private matter.
func (c *check) hidesAPI() bool {
	return c.contract.API != nil && slices.ContainsFunc(c.contract.API.Endpoints, func(e contract.Endpoint) bool { return c.hides(e.Owner) })
}

// mayDisclose reports whether the audience may see the declarations that a use is judged by.
func (c *check) mayDisclose(ref *usage.Ref) bool {
	switch {
	case ref.ID.Kind == contract.FileKind:
		return true
	case ref.ID.Kind.IsNamed(): // advice on an unknown name may draw on any repo
		return !c.hides(ref.ID.Owner) && (ref.Symbol != nil || !c.hidesKind(ref.ID.Kind))
	case ref.Program != nil:
		return !c.hides(ref.Program.Owner)
	}
	return !c.hides(c.contract.APIOwner) && !c.hidesAPI()
}

// heading describes the subject in words that the audience may see.
func (c *check) heading(s *subject, visible []*cell) report.Surface {
	surface := s.Surface
	if surface.Origin == "" && len(s.targets) > 0 {
		surface.Origin = s.targets[0].owner
	}
	if !c.isSecret(s) {
		for _, t := range s.targets {
			if t.flag != nil {
				surface.Commands = append(surface.Commands, t.title())
			} else if t.symbol != nil && holderOf(t.symbol.Base()) != "" {
				surface.In = append(surface.In, t.title())
			}
		}
		surface.In = report.Distinct(surface.In)
		return surface
	}
	// Each name is spelled as a public repo spells it.
	spelling := func(name string) string {
		for _, cell := range visible {
			if written := cell.spelling(name); written != "" {
				return written
			}
		}
		return ""
	}
	surface.Detail, surface.Name, surface.Previous = "", spelling(s.Name), spelling(s.Previous)
	if surface.Name == "" && surface.Previous != "" {
		surface.Detail = "the statuses are for its new name, which is not public yet"
	}
	if surface.Name == "" {
		surface.Name, surface.Previous = cmp.Or(surface.Previous, s.typed), ""
	}
	return surface
}

// present is a cell as the audience may see it.
func (c *check) present(s *subject, cell *cell) report.Cell {
	m := cell.member
	out := report.Cell{Repo: m.Name, Status: cell.ground.Status()}
	if c.hides(m.Name) {
		return out
	}
	secret := c.isSecret(s)
	out.Reason, out.Evidence = cell.reason(secret), cell.evidence()
	out.Commit, out.Date = m.commit()
	if secret {
		for i := range out.Evidence {
			out.Evidence[i].Command = ""
		}
	}
	return out
}

// noteFinding reports a use that is at fault, in the light of the subject that it was found for, if any.
func (c *check) noteFinding(m *member, use *judged, s *subject) {
	if use.fault == nil {
		return
	}
	fault := *use.fault
	switch {
	case s == nil || !s.byClient || use.isStale:
	case s.Origin != m.Name:
		fault.Warning = true // a client's change did not cause a sibling's fault
	case m.Role != config.ControlPlane:
		audit.AsNeedsBackend(&fault)
	}
	if c.sift != nil && !c.sift(m, use, fault.Warning) {
		return
	}
	finding := report.Finding{
		Rule: fault.Rule, Severity: report.Error, Repo: m.Name, File: use.Place.File, Line: use.Place.Line,
		Subject: use.Written, Message: fault.Message(c.mayDisclose(&use.Ref)),
	}
	if fault.Warning {
		finding.Severity = report.Warning
	}
	if c.options.Public && use.blottedFile != "" {
		finding.File, finding.Subject = use.blottedFile, use.publicSubject
	}
	if fault.Rule == string(leaks.Unscanned) {
		c.report.Gaps = append(c.report.Gaps, m.Name+": "+m.folder()+finding.File+" "+finding.Message+" ["+fault.Rule+"]")
	} else if !c.hides(m.Name) {
		c.report.Findings = append(c.report.Findings, finding)
	} else if !fault.Warning {
		c.report.Withheld.Errors++
	}
}

// spelling returns how the cell's repo writes the subject's name, or its previous one, or "" if it does not know it.
func (cell *cell) spelling(name string) string {
	s := cell.subject
	if name == "" {
		return ""
	}
	if len(cell.declared) > 0 {
		return name
	}
	if s.Kind == contract.LimitKind && s.Change != change.Queried && len(cell.mentions[name]) > 0 {
		return name // its uses are figures
	}
	for _, use := range cell.uses {
		isOld := s.Previous != "" && use.isStale
		switch {
		case use.Verdict == usage.Incidental || isOld != (name == s.Previous):
		case s.typed != "":
			return s.typed
		default:
			return use.Written
		}
	}
	if s.Kind != contract.EndpointKind && s.Change != change.Queried && len(cell.mentions[name]) > 0 {
		return name
	}
	return ""
}

func (cell *cell) knows(name string) bool { return cell.spelling(name) != "" }
