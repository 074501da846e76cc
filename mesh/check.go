package mesh

import (
	"github.com/sourcegraph/conc/iter"

	"context"
	"slices"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

var allKinds = append([]contract.Kind{contract.CommandKind, contract.FlagKind, contract.EndpointKind}, contract.NamedKinds...)

// check is one run over the mesh.
type check struct {
	*Mesh
	contract *contract.Contract
	// before is the contract at the base of the change, and changes what its owner did to it.
	before  *contract.Contract
	changes map[contract.ID]ownChange
	asked   []contract.Endpoint
	surveys map[*member]*survey
	// subjects are those that the repos were surveyed for, and sought is the scope of that.
	subjects []*subject
	sought   extract.Scope
	report   *report.Report
	tally    report.Tally
}

type ownChange struct {
	change.Change
	origin string
}

func (m *Mesh) newCheck() *check {
	c := &check{Mesh: m, contract: contractOf(m.members), changes: map[contract.ID]ownChange{}, surveys: map[*member]*survey{}, report: report.New()}
	c.report.Notes = slices.Clone(m.config.Warnings)
	return c
}

// isDeclared reports whether the declarations of a kind could all be read.
func (c *check) isDeclared(kind contract.Kind) bool {
	switch {
	case kind == contract.EndpointKind:
		return c.contract.API != nil
	case kind.IsNamed():
		return c.hasOwner(kind) && !slices.ContainsFunc(c.members, func(m *member) bool { return m.lacksDeclarations(kind) })
	}
	return len(c.readablePrograms()) == len(c.contract.Programs)
}

// survey finds and judges, in every repo at once, the uses that bear on the subjects.
func (c *check) survey(ctx context.Context, subjects []*subject) {
	all := slices.Clone(subjects)
	for _, s := range subjects {
		c.findCounterparts(s)
		all = append(all, s.counterparts...)
		if s.asked != nil {
			c.asked = append(c.asked, s.asked.Endpoints...)
		}
	}
	scope := c.scope(all)
	c.subjects = subjects
	c.surveyRepos(ctx, c.members, scope)
}

func (c *check) surveyRepos(ctx context.Context, members []*member, scope extract.Scope) {
	c.sought = scope
	for _, m := range members {
		c.surveys[m] = &survey{pins: c.pinsOf(ctx, m), fieldsByNames: map[string][]contract.Field{}}
	}
	// A repo that is being edited has the most to read again, so it starts first.
	members = slices.Clone(members)
	if at := slices.IndexFunc(members, func(m *member) bool { return m.isCompared }); at > 0 {
		members[0], members[at] = members[at], members[0]
	}
	// Only as many repos as there are cores keep their summaries in memory at once.
	iter.ForEach(members, func(at **member) {
		m := *at
		if m.tree == nil {
			return
		}
		defer m.repo.Forget()
		own := scope
		if m.Role != config.ControlPlane && m.Role != config.SDK {
			own.Fields = nil
		}
		if matrix.DutyOf(string(m.Role), string(contract.FlagKind)) == matrix.IfRelated {
			own.Only = nil // which commands it calls decides whether it must follow
		}
		c.narrow(&own, m)
		c.surveys[m].uses = m.uses(own)
		c.judge(ctx, c.surveys[m])
		c.waive(m, c.surveys[m])
	})
}

func (m *member) uses(scope extract.Scope) fact.Uses {
	scope.ServesAPI, scope.WrapsAPI = m.Role == config.ControlPlane, m.Role == config.SDK
	scope.OwnsCLI, scope.RunByHost = m.Role == config.CLI, m.Role == config.Plugin
	scope.Repo, scope.Role = m.Name, string(m.Role)
	return m.repo.Uses(scope)
}

func finished(c *check, err error) (*report.Report, error) {
	if err != nil {
		return nil, err
	}
	return c.finish(), nil
}

// finish adds the coverage, and puts everything in a stable order.
func (c *check) finish() *report.Report {
	r := c.report
	for _, m := range c.members {
		if m.tree != nil && c.surveys[m] != nil && !r.OfLeaks {
			c.cover(m)
		}
	}
	r.SortFindings(c.Names())
	r.Gaps, r.Notes = report.Distinct(r.Gaps), report.Distinct(r.Notes)
	c.maskSecrets()
	return r
}

func (c *check) cover(m *member) {
	coverage := report.Coverage{Repo: m.Name, Files: len(m.tree.Files())}
	for _, use := range c.surveys[m].judged {
		switch {
		case use.Passing || use.Verdict == usage.Incidental:
		case use.Verdict != usage.Unverified:
			coverage.Checked++
		default:
			if coverage.Unverified++; c.options.ListUnverified && !c.hides(m.Name) {
				entry := report.Unverified{Repo: m.Name, File: use.Place.File, Line: use.Place.Line, Reason: use.Why}
				if use.ID.Kind != contract.CommandKind {
					entry.Subject = use.Written
				}
				if !c.mayDisclose(&use.Ref) && (use.Program == nil || use.Program.CLI != nil) {
					entry.Reason = "it cannot be matched with a declaration"
				}
				c.report.Unverified = append(c.report.Unverified, entry)
			}
		}
	}
	coverage.Skipped = c.countSkipped(m)
	if c.tally.Checked = c.tally.Checked || coverage.Checked > 0; !c.hides(m.Name) {
		c.report.Coverage, c.report.Folders[m.Name] = append(c.report.Coverage, coverage), m.folder()
	}
}
