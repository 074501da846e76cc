package mesh

import (
	"bytes"
	"path"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// What keeps code in a language that is not read from passing for checked.

func notRead(file string) string { return "meshcheck does not read " + path.Ext(file) + " files" }

func unreadProblem(at fact.Place) fact.Problem {
	return fact.Problem{Place: at, Message: notRead(at.File), Unread: true}
}

// countUnread adds to a survey the lines of such code that look like uses, as unverified ones.
func (s *survey) countUnread() {
	for _, line := range s.uses.Unread {
		ref := usage.Ref{ID: contract.ID{Kind: contract.FileKind}, Place: line.Place, As: fact.Used, Verdict: usage.Unverified, Why: notRead(line.Place.File)}
		s.judged = append(s.judged, judged{Ref: ref})
	}
}

// noteOnlyUnread makes an audit incomplete if all that a repo's code does with the mesh is in such a language.
func (c *check) noteOnlyUnread(m *member) {
	s := c.surveys[m]
	isChecked := func(use judged) bool { return use.As == fact.Used && use.Verdict <= usage.Wrong }
	if len(s.uses.Unread) > 0 && m.Role != config.Docs && !m.declares() && !slices.ContainsFunc(s.judged, isChecked) {
		c.noteProblems(m, []fact.Problem{unreadProblem(s.uses.Unread[0].Place)})
	}
}

// noteUnreadChanges makes a change incomplete if it edits such code in an SDK, or the lines of it that look like uses.
func (c *check) noteUnreadChanges(d diff, before, after fact.Uses) {
	linesOf := func(uses fact.Uses, file string) (lines []string) {
		for _, line := range uses.Unread {
			if line.Place.File == file {
				lines = append(lines, line.Text)
			}
		}
		return lines
	}
	for _, file := range d.paths {
		isLibrary := d.row.Role == config.SDK && d.row.tree.Has(file) && !extract.IsHelper(file)
		if extract.IsUnreadCode(file) && (isLibrary || !slices.Equal(linesOf(before, file), linesOf(after, file))) {
			c.noteProblems(d.row, []fact.Problem{unreadProblem(fact.Place{File: file})})
		}
	}
}

// unreadCode lists the files of such code that spell the subject and what it belongs to.
func (c *check) unreadCode(s *subject, m *member, programs []string) []fact.Problem {
	namesProgram := func(file string) bool {
		text, _ := m.tree.Read(file)
		return slices.ContainsFunc(programs, func(name string) bool { return bytes.Contains(text, []byte(name)) })
	}
	var problems []fact.Problem
	seen := map[string]bool{}
	for _, word := range s.words() {
		for _, at := range c.surveys[m].uses.Mentions[word] {
			if !seen[at.File] && extract.IsUnreadCode(at.File) && (s.Kind == contract.EndpointKind || s.Kind.IsNamed() || namesProgram(at.File)) {
				problems = append(problems, unreadProblem(at))
			}
			seen[at.File] = true
		}
	}
	return problems
}
