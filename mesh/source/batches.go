package source

import (
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/sourcegraph/conc"
)

// maxBatch is the most files that a worker takes at once. Neighbours share
// folder handles, or one round trip to git.
const maxBatch = 256

// batches yields the start and end of each batch that falls to one worker.
type batches = iter.Seq2[int, int]

// inBatches shares out count items of little work each.
func inBatches(count int, work func(batches)) {
	share(count, min(runtime.GOMAXPROCS(0), (count+2*maxBatch-1)/(2*maxBatch)), work)
}

func share(count, workers int, work func(batches)) {
	var taken atomic.Int64
	next := func(yield func(start, end int) bool) {
		// Several batches per worker, so that one slow batch does not idle the rest.
		size := min(maxBatch, count/(8*workers)+1)
		for {
			start := int(taken.Add(int64(size))) - size
			if start >= count || !yield(start, min(start+size, count)) {
				return
			}
		}
	}
	if workers == 1 {
		work(next)
		return
	}
	var group conc.WaitGroup
	for range workers {
		group.Go(func() { work(next) })
	}
	group.Wait()
}
