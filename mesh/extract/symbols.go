package extract

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Owner is what is known of a repo whose symbols are wanted.
type Owner struct {
	Name, Role string
	Public     bool
	// Programs are the names of the mesh's programs.
	Programs []string
	// Known holds the repo's own commands and endpoints, and must not be changed. It is empty if there are none.
	Known *contract.Surface
}

// A namedKind finds the declarations and the uses of some kinds. Each has a file, which adds it to namedKinds.
type namedKind struct {
	kinds []contract.Kind
	// declare returns what a repo declares, and the files that kept that from being complete.
	declare func(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem)
	// seek plans a search for uses. It returns nil if the scope leaves nothing to look for.
	seek func(scope *Scope) *search
}

var namedKinds []namedKind

func (n *namedKind) isAmong(kinds []contract.Kind) bool {
	return slices.ContainsFunc(n.kinds, func(kind contract.Kind) bool { return slices.Contains(kinds, kind) })
}

// Symbols finds the repo's declarations of the given kinds, and for each kind the files that could not be read.
func (e *Extractor) Symbols(owner Owner, kinds []contract.Kind) (*contract.Surface, map[contract.Kind][]fact.Problem) {
	all, problems := &contract.Surface{}, map[contract.Kind][]fact.Problem{}
	for _, named := range namedKinds {
		if named.declare != nil && named.isAmong(kinds) {
			found, faults := named.declare(e, owner)
			for _, kind := range named.kinds {
				all.Take(found, kind)
				problems[kind] = faults
			}
		}
	}
	return all, problems
}

// gatherDeclarations gathers what a function adds to an empty surface.
func gatherDeclarations(e *Extractor, declare func(e *Extractor, into *contract.Surface) []fact.Problem, key ...any) (*contract.Surface, []fact.Problem) {
	found := gather(e, func(e *Extractor) declared[[]fact.Problem] {
		surface := &contract.Surface{}
		return declared[[]fact.Problem]{surface, declare(e, surface)}
	}, key...)
	return found.Surface, found.Problems
}

// declaredBy recalls what a function adds to an empty surface.
func declaredBy(e *Extractor, declare func(r *Repo, into *contract.Surface) []fact.Problem, key ...any) (*contract.Surface, []fact.Problem) {
	return declarations(e, func(r *Repo) (*contract.Surface, []fact.Problem) {
		surface := &contract.Surface{}
		return surface, declare(r, surface)
	}, key...)
}
