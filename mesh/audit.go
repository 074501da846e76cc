package mesh

import (
	"context"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Audit checks every use in the named repos, or in all, against the contract.
func (m *Mesh) Audit(ctx context.Context, names []string) (*report.Report, error) {
	audited := m.members
	if len(names) > 0 {
		audited = nil
	}
	for _, name := range distinct(names) {
		if m.member(name) == nil {
			return nil, m.noSuchRepo(name)
		}
		audited = append(audited, m.member(name))
	}
	needed := m.ownersAnd(audited)
	if err := m.load(ctx, needed); err != nil {
		return nil, err
	}
	c := m.newCheck()
	c.surveyRepos(ctx, audited, c.wholeScope())
	for _, member := range needed {
		c.noteUnread(member, member.declares())
		if member.declared != nil {
			c.noteProblems(member, member.declared.problems)
		}
		if survey := c.surveys[member]; survey != nil {
			c.noteProblems(member, survey.uses.Problems)
			for _, use := range survey.judged {
				if use.fault == nil {
					use.fault = audit.Deprecated(&use.Ref)
				}
				c.noteFinding(member, &use, nil)
			}
		}
	}
	r := c.finish()
	if len(r.Gaps) == 0 && c.checked == 0 {
		r.Gaps = append(r.Gaps, "nothing was checked: no use of a declared command, flag or endpoint was found")
	}
	return r, nil
}
