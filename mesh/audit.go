package mesh

import (
	"context"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Audit checks every use in the named repos, or in all, against the contract.
// With writeBaseline, it first accepts what it finds.
func (m *Mesh) Audit(ctx context.Context, names []string, writeBaseline bool) (*report.Report, error) {
	if writeBaseline {
		c, err := m.checkAudit(ctx, names, true)
		if err != nil {
			return nil, err
		}
		return c.conclude(report.AuditCheck, names), nil
	}
	return m.recall(ctx, func() (*report.Report, error) {
		a, err := m.startAudit(ctx, names)
		if err == nil {
			err = a.byShares(ctx)
		}
		if err != nil {
			return nil, err
		}
		return a.conclude(report.AuditCheck, names), nil
	}, "audit", names)
}

// auditing is an audit that has read the declarations.
type auditing struct {
	*check
	// needed are the audited repos and those that declare something.
	audited, needed []*member
	accepted        []baseline.Entry
	scope           extract.Scope
}

// checkAudit is for callers that need each judged use, and not only the report.
func (m *Mesh) checkAudit(ctx context.Context, names []string, writeBaseline bool) (*check, error) {
	a, err := m.startAudit(ctx, names)
	if err != nil {
		return nil, err
	}
	a.surveyRepos(ctx, a.audited, a.scope)
	for _, member := range a.needed {
		if a.noteReadabilityIfDue(member); a.surveys[member] != nil {
			a.review(member)
		}
	}
	read := slices.DeleteFunc(slices.Clone(a.audited), func(member *member) bool { return member.tree == nil })
	if err := a.accept(a.accepted, read, verdicts{isWhole: true, write: writeBaseline}); err != nil {
		return nil, err
	}
	return a.check, nil
}

func (m *Mesh) startAudit(ctx context.Context, names []string) (*auditing, error) {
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
	return &auditing{c, audited, needed, accepted, scope}, nil
}

func (a *auditing) noteReadabilityIfDue(m *member) {
	// Any repo may declare tools and variables, which are as a rule for its own docs.
	if slices.Contains(a.audited, m) || m.declares() || m.Role == config.SDK {
		a.noteReadability(m)
	}
}

// review adds to a repo's survey what only an audit looks for.
func (c *check) review(m *member) {
	survey := c.surveys[m]
	c.noteProblems(m, survey.uses.Problems)
	survey.judgeDeprecated()
	survey.countUnread()
	c.noteOnlyUnread(m)
}

// judgeDeprecated is for an audit alone: in a matrix, a deprecated surface that is in use is present.
func (s *survey) judgeDeprecated() {
	for i := range s.judged {
		if use := &s.judged[i]; use.fault == nil {
			use.fault = audit.Deprecated(&use.Ref)
		}
	}
}
