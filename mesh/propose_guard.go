package mesh

import (
	"context"
	"errors"

	"github.com/meshcheck/meshcheck/mesh/propose"
)

// GuardProposal checks all that a proposal would write: its files, patch, branch name, commit message, title and body.
// It words each hit for the audience, and fails if the guard cannot run in full.
func (m *Mesh) GuardProposal(ctx context.Context, p *propose.Proposal, files []propose.File) (hits []string, err error) {
	return nil, errors.New("the guard cannot check proposals yet")
}
