package source

import (
	"context"
	"encoding/hex"
	"slices"
	"sync"
)

func (b blob) shortID() (id [16]byte) {
	_, _ = hex.Decode(id[:], []byte(b.id[:2*len(id)]))
	return id
}

// indexRef reads no blob before the first search, and then none that the work tree's index or the last ref's has.
func indexRef(t *Tree, o *objects, s Spec, dir string, scope scope) *index {
	m := &manifest{files: t.files, digest: listingDigest(t.files, o.pointers())}
	x := &index{manifest: m, cache: s.Cache, key: indexKey(dir, scope, "ref", t.Commit), store: o, progress: s.Progress}
	x.complete = sync.OnceFunc(func() {
		lastKey := indexKey(dir, scope, "last ref")
		stored := loadIndex(x.cache, x.key)
		isNew := stored.count() != len(m.files)
		if m.entries, m.segments = stored.entries, stored.segments; isNew {
			m.entries, m.segments = make([]byte, len(m.files)*len(entry{})), nil
			m.borrow(loadIndex(x.cache, string(x.cache.Get(lastKey))))
			m.borrow(loadIndex(x.cache, workTreeKey(dir, scope)))
		}
		var due []int
		for i, file := range m.files {
			e := m.entry(i)
			if isNew {
				id := o.blobs[file].shortID()
				e.identify(noStamp, id)
				e.move(m.spare[id])
			}
			if o.isDamaged && o.blobs[file].size < 0 {
				e.move(place{})
			}
			if e.place().segment == unindexed {
				due = append(due, i)
			}
		}
		if isNew {
			due = append(due, m.tidy()...)
			slices.Sort(due)
		}
		if x.update(context.Background(), due) || isNew {
			x.save()
			x.cache.Put(lastKey, []byte(x.key))
		}
	})
	return x
}
