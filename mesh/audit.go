package mesh

import (
	"context"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Audit checks every use in the named repos, or in all, against the contract.
// With writeBaseline, it first accepts what it finds.
func (m *Mesh) Audit(ctx context.Context, names []string, writeBaseline bool) (*report.Report, error) {
	check := func() (*report.Report, error) {
		c, err := m.checkAudit(ctx, names, writeBaseline)
		if err != nil {
			return nil, err
		}
		return c.conclude(report.AuditCheck, names), nil
	}
	if writeBaseline {
		return check()
	}
	return m.recall(ctx, check, "audit", names)
}

func (m *Mesh) checkAudit(ctx context.Context, names []string, writeBaseline bool) (*check, error) {
	audited := m.members
	if len(names) > 0 {
		audited = nil
	}
	for _, name := range report.Distinct(names) {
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
	accepted, err := baseline.Parse(m.readOutside(c.baselineFile(), source.MaxRecordSize))
	if err != nil {
		return nil, UsageError{err}
	}
	for _, member := range audited {
		c.pinsOf(ctx, member) // so that the scope takes in what the pinned versions declare
	}
	scope := c.wholeScope()
	c.addKinds(&scope, contract.FileKind)
	c.surveyRepos(ctx, audited, scope)
	for _, member := range needed {
		// Any repo may declare tools and variables, which are as a rule for its own docs.
		if slices.Contains(audited, member) || member.declares() || member.Role == config.SDK {
			c.noteReadability(member)
		}
		if survey := c.surveys[member]; survey != nil {
			c.noteProblems(member, survey.uses.Problems)
			survey.judgeDeprecated()
			survey.countUnread()
			c.noteOnlyUnread(member)
		}
	}
	read := slices.DeleteFunc(slices.Clone(audited), func(member *member) bool { return member.tree == nil })
	if err := c.accept(accepted, read, verdicts{isWhole: true, write: writeBaseline}); err != nil {
		return nil, err
	}
	return c, nil
}

// judgeDeprecated is for an audit alone: in a matrix, a deprecated surface that is in use is present.
func (s *survey) judgeDeprecated() {
	for i := range s.judged {
		if use := &s.judged[i]; use.fault == nil {
			use.fault = audit.Deprecated(&use.Ref)
		}
	}
}
