package mesh

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// gap notes something of a repo that could not be checked. The details are for those who may see the repo.
func (c *check) gap(m *member, summary string, details ...string) {
	if gate := c.options.Gate; gate != nil && gate.Deferred[m.Name] {
		return
	}
	if c.hides(m.Name) || len(details) == 0 {
		details = []string{m.Name + " " + summary}
	}
	c.report.Gaps = append(c.report.Gaps, details...)
}

// noteUnread notes a repo that could not be read or, if they are needed, whose declarations could not.
func (c *check) noteUnread(m *member, needsDeclarations bool) {
	switch cause := m.unreadable(); {
	case cause != nil && m.Optional:
		c.report.Notes = append(c.report.Notes, m.Name+" is optional and could not be read, so it was left out")
	case cause != nil:
		c.gap(m, "could not be read", m.Name+" could not be read: "+cause.Error())
	case needsDeclarations && m.declared != nil && m.declared.surface == nil:
		c.gap(m, "has declarations that could not be read", m.Name+": "+m.declared.missing.Error())
	case m.tree == nil && m.unread != nil && !c.hides(m.Name):
		c.report.Notes = append(c.report.Notes, m.Name+" could not be read, so its surface file stands in and its own uses were not checked")
	}
}

// noteReadability notes all that could not be read of a repo and of what it declares.
func (c *check) noteReadability(m *member) {
	c.noteUnread(m, m.declares())
	c.noteProblems(m, m.declarationProblems(allKinds...))
}

func (c *check) noteProblems(m *member, problems []fact.Problem) {
	if len(problems) > 0 {
		c.gap(m, "has a file that could not be checked", m.describe(problems)...)
	}
}

// describe spells out a member's problems.
func (m *member) describe(problems []fact.Problem) []string {
	var lines []string
	for _, problem := range problems {
		fault := "does not parse (" + problem.Message + "); fix it, or list it under `exclude`"
		if problem.Unread {
			fault = "was not read in full (" + problem.Message + "); list it under `exclude` to go without it"
		}
		lines = append(lines, fmt.Sprintf("%s: %s%s %s", m.Name, m.folder(), problem.Place, fault))
	}
	return lines
}

// noteGaps records what kept a cell from being decided in full.
func (c *check) noteGaps(s *subject, cell *cell) {
	m := cell.member
	c.noteUnread(m, m.lacksDeclarations(s.Kind))
	c.noteProblems(m, cell.problems)
	switch {
	case cell.lacksFiles() && m.unreadable() == nil && !m.Optional:
		c.gap(m, "could not be read", m.Name+" could not be read: "+m.unread.Error())
	case cell.isOwner && m.Optional && m.unreadable() != nil && len(s.targets) == 0 && !s.Kind.IsNamed():
		c.gap(m, "declares the "+string(s.Kind)+"s, so without it nothing was checked")
	case cell.ground == matrix.Undecided && len(cell.problems) == 0 && !cell.blind:
		c.gap(m, "may use this surface in a way that cannot be followed; --unverified lists the places")
	case !c.hasOwner(s.Kind) && len(cell.uses) > 0:
		c.report.Gaps = append(c.report.Gaps, "no repo of the mesh declares "+s.Kind.Noun()+", so their uses are unverified")
	}
}

// problemsOf lists the files that could not be checked and that may bear on the subject.
func (c *check) problemsOf(s *subject, m *member, isOwner bool) []fact.Problem {
	var problems []fact.Problem
	if isOwner {
		problems = m.declarationProblems(s.Kind)
	}
	var programs []string
	for _, program := range c.contract.Programs {
		programs = append(programs, program.Names...)
	}
	// A file may have the name from another that it imports.
	var holders []string
	words := s.words()
	for _, word := range words {
		for _, at := range c.surveys[m].uses.Mentions[word] {
			holders = append(holders, "/"+strings.TrimSuffix(path.Base(at.File), path.Ext(at.File)))
		}
	}
	for _, problem := range c.surveys[m].uses.Problems {
		text, err := m.tree.Read(problem.Place.File)
		holds := func(word string) bool { return bytes.Contains(text, []byte(word[strings.LastIndexByte(word, ' ')+1:])) }
		// Data that is really a template often fails to parse; it matters only if it names the program.
		isData := slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, path.Ext(problem.Place.File))
		if err != nil || (!isData && slices.ContainsFunc(holders, holds)) || (slices.ContainsFunc(words, holds) && (!isData || s.Kind == contract.EndpointKind || slices.ContainsFunc(programs, holds))) {
			problems = append(problems, problem)
		}
	}
	// What a change removes was declared in a file that is read.
	if !isOwner || (s.Kind.IsNamed() && len(s.targets) == 0 && s.Change != change.Removed) {
		problems = append(problems, c.unreadCode(s, m, programs)...)
	}
	return problems
}
