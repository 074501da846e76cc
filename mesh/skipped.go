package mesh

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// countSkipped counts a member's files that were not read in full, and lists them among the unverified on request.
func (c *check) countSkipped(m *member) int {
	uses := &c.surveys[m].uses
	problems := slices.Concat(uses.Skipped, uses.Problems, m.declarationProblems(allKinds...))
	slices.SortStableFunc(problems, func(a, b fact.Problem) int { return a.Place.Compare(b.Place) })
	problems = slices.CompactFunc(problems, func(a, b fact.Problem) bool { return a.Place.File == b.Place.File })
	for _, problem := range problems {
		if c.options.ListUnverified && !c.hides(m.Name) {
			entry := report.Unverified{Repo: m.Name, File: problem.Place.File, Line: problem.Place.Line, Reason: "skipped: " + problem.Message}
			c.report.Unverified = append(c.report.Unverified, entry)
		}
	}
	return len(problems)
}
