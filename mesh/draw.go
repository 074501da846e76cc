package mesh

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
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
	if s.Change == change.Queried && !isKnown && (len(s.targets) > 0 || c.isDeclared(s.Kind) || !c.hasOwner(s.Kind)) {
		for _, cell := range cells {
			c.noteGaps(s, cell)
		}
		return false
	}
	for _, cell := range cells {
		c.noteFindings(s, cell)
		c.noteGaps(s, cell)
	}
	if s.Change != change.Queried && !isKnown && c.hides(s.Origin) {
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
	return len(c.contract.Programs) > 0
}

// isSecret reports whether what the subject's declarations say is for a private audience alone.
func (c *check) isSecret(s *subject) bool {
	return c.hides(s.Origin) || slices.ContainsFunc(s.targets, func(t target) bool { return c.hides(t.owner) })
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
			}
		}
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
	if surface.Name == "" {
		surface.Name, surface.Previous = surface.Previous, ""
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
	out.Reason, out.Evidence = cell.reason(c.isSecret(s)), cell.evidence()
	out.Commit, out.Date = m.commit()
	for i := range out.Evidence {
		if c.isSecret(s) {
			out.Evidence[i].Command = ""
		}
	}
	return out
}

func (c *check) noteFindings(s *subject, cell *cell) {
	m := cell.member
	for _, use := range cell.uses {
		if use.fault == nil {
			continue
		}
		fault := *use.fault
		if fault.Rule == audit.UnknownEndpoint && s.byClient && s.Origin == m.Name && m.Role != config.ControlPlane {
			audit.AsNeedsBackend(&fault)
		}
		finding := report.Finding{
			Rule: fault.Rule, Severity: report.Error, Repo: m.Name, File: use.Place.File, Line: use.Place.Line,
			Subject: use.Written, Message: fault.Message(!c.hides(c.ownerOf(&use.Ref))),
		}
		if fault.Warning {
			finding.Severity = report.Warning
		}
		if !c.hides(m.Name) {
			c.report.Findings = append(c.report.Findings, finding)
		} else if !fault.Warning {
			c.report.Withheld.Errors++
		}
	}
}

// noteGaps records what kept a cell from being decided in full.
func (c *check) noteGaps(s *subject, cell *cell) {
	m := cell.member
	switch cause := m.unreadable(); {
	case cause != nil && m.Optional && (c.isDeclared(s.Kind) || !cell.isOwner):
		c.report.Notes = append(c.report.Notes, m.Name+" is optional and could not be read, so it was left out")
	case cause != nil:
		c.gap(m, "could not be read", m.Name+" could not be read: "+cause.Error())
	case cell.isOwner && m.declared.surface == nil:
		c.gap(m, "has declarations that could not be read", m.Name+": "+m.declared.missing.Error())
	case cell.ground == matrix.Undecided && len(cell.problems) == 0 && c.isDeclared(s.Kind):
		c.gap(m, "may use this surface in a way that cannot be followed; --unverified lists the places")
	case m.tree == nil && m.unread != nil && !c.hides(m.Name):
		c.report.Notes = append(c.report.Notes, m.Name+" could not be read, so its surface file stands in and its own uses were not checked")
	}
	if !c.hasOwner(s.Kind) && len(cell.uses) > 0 {
		c.report.Gaps = append(c.report.Gaps, "no repo of the mesh declares "+string(s.Kind)+"s, so their uses are unverified")
	}
	if len(cell.problems) > 0 {
		c.gap(m, "has a file that could not be checked", m.describe(cell.problems)...)
	}
}

// problemsOf lists the files that could not be checked and that may bear on the subject.
func (c *check) problemsOf(s *subject, m *member, isOwner bool) []fact.Problem {
	var problems []fact.Problem
	if isOwner {
		problems = slices.Clone(m.declared.problems)
	}
	var programs []string
	for _, program := range c.contract.Programs {
		programs = append(programs, program.Names...)
	}
	for _, problem := range c.surveys[m].uses.Problems {
		text, err := m.tree.Read(problem.Place.File)
		holds := func(word string) bool { return bytes.Contains(text, []byte(word[strings.LastIndexByte(word, ' ')+1:])) }
		// Data that is really a template often fails to parse; it matters only if it names the program.
		isData := slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, path.Ext(problem.Place.File))
		if err != nil || (slices.ContainsFunc(s.words(), holds) && (!isData || s.Kind == contract.EndpointKind || slices.ContainsFunc(programs, holds))) {
			problems = append(problems, problem)
		}
	}
	return problems
}

// spelling returns how the cell's repo writes the name, or "" if it does not know it.
func (cell *cell) spelling(name string) string {
	switch {
	case name == "":
		return ""
	case len(cell.declared) > 0:
		return name
	}
	for _, use := range cell.uses {
		if use.Verdict == usage.Incidental {
			continue
		}
		if use.ID.Kind != contract.EndpointKind {
			if use.ID.Name == name || use.Written == name || strings.Contains(" "+use.ID.Command+" ", " "+name+" ") || cell.subject.Change == change.Queried {
				return name
			}
		} else if sameName(name, use.ID.Name) || cell.subject.Previous == "" {
			return use.Written
		}
	}
	if cell.subject.Kind != contract.EndpointKind && cell.subject.Change != change.Queried && len(cell.mentions[name]) > 0 {
		return name
	}
	return ""
}

func (cell *cell) knows(name string) bool { return cell.spelling(name) != "" }
