package mesh

import (
	"context"
	"fmt"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/helptext"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Surface returns what a repo declares, less what is internal, and what kept it from being complete.
func (m *Mesh) Surface(ctx context.Context, name string) (*contract.Surface, []string, error) {
	owner := m.member(name)
	if owner == nil {
		return nil, nil, m.noSuchRepo(name)
	}
	if m.hides(name) {
		return nil, nil, usageErrorf("%s is private, and so is its surface; pass --audience private if this output stays private", name)
	}
	// The names of the mesh's programs tell its variables from those of others.
	each(m.members, func(other *member) {
		if other != owner && other.ownsCLI() {
			other.open(ctx)
			other.declare(ctx)
		}
	})
	if err := m.load(ctx, []*member{owner}); err != nil {
		return nil, nil, err
	}
	if err := owner.unreadable(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	gaps := report.Distinct(owner.describe(owner.declarationProblems(allKinds...)))
	if owner.declared == nil {
		shared := &contract.Surface{}
		owner.shareSymbols(shared)
		return shared, gaps, nil
	}
	if owner.declared.surface == nil {
		return nil, gaps, fmt.Errorf("%s: %w", name, owner.declared.missing)
	}
	shared := owner.declared.internal.shared(*owner.declared.surface)
	if shared.HasCLI() {
		shared.Program = owner.programNames()[0]
	}
	if owner.declared.binary != nil {
		shared = helptext.Unaided(*shared)
	}
	owner.shareSymbols(shared)
	return shared, gaps, nil
}
