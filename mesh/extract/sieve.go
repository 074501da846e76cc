package extract

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// A Sieve drops what cannot bear on any query about the API's named kinds. What is left serves each of them, and is quick to judge.
type Sieve struct {
	// Key stands for all that the rest depends on.
	Key func() [sha256.Size]byte
	// Target is that of an audit, whose search is thus shared.
	Target   func() calls.Target
	Wire     func(fact.Uses) fact.Wire
	Requests func([]fact.Request) []fact.Request
}

// relatedRequests finds requests that show which resources the repo works with, if it names one of those that are asked about.
func (e *Extractor) relatedRequests(scope Scope) []fact.Request {
	if scope.Sieve == nil || !e.namesResource(scope.Related) {
		return nil
	}
	all := Scope{
		Target: scope.Sieve.Target(), Repo: scope.Repo, Role: scope.Role,
		ServesAPI: scope.ServesAPI, WrapsAPI: scope.WrapsAPI, OwnsCLI: scope.OwnsCLI, RunByHost: scope.RunByHost,
	}
	return gather(e, func(e *Extractor) []fact.Request { return scope.Sieve.Requests(e.allUses(all).Requests) }, "related", scope.Sieve.Key(), all)
}

// namesResource reports whether a page names one of some resources, or a program does so other than in a comment or an import.
func (e *Extractor) namesResource(resources map[string]bool) (isNamed bool) {
	if len(resources) == 0 {
		return false
	}
	s := newSelector(Scope{Target: calls.Target{Resources: resources}})
	s.isNarrow = true
	e.inShards(e.ownHolders(slices.Sorted(maps.Keys(resources))), func(e *Extractor, shard []string) {
		isNamed = isNamed || recall(e, func(r *Repo) bool { return r.anyConcerns(shard, s) }, "names", resources, shard)
	})
	return isNamed
}

func (r *Repo) anyConcerns(files []string, s *selector) bool {
	var isFound atomic.Bool
	r.files.Scan(files, func(file string, text []byte, _ error) {
		if isFound.Load() || !s.mayUse(text) || summarizerFor(file, text) == nil || isMinified(file, text) {
			return
		}
		if isData(file) && !mayHoldRequests(text) {
			return
		}
		if code := r.summarize(file, text).code; code == nil || code.Problem != nil || s.isConcerned(code) {
			isFound.Store(true)
		}
	})
	return isFound.Load()
}
