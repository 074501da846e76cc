package mesh

import (
	"context"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// Files returns a repo's own files, and the whole of the repo that holds them. Both last until the mesh is closed.
func (m *Mesh) Files(ctx context.Context, name string) (own, whole *source.Tree, err error) {
	repo := m.member(name)
	if err := m.open(ctx, []*member{repo}); err != nil {
		return nil, nil, err
	}
	if repo.tree == nil {
		return nil, nil, repo.unreadable()
	}
	whole, err = repo.wholeTree(ctx)
	return repo.tree, whole, err
}

// readOutside reads a file by its full path, once for the check. Callers must not change the text.
func (m *Mesh) readOutside(path string, limit int64) ([]byte, error) {
	read, _ := m.outside.LoadOrStore(outsideFile{path, limit}, sync.OnceValues(func() ([]byte, error) { return source.ReadFile(path, limit) }))
	return read.(func() ([]byte, error))()
}
