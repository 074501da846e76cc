package mesh

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// beforeAll is the version of a repo before its first release. No git ref can have that name.
const beforeAll = "(no release)"

// Released draws the matrix of each surface whose declaration differs from its repo's last release. The mesh must be at the versions' commits.
func (m *Mesh) Released(ctx context.Context, versions []report.RepoVersion) (*report.Report, error) {
	diffs, notes, err := m.releaseDiffs(ctx, versions)
	if err != nil {
		return nil, err
	}
	c, err := m.compare(ctx, diffs, "no shared surface has changed since the last releases")
	if err != nil {
		return nil, err
	}
	c.report.Notes = append(notes, c.report.Notes...)
	return c.finish(), nil
}

func (m *Mesh) releaseDiffs(ctx context.Context, versions []report.RepoVersion) (diffs []diff, notes []string, err error) {
	for _, v := range versions {
		row := m.member(v.Repo)
		if !row.declares() && len(row.ownedKinds()) == 0 || v.SinceCommit == v.Commit {
			continue
		}
		if err := m.open(ctx, []*member{row}); err != nil {
			return nil, nil, err
		}
		d := diff{row: row, base: v.SinceCommit, name: v.Since, ofDeclarations: true}
		switch {
		case row.tree == nil: // the audit names it
			continue
		case d.base != "":
			d.paths, err = source.ChangedBetween(ctx, row.tree.Repo(), d.base, v.Commit)
		case row.Contract != "" && !row.holds(row.Contract):
			continue
		default:
			d.base, d.paths = beforeAll, row.tree.Files()
			m.extra = append(m.extra, &member{Repo: row.Repo, mesh: m, ref: beforeAll, opened: true, declared: &declarations{surface: &contract.Surface{}}, symbols: &symbols{}})
			if !m.hides(row.Name) {
				notes = append(notes, row.Name+" has no earlier tag, so all that it declares counts as new; --since "+row.Name+"=REF names its last release")
			}
		}
		if err != nil && m.hides(row.Name) {
			return nil, nil, usageErrorf("%s: its last release cannot be read", row.Name)
		} else if err != nil {
			return nil, nil, asUsage(row, err)
		}
		diffs = append(diffs, d)
	}
	return diffs, notes, nil
}

// holds reports whether a file lies in the member's checkout.
func (m *member) holds(file string) bool {
	inside, err := filepath.Rel(m.Path, file)
	return m.Path != "" && !strings.HasPrefix(file, config.BuiltinPrefix) && err == nil && filepath.IsLocal(inside)
}

// Breaks lists what each repo's changes since its last release break in the last releases of the others.
func (m *Mesh) Breaks(ctx context.Context, versions []report.RepoVersion) (*report.Report, error) {
	all := report.New()
	for _, owner := range versions {
		row := m.member(owner.Repo)
		if owner.SinceCommit == "" || owner.SinceCommit == owner.Commit || (!row.declares() && row.Role != config.SDK) {
			continue
		}
		options := m.options
		options.Refs = map[string]string{}
		var consumers []string
		for _, v := range versions {
			// What shares the owner's checkout ships with it.
			if options.Refs[v.Repo] = v.Commit; v.SinceCommit != "" && !m.member(v.Repo).sharesCheckout(row) {
				options.Refs[v.Repo], consumers = v.SinceCommit, append(consumers, v.Repo)
			}
		}
		then, _ := New(m.config, options) // the names are the config's
		found, err := then.brokenBy(ctx, owner, consumers)
		if _ = then.Close(); err != nil {
			return nil, err
		}
		all.Add(found)
	}
	all.SortFindings(m.Names())
	return all, nil
}

func (m *Mesh) brokenBy(ctx context.Context, owner report.RepoVersion, consumers []string) (*report.Report, error) {
	diffs, _, err := m.releaseDiffs(ctx, []report.RepoVersion{owner})
	if err != nil || len(consumers) == 0 {
		return report.New(), err
	}
	c, err := m.compare(ctx, diffs, "")
	if err != nil {
		return nil, err
	}
	gaps := c.report.Gaps
	c.report = report.New()
	c.report.Gaps = gaps
	for row, survey := range c.surveys {
		for _, use := range survey.judged {
			if slices.Contains(consumers, row.Name) && use.fault != nil && !use.fault.Warning && (use.isStale || use.isCollateral) {
				c.noteFinding(row, &use, nil)
			}
		}
	}
	return c.finish(), nil
}
