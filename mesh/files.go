package mesh

import (
	"context"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// Files returns a repo's own files, and the whole of the repo that holds them. Both last until the mesh is closed.
func (m *Mesh) Files(ctx context.Context, name string) (own, whole *source.Tree, err error) {
	repo := m.member(name)
	if err := m.open(ctx, []*member{repo}); err != nil {
		return nil, nil, err
	}
	switch {
	case repo.tree == nil:
		return nil, nil, repo.unreadable()
	case repo.Root == "" && len(repo.Exclude) == 0:
		return repo.tree, repo.tree, nil
	case repo.whole == nil:
		repo.whole, err = source.Open(ctx, repo.spec())
	}
	return repo.tree, repo.whole, err
}
