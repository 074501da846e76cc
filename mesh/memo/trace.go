package memo

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"math/bits"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// trace is what a computation read, with a digest of how that was.
type trace struct {
	Listing [16]byte
	// Read has a bit for each file of that listing.
	Read     []uint64
	Searches []search
	Unlisted map[string][sha256.Size]byte
	Sum      [sha256.Size]byte
}

type search struct{ Needles, Except []string }

func (s search) in(tree *source.Tree) []string {
	files := tree.Containing(s.Needles)
	if len(s.Except) == 0 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(s.Except, path.Ext(file)) })
}

// trace returns nil if what was read may not be what the tree's listing says. The names are nil if all of them count.
func (v *View) trace() (*trace, *names) {
	if v.faulted || !v.tree.IsCached() {
		return nil, nil
	}
	files := v.tree.Files()
	t := &trace{Listing: v.tree.Listing(), Read: make([]uint64, len(files)/64+1), Searches: v.searches, Unlisted: v.unlisted}
	n := &names{Asked: slices.Sorted(maps.Keys(v.asked)), Selections: v.selections}
	for path := range v.read {
		i, isListed := slices.BinarySearch(files, path)
		if isListed {
			t.Read[i/64] |= 1 << (i % 64)
			n.Read = append(n.Read, xxhash.Sum64String(path))
		} else if _, err := v.tree.Read(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else {
			if t.Unlisted == nil {
				t.Unlisted = map[string][sha256.Size]byte{}
			}
			t.Unlisted[path] = source.Outcome(nil, err)
		}
	}
	if t.Sum = t.sum(v.tree, t.Read); v.sawAll.Load() {
		return t, nil
	}
	slices.Sort(n.Read)
	_, n.Sum = n.find(files)
	return t, n
}

func (t *trace) sum(tree *source.Tree, read []uint64) [sha256.Size]byte {
	var all []byte
	for at, set := range read {
		for ; set != 0; set &= set - 1 {
			id := tree.ID(64*at + bits.TrailingZeros64(set))
			all = append(all, id[:]...)
		}
	}
	for _, s := range t.Searches {
		all = appendPaths(all, s.in(tree))
	}
	return sha256.Sum256(all)
}

func appendPaths(to []byte, paths []string) []byte {
	for _, path := range paths {
		to = append(append(to, path...), 0)
	}
	return append(to, 0)
}

// holdsFor asks for the names only if the listing has changed.
func (t *trace) holdsFor(tree *source.Tree, load func() *names) bool {
	if !tree.IsCached() {
		return false
	}
	read := t.Read
	if tree.Listing() != t.Listing {
		n := load()
		if n == nil {
			return false
		}
		var sum [sha256.Size]byte
		if read, sum = n.find(tree.Files()); sum != n.Sum {
			return false
		}
	}
	if t.sum(tree, read) != t.Sum {
		return false
	}
	for path, was := range t.Unlisted {
		if source.Outcome(tree.Read(path)) != was {
			return false
		}
	}
	return true
}
