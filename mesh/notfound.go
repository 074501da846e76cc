package mesh

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// notFound reports a name that no repo has, or none that the audience may see.
func (c *check) notFound(q question) {
	surface := report.Surface{Kind: q.kind, Name: q.name, Change: change.Queried, NotFound: true, Suggestion: c.suggest(q), Cells: []report.Cell{}}
	gap := q.name + " was not found: no repo declares or uses it"
	switch {
	case slices.ContainsFunc(c.members, func(m *member) bool { return c.hides(m.Name) }):
		gap = q.name + " was not found in any public repo"
	case len(c.contract.Programs) == 0 && (q.kind == contract.FlagKind || q.kind == contract.CommandKind):
		gap = q.name + " was not found: no repo of the mesh has the role cli"
	case q.kind == symbolKind:
		gap = q.name + " was not found: no repo has a surface of any kind by that name"
	case q.kind.IsNamed() && !c.hasOwner(q.kind):
		gap = q.name + " was not found: no repo of the mesh has a role that declares " + q.kind.Noun()
	case q.kind == contract.FlagKind && len(q.subjects[0].within) > 0:
		gap = q.name + " was not found on " + q.subjects[0].within[0]
		if elsewhere := c.flagSubject(q.name, nil, nil); len(elsewhere.targets) > 0 {
			gap, surface.Suggestion = gap+"; it exists on "+listOf(elsewhere.targets), ""
		}
	}
	if surface.Suggestion != "" {
		gap += "; did you mean " + surface.Suggestion + "?"
	}
	c.report.Surfaces, c.report.Gaps = append(c.report.Surfaces, surface), append(c.report.Gaps, gap)
}

// suggest returns the declared name that a question may be a slip for, if the audience may see it.
func (c *check) suggest(q question) string {
	if endpoint, ok := parseEndpoint(q.name); ok {
		if c.contract.API == nil || c.hidesAPI() {
			return ""
		}
		return c.contract.API.Closest(endpoint.Key())
	}
	var names []string
	for _, kind := range c.kinds {
		for _, symbol := range c.contract.Of(kind) {
			if n := symbol.Base(); (q.kind == kind || q.kind == symbolKind) && !n.Hidden && !c.hides(n.Owner) {
				names = append(names, n.Name, n.Title())
			}
		}
	}
	for _, program := range c.readablePrograms() {
		if c.hides(program.Owner) || q.kind.IsNamed() {
			continue
		}
		for _, command := range program.CLI.Commands() {
			if q.kind != contract.FlagKind {
				names = append(names, command.Path)
			}
			for _, flag := range command.Flags {
				if q.kind != contract.CommandKind {
					names = append(names, flag.Name)
				}
			}
		}
	}
	return contract.Closest(q.name, names)
}
