package extract

import (
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/meshcheck/meshcheck/mesh/memo"
)

// shardSize is about how many files are read, and read again after an edit, together.
const shardSize = 128

// gather keeps what a function puts together from results that it recalls, while the repo is unchanged.
func gather[T any](e *Extractor, compute func(*Extractor) T, key ...any) T {
	gathering, parts := memo.Gather[T](e.repo), *e
	value, isKept := gathering.Load(key)
	if !isKept {
		parts.repo = gathering.Repo
		value = compute(&parts)
		gathering.Save(value, key)
	}
	return value
}

// inShards visits runs of sorted files. A file's path says whether it starts one, so a new file changes one run alone.
// Summaries last for their run, and those of what it imported for the next, which bounds memory.
func (e *Extractor) inShards(files []string, visit func(e *Extractor, shard []string)) {
	imported := &sync.Map{}
	for len(files) > 0 {
		size := 1
		for size < len(files) && xxhash.Sum64String(files[size])%shardSize != 0 {
			size++
		}
		shard, part := files[:size:size], *e
		part.parsed, part.earlier = &sync.Map{}, []*sync.Map{imported, e.parsed}
		visit(&part, shard)
		for _, file := range shard {
			part.parsed.Delete(file)
		}
		imported, files = part.parsed, files[size:]
	}
}
