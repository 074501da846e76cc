package extract

import (
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// Extractor answers for one repo, from the cache where it can. Its methods must not run at the same time.
// Each works on a Repo of its own, so that no answer depends on which were asked for before it.
type Extractor struct {
	repo   memo.Repo
	parsed *sync.Map // summaries, by file
	// earlier are more summaries, which are not added to.
	earlier []*sync.Map
}

// Open prepares to extract from a repo.
func Open(repo memo.Repo) *Extractor {
	repo.Whole = sync.OnceValue(repo.Whole)
	return &Extractor{repo: repo, parsed: &sync.Map{}}
}

// Forget frees the summaries. They are made again if they are needed.
func (e *Extractor) Forget() { e.parsed = &sync.Map{} }

func recall[T any](e *Extractor, compute func(*Repo) T, key ...any) T {
	return memo.Recall(e.repo, func() []any { return key }, func(own *memo.View, whole func() *memo.View) T {
		r := New(own, func() Files { return whole() })
		r.parsed, r.earlier, r.store = e.parsed, e.earlier, e.repo.Store
		return compute(r)
	})
}

type declared[Problems any] struct {
	Surface  *contract.Surface
	Problems Problems
}

func declarations[P any](e *Extractor, find func(*Repo) (*contract.Surface, P), key ...any) (*contract.Surface, P) {
	found := recall(e, func(r *Repo) (d declared[P]) {
		d.Surface, d.Problems = find(r)
		return d
	}, key...)
	return found.Surface, found.Problems
}

// CLI is Repo.CLI.
func (e *Extractor) CLI(names []string) (*contract.Surface, []fact.Problem) {
	return declarations(e, func(r *Repo) (*contract.Surface, []fact.Problem) { return r.CLI(names) }, "cli", names)
}

// Specs is Repo.Specs.
func (e *Extractor) Specs() (*contract.Surface, []fact.Problem) {
	return declarations(e, (*Repo).Specs, "specs")
}

// API is Repo.API.
func (e *Extractor) API() (*contract.Surface, []fact.Problem) {
	return declarations(e, (*Repo).API, "api")
}

// WireOutline is Repo.WireOutline.
func (e *Extractor) WireOutline(paths []string, isSDK bool) map[string]bool {
	return recall(e, func(r *Repo) map[string]bool { return r.WireOutline(paths, isSDK) }, "outline", paths, isSDK)
}

// Uses finds what the repo does with the surfaces in scope.
func (e *Extractor) Uses(scope Scope) fact.Uses {
	plain := scope
	plain.NamedScope = NamedScope{}
	if len(scope.Kinds) == 0 {
		return e.plainUses(plain)
	}
	return e.withNamedKinds(e.plainUses(plain), scope)
}

func (e *Extractor) plainUses(scope Scope) fact.Uses {
	if len(scope.Words)+len(scope.Mentioned) > 0 {
		return e.usesOfWords(scope)
	}
	return e.allUses(scope)
}
