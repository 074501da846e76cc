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

func (e *Extractor) namesResource(resources map[string]bool) bool {
	if len(resources) == 0 {
		return false
	}
	var isNamed atomic.Bool
	s := newSelector(Scope{Target: calls.Target{Resources: resources}})
	for files := range slices.Chunk(e.ownHolders(slices.Sorted(maps.Keys(resources))), shardSize/4) {
		e.repo.Own.Scan(files, func(_ string, text []byte, _ error) { isNamed.CompareAndSwap(false, s.mayUse(text)) })
		if isNamed.Load() {
			return true
		}
	}
	return false
}
