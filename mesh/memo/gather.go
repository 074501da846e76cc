package memo

import (
	"sync/atomic"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// A Gathering is a value that is put together from the results of Recall, and lasts until anything in its repo changes.
// It spares an unchanged repo the look-up of each part.
type Gathering[T any] struct {
	// Repo is where the parts must be recalled from.
	Repo
	whole    func() *source.Tree
	sawWhole atomic.Bool
}

type gathered[T any] struct {
	Own, Whole *source.State
	Value      T
}

// Gather prepares to load or save such values.
func Gather[T any](r Repo) *Gathering[T] {
	g := &Gathering[T]{Repo: r, whole: r.Whole}
	g.Whole = func() *source.Tree {
		g.sawWhole.Store(true)
		return r.Whole()
	}
	return g
}

// Load returns what was saved under the key, if that still holds.
func (g *Gathering[T]) Load(key ...any) (value T, found bool) {
	if g.Store == nil || !g.Own.IsCached() {
		return value, false
	}
	stored, found := Load[gathered[T]](g.Store, Digest("gathered", g.Own.Name(), key))
	if !found || !g.Own.IsIn(stored.Own) || (stored.Whole != nil && !g.whole().IsIn(stored.Whole)) {
		return value, false
	}
	return stored.Value, true
}

// Save keeps a value that depends on nothing but the key and the repo.
func (g *Gathering[T]) Save(value T, key ...any) {
	if g.Store == nil {
		return
	}
	stored := gathered[T]{Own: g.Own.State(), Value: value}
	if g.sawWhole.Load() && g.whole() != g.Own {
		if stored.Whole = g.whole().State(); stored.Whole == nil {
			return
		}
	}
	if stored.Own != nil {
		Save(g.Store, Digest("gathered", g.Own.Name(), key), stored)
	}
}
