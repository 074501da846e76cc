package mesh

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// auditShare is what an audit finds in one repo. It lasts while that repo and all declarations stay the same.
type auditShare struct {
	Read   versionRead
	Report *report.Report
	Tally  report.Tally
}

// byShares completes the audit, and judges only the repos that have no share in the cache.
func (a *auditing) byShares(ctx context.Context) error {
	read := slices.DeleteFunc(slices.Clone(a.members), func(m *member) bool { return m.tree == nil || !slices.Contains(a.audited, m) })
	store := a.reportStore()
	var common [sha256.Size]byte
	if store != nil {
		common = memo.Digest(a.settings(), a.accepted, iter.Map(slices.Concat(a.members, a.extra), func(m **member) [sha256.Size]byte { return (*m).digestOfDeclared() }))
	}
	nameOf := func(m *member) [sha256.Size]byte { return memo.Digest("audit share", common, m.Name) }
	shares := iter.Map(read, func(m **member) *auditShare {
		if share, found := memo.Load[*auditShare](store, nameOf(*m)); found && (*m).isAsRead(ctx, &share.Read) {
			return share
		}
		return nil
	})
	a.surveyRepos(ctx, slices.DeleteFunc(slices.Clone(read), func(m *member) bool { return shares[slices.Index(read, m)] != nil }), a.scope)
	for _, m := range a.needed {
		a.noteReadabilityIfDue(m)
	}
	for i, m := range read {
		if shares[i] == nil {
			share, err := a.shareOf(m)
			if err != nil {
				return err
			}
			var isSteady bool
			if share.Read, isSteady = m.asRead(); isSteady && ctx.Err() == nil {
				memo.Save(store, nameOf(m), share)
			}
			shares[i] = share
		}
		a.report.Add(shares[i].Report)
	}
	for _, share := range shares {
		if a.tally.Checked = a.tally.Checked || share.Tally.Checked; len(a.report.Gaps) == 0 {
			a.tally.Mended, a.tally.IfWhole = a.tally.Mended+share.Tally.Mended, append(a.tally.IfWhole, share.Tally.IfWhole...)
		}
	}
	a.surveys = nil // their coverage is in
	return nil
}

func (a *auditing) shareOf(m *member) (*auditShare, error) {
	own := *a.check
	own.report, own.tally = report.New(), report.Tally{}
	own.review(m)
	err := own.accept(slices.Clone(a.accepted), []*member{m}, verdicts{isWhole: true})
	own.cover(m)
	return &auditShare{Report: own.report, Tally: own.tally}, err
}

// digestOfDeclared stands for all that the member gives to a contract.
func (m *member) digestOfDeclared() [sha256.Size]byte {
	all := []any{m.Name, m.ref, m.tree != nil, m.symbols}
	if d := m.declared; d != nil {
		all = append(all, d.surface, fmt.Sprint(d.missing), d.problems)
	}
	return memo.Digest(all)
}
