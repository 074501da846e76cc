// Package memo keeps the result of a computation for as long as all that it read of a repo is unchanged.
package memo

import (
	"crypto/sha256"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Repo is the files that computations read, and where their results are kept.
type Repo struct {
	Own *source.Tree
	// Whole opens the repo that Own is a part of. It may return Own, and is called often.
	Whole func() *source.Tree
	// Store may be nil.
	Store *cache.Store
}

// Digest stands for values within a key. It spares a large value being encoded for each of many keys.
func Digest(values ...any) [sha256.Size]byte { return sha256.Sum256(encode(values...)) }

// Recall returns what compute gives. That must depend on nothing but the key, and what it reads through its views.
func Recall[T any](r Repo, key func() []any, compute func(own *View, whole func() *View) T) (result T) {
	own := &View{tree: r.Own}
	var opened *View
	whole := sync.OnceValue(func() *View {
		if tree := r.Whole(); tree != r.Own {
			opened = &View{tree: tree}
			return opened
		}
		return own
	})
	if r.Store == nil || !r.Own.IsCached() {
		return compute(own, whole)
	}
	digest := Digest(append(key(), r.Own.Name())...)
	name := string(digest[:])
	if stored := r.load(name); stored != nil {
		decode(stored, &result)
		return result
	}
	result = compute(own, whole)
	var traces [2]*trace
	var named [2]*names
	if traces[0], named[0] = own.trace(); opened != nil {
		traces[1], named[1] = opened.trace()
	}
	if traces[0] != nil && (opened == nil || traces[1] != nil) {
		r.Store.PutParts(name, [][]byte{tracesPart: encode(traces), namesPart: encode(named), resultPart: encode(result)})
	}
	return result
}

// The parts of an entry. The first two hold a value for Own and one for Whole.
const (
	tracesPart = iota
	namesPart
	resultPart
	partCount
)

// load returns a stored result, or nil if there is none that still holds.
func (r Repo) load(name string) []byte {
	parts := r.Store.OpenParts(name, partCount)
	defer parts.Close()
	stored := parts.Read(tracesPart, nil)
	if stored == nil {
		return nil
	}
	var traces [2]*trace
	decode(stored, &traces)
	holds := func(i int, tree *source.Tree) bool {
		return traces[i].holdsFor(tree, func() *names {
			var named [2]*names
			if stored := parts.Read(namesPart, nil); stored != nil {
				decode(stored, &named)
			}
			return named[i]
		})
	}
	if !holds(0, r.Own) || (traces[1] != nil && !holds(1, r.Whole())) {
		return nil
	}
	return parts.Read(resultPart, nil)
}
