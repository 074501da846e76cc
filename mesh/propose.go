package mesh

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Wish says what a plan is for: the audit's findings, named surfaces, or else the change since Base.
type Wish struct {
	Base  string
	Query Query
	// Fixes are for the named Repos, or for all.
	Fixes bool
	Repos []string
	// With works on one repo's tasks, given as JSON, in a scratch copy. It may be nil.
	// With isQuiet, the audience may not see what it prints.
	With func(ctx context.Context, dir string, tasks []byte, isQuiet bool) error
}

// mergeOrder puts each role after those that it builds on.
var mergeOrder = []config.Role{config.ControlPlane, config.SDK, config.CLI, config.Plugin, config.Reference, config.Docs}

// planner makes one plan.
type planner struct {
	*check
	Wish
	// public is the check as a public audience has it. A plan is worded for that one, whoever asks.
	public *check

	declaredNames func() []declaredName
	privateKeys   func() map[string]bool
}

// Propose works out the edits and tasks of each repo, and changes none.
func (m *Mesh) Propose(ctx context.Context, wish Wish) (*propose.Plan, *report.Report, error) {
	c, err := m.checkFor(ctx, wish)
	if err != nil {
		return nil, nil, err
	}
	p := &planner{check: c, Wish: wish, public: c.forPublic()}
	p.declaredNames, p.privateKeys = sync.OnceValue(p.findDeclaredNames), sync.OnceValue(p.findPrivateKeys)
	// What the check found is now edits and tasks. The findings that are left are what blocks them.
	r := c.report
	r.Surfaces = slices.DeleteFunc(r.Surfaces, func(s report.Surface) bool { return !s.NotFound })
	r.Findings, r.Withheld, r.Baselined = []report.Finding{}, report.Withheld{}, 0
	plan := &propose.Plan{}
	checkouts := slices.DeleteFunc(p.checkouts(), func(rows []*member) bool {
		return !slices.ContainsFunc(rows, func(row *member) bool { return len(p.jobsOf(row)) > 0 })
	})
	if !wish.Fixes && len(checkouts) > 0 { // an edit copies its neighbours, and must break none
		c.surveyRepos(ctx, slices.Concat(checkouts...), c.widen(c.sought))
	}
	for _, rows := range checkouts {
		proposal, err := p.proposeFor(ctx, rows)
		if err != nil {
			return nil, nil, err
		}
		if proposal != nil {
			plan.Repos = append(plan.Repos, *proposal)
		}
	}
	for _, row := range m.members {
		if p.hasAll(row) {
			plan.AlreadyPresent = append(plan.AlreadyPresent, row.Name)
		}
	}
	p.noteNeedsBackend()
	if wish.Fixes && len(plan.Repos) == 0 {
		c.conclude(report.AuditCheck, nil)
	} else {
		c.finish()
	}
	p.show(plan)
	return plan, r, nil
}

func (m *Mesh) checkFor(ctx context.Context, wish Wish) (*check, error) {
	switch {
	case wish.Fixes:
		return m.checkAudit(ctx, wish.Repos, false)
	case wish.Query.IsEmpty():
		return m.checkChanges(ctx, wish.Base)
	}
	return m.checkQuery(ctx, wish.Query)
}

// forPublic is a view of the check that hides the private repos, with a report of its own.
func (c *check) forPublic() *check {
	view, mesh := *c, *c.Mesh
	mesh.options.Public = true
	view.Mesh, view.report = &mesh, report.New()
	return &view
}

// widen adds all that an audit looks for to a scope.
func (c *check) widen(scope extract.Scope) extract.Scope {
	whole := c.wholeScope()
	c.addKinds(&whole, contract.FileKind)
	whole.Words, whole.Mentioned, whole.Fields = scope.Words, scope.Mentioned, scope.Fields
	maps.Copy(whole.Resources, scope.Resources)
	return whole
}

// checkouts groups the rows that may get a proposal, in merge order. Rows of one checkout and visibility share theirs.
func (p *planner) checkouts() (groups [][]*member) {
	rows := slices.DeleteFunc(slices.Clone(p.members), func(row *member) bool {
		return row.tree == nil || p.surveys[row] == nil || (row.Role == config.ControlPlane && !p.Fixes)
	})
	slices.SortStableFunc(rows, func(a, b *member) int { return slices.Index(mergeOrder, a.Role) - slices.Index(mergeOrder, b.Role) })
	for _, row := range rows {
		at := slices.IndexFunc(groups, func(group []*member) bool {
			return group[0].sharesCheckout(row) && group[0].Visibility == row.Visibility
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], row)
	}
	return groups
}

// hasAll reports whether a repo already has a subject, and lags in none.
func (p *planner) hasAll(row *member) bool {
	statuses := map[matrix.Status]bool{}
	for _, s := range p.subjects {
		statuses[p.cell(s, row).ground.Status()] = true
	}
	return statuses[matrix.Present] && !statuses[matrix.Missing] && !statuses[matrix.Unknown]
}

func (p *planner) noteNeedsBackend() {
	for _, s := range p.subjects {
		for _, row := range p.members {
			if s.byClient && row.Role == config.ControlPlane && !p.hides(s.Origin) && p.cell(s, row).ground == matrix.Lacks {
				p.report.Notes = append(p.report.Notes, s.Origin+" uses "+s.Name+", which "+row.Name+" does not serve; no proposal invents server behaviour")
			}
		}
	}
}

// show puts into the report as much of the plan as its audience may see.
func (p *planner) show(plan *propose.Plan) {
	stored := plan.Stored()
	for i, proposal := range plan.Repos {
		switch {
		case !p.options.Public:
			proposal.Patch = leakguard.Mask(proposal.Patch)
		case proposal.Private:
			proposal = stored.Repos[i]
		case proposal.Unpublished:
			proposal = propose.Proposal{Repo: proposal.Repo, Unpublished: true, Tasks: []string{}, Blocked: proposal.Blocked}
			stored.Repos[i], stored.Abridged = proposal, true
		}
		p.report.Proposals = append(p.report.Proposals, proposal)
	}
	p.report.Plan = &stored
}
