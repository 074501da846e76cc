package source

import (
	"context"
	"crypto/rand"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// An index keeps a manifest true to the files of a store.
type index struct {
	*manifest
	cache    *cache.Store
	key      string
	store    store
	progress func(done, due int)

	// complete, if it is set, is what a ref puts off until the first search.
	complete func()
	mutex    sync.Mutex // guards segments
}

// indexers bounds memory, since all repos are opened at once.
var indexers = sync.OnceValue(func() chan struct{} { return make(chan struct{}, min(runtime.GOMAXPROCS(0), 6)) })

var gramWriters = sync.Pool{New: func() any { return newGramWriter() }}

// update reads the files that are due, and reports whether an entry changed.
func (x *index) update(ctx context.Context, due []int) bool {
	if len(due) == 0 {
		x.spare = nil
		return false
	}
	before := slices.Clone(x.entries)
	x.read(ctx, due)
	x.read(ctx, x.tidy())
	return !slices.Equal(before, x.entries)
}

func (x *index) save() { x.cache.PutParts(x.key, x.encode()) }

func (x *index) report(done, due int) {
	if x.progress != nil && done+due > 0 {
		x.progress(done, due)
	}
}

func (x *index) read(ctx context.Context, due []int) {
	x.report(0, len(due))
	inBatches(len(due), func(batches batches) {
		indexers() <- struct{}{}
		defer func() { <-indexers() }()
		w := indexer{index: x, grams: gramWriters.Get().(*gramWriter)}
		defer gramWriters.Put(w.grams)
		defer w.flush()
		buf := buffer{textOnly: true, isHashed: true}
		for start, end := range batches {
			if ctx.Err() != nil {
				return
			}
			paths := make([]string, end-start)
			for i, file := range due[start:end] {
				paths[i] = x.files[file]
			}
			x.store.each(paths, &buf, func(path string, raw []byte, err error) {
				at, _ := slices.BinarySearch(paths, path)
				w.add(x.entry(due[start+at]), raw, err, buf.stamp)
			})
			x.report(end-start, 0)
		}
	})
}

// An indexer is one worker of an update.
type indexer struct {
	*index
	grams   *gramWriter
	pending []*entry // the files in grams
	isFull  bool     // the store takes nothing
}

func (w *indexer) add(e *entry, raw []byte, err error, s stamp) {
	id := contentID(raw, err, s)
	p, isKnown := e.place(), e.id() == id && e.place().segment != unindexed
	switch {
	case errors.Is(err, errBinary), err == nil && isBinary(raw):
		p = place{segment: binaryFile}
	case errors.Is(err, ErrTooLarge):
		p = place{segment: tooLarge}
	case err != nil:
		p, s = place{}, noStamp
	case !isKnown:
		if p, isKnown = w.spare[id]; !isKnown && !w.isFull {
			w.grams.add(Decode(raw))
			w.pending = append(w.pending, e)
		}
	}
	e.identify(s, id)
	e.move(p)
	if w.grams.size >= maxSegmentSize || w.grams.files >= maxSegmentFiles {
		w.flush()
	}
}

// flush stores the pending files as a segment. If it cannot, they stay unindexed.
func (w *indexer) flush() {
	if len(w.pending) == 0 {
		return
	}
	s := segment{Files: uint32(w.grams.files), Size: uint32(w.grams.size)}
	_, _ = rand.Read(s.Name[:])
	if w.isFull = !w.cache.PutParts(s.key(), w.grams.pages[:]); !w.isFull {
		w.mutex.Lock()
		w.segments = append(w.segments, s)
		at := uint16(firstSegment + len(w.segments) - 1)
		w.mutex.Unlock()
		for number, e := range w.pending {
			e.move(place{at, uint16(number)})
		}
	}
	w.pending = w.pending[:0]
	w.grams.reset()
}

// verify stops all caching if what was read of a file is not what its id names,
// since results that come from it would be stored under the wrong key.
func (x *index) verify(path string, raw []byte, err error, s stamp) {
	i, isListed := slices.BinarySearch(x.files, path)
	if !isListed {
		return
	}
	e := x.entry(i)
	switch kind := e.place().segment; {
	case errors.Is(err, errBinary) && kind == binaryFile:
	case errors.Is(err, ErrTooLarge) && (kind == tooLarge || s == e.stamp()):
	case err == nil && s != noStamp && s == e.stamp():
	case contentID(raw, err, s) != e.id():
		x.cache.Freeze()
	}
}

func (x *index) containing(needles []string) []string {
	if x.complete != nil {
		x.complete()
	}
	probes := make([][]probe, len(needles))
	for i, needle := range needles {
		probes[i] = probesOf(needle)
	}
	// A nil bitset stands for all of its segment's files.
	found := make([]bitset, firstSegment+len(x.segments))
	if !slices.ContainsFunc(probes, func(p []probe) bool { return len(p) == 0 }) {
		x.search(probes, found[firstSegment:])
	}
	var files []string
	for i, file := range x.files {
		if p := x.entry(i).place(); p.segment != binaryFile && (found[p.segment] == nil || found[p.segment].has(p.number)) {
			files = append(files, file)
		}
	}
	return files
}

// search leaves it to the next run to replace a segment that is lost.
func (x *index) search(needles [][]probe, found []bitset) {
	x.mutex.Lock()
	segments := slices.Clone(x.segments)
	x.mutex.Unlock()
	share(len(segments), min(runtime.GOMAXPROCS(0), (len(segments)+3)/4), func(batches batches) {
		for start, end := range batches {
			for i := start; i < end; i++ {
				found[i] = segments[i].search(x.cache, needles)
			}
		}
	})
	x.mutex.Lock()
	defer x.mutex.Unlock()
	isNews := false
	for i := range found {
		if found[i] == nil && !x.segments[i].IsLost {
			x.segments[i].IsLost, isNews = true, true
		}
	}
	if isNews {
		x.save()
	}
}
