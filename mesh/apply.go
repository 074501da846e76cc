package mesh

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/apply"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Apply checks and guards a whole plan, and then writes it: as pull requests if there is a client,
// else to local branches. With a nil ask, the plan is approved already.
func (m *Mesh) Apply(ctx context.Context, plan *propose.Plan, client *github.Client, ask apply.Ask) []*apply.Result {
	// A ref says where a base must be, and no more: an old one would make the guard forget.
	for _, row := range m.members {
		row.ref = ""
	}
	var results []*apply.Result
	var changes []*apply.Change
	for i := range plan.Repos {
		proposal := &plan.Repos[i]
		result := &apply.Result{Repo: proposal.Repo, Status: apply.NotApplied}
		if results = append(results, result); len(proposal.Blocked) > 0 {
			result.Status, result.Reason = apply.Blocked, strings.Join(proposal.Blocked, "; ")
		} else if proposal.Patch == "" {
			result.Status = apply.NoEdit
		} else if change, err := m.stage(ctx, proposal, result, changes); err != nil {
			result.Stop(err)
		} else {
			changes = append(changes, change)
		}
	}
	switch {
	case slices.ContainsFunc(results, (*apply.Result).Stops):
	case client == nil:
		apply.Commit(ctx, changes, ask)
	default:
		apply.Open(ctx, client, changes, ask, func(c *apply.Change, text string) bool {
			hits, err := m.GuardProposal(ctx, &propose.Proposal{Repo: c.Repo, Base: c.Base, Body: text}, nil)
			return len(hits) == 0 && err == nil
		})
	}
	for i, result := range results {
		m.fitToAudience(result, &plan.Repos[i])
	}
	return results
}

func (m *Mesh) fitToAudience(result *apply.Result, p *propose.Proposal) {
	result.Reason = leakguard.Mask(result.Reason)
	switch {
	case m.hides(p.Repo) || (m.options.Public && p.Private):
		*result = apply.Result{Repo: p.Repo, Status: result.Status}
	case m.options.Public && p.Unpublished && p.Branch != "":
		result.Reason = strings.ReplaceAll(result.Reason, p.Branch, "(not shown)")
	}
}

// stage fits a proposal to its repo, and runs the guard on all that it would write.
func (m *Mesh) stage(ctx context.Context, p *propose.Proposal, result *apply.Result, earlier []*apply.Change) (*apply.Change, error) {
	row := m.member(p.Repo)
	switch {
	case row == nil:
		return nil, apply.Refuse("%w", m.noSuchRepo(p.Repo))
	case row.Path+row.URL == "":
		return nil, apply.Refuse("it has no path or url")
	case p.Private && row.Visibility == config.Public:
		return nil, apply.Refuse("it was private when the plan was made, and is public now; run `meshcheck propose` again")
	case slices.ContainsFunc(earlier, func(c *apply.Change) bool { return m.member(c.Repo).sharesCheckout(row) && c.Branch == p.Branch }):
		return nil, apply.Refuse("the plan has two proposals for one branch of its checkout")
	}
	history, err := source.OpenHistory(ctx, row.spec())
	if err != nil {
		return nil, apply.Refuse("it cannot be read: %w", err)
	}
	defer history.Close()
	change, err := apply.Stage(ctx, p, apply.Checkout{
		Dir: history.Dir(), URL: row.URL, Ref: cmp.Or(m.options.Refs[row.Name], "HEAD"), IsCached: history.Dir() != row.Path, IsPrivate: row.Visibility != config.Public,
	}, result)
	if err != nil {
		return nil, err
	}
	switch hits, err := m.GuardProposal(ctx, p, change.Files); {
	case err != nil:
		return nil, apply.Refuse("the guard cannot run in full: %w", err)
	case len(hits) > 0:
		return nil, apply.Refuse("the guard objects: %s", strings.Join(hits, "; "))
	}
	return change, nil
}
