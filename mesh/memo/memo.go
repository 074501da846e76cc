// Package memo keeps the result of a computation for as long as all that it read of a repo is unchanged.
package memo

import (
	"crypto/sha256"
	"encoding/binary"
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
	// Two versions of a repo are in use at once, so each has an entry.
	place := r.Own.Folder()
	if place == "" {
		place = r.Own.Commit
	}
	name := Digest(append(key(), place, r.Own.Listing())...)
	if stored := r.Store.Get(string(name[:])); stored != nil {
		size, start := binary.Uvarint(stored)
		var read [2]*trace
		if decode(stored[start:start+int(size)], &read); read[0].holdsFor(r.Own) && (read[1] == nil || read[1].holdsFor(r.Whole())) {
			decode(stored[start+int(size):], &result)
			return result
		}
	}
	result = compute(own, whole)
	read := [2]*trace{own.trace(), nil}
	if opened != nil {
		read[1] = opened.trace()
	}
	if read[0] != nil && (opened == nil || read[1] != nil) {
		traces := encode(read)
		r.Store.Put(string(name[:]), append(append(binary.AppendUvarint(nil, uint64(len(traces))), traces...), encode(result)...))
	}
	return result
}
