package leakguard

import (
	"slices"
	"sync"
)

// fileBits of a print say which file it is from. The rest is a hash.
const fileBits = 1<<20 - 1

// prints says which private files have a hash. A small change looks up few, so they are sorted by the bucket, on demand.
type prints [1 << 14]bucket

type bucket struct {
	sorted sync.Once
	kept   []uint64
	// isInOrder spares a restored bucket the sort.
	isInOrder bool
}

func (p *prints) bucketOf(hash uint64) *bucket { return &p[hash>>20%uint64(len(p))] }

func (p *prints) add(hashes []uint64, stride, file int) {
	for i := 0; i < len(hashes); i += stride {
		b := p.bucketOf(hashes[i])
		b.kept, b.isInOrder = append(b.kept, hashes[i]|uint64(min(file, fileBits))), false
	}
}

func (b *bucket) inOrder() []uint64 {
	b.sorted.Do(func() {
		if !b.isInOrder {
			slices.Sort(b.kept)
			b.kept = slices.Compact(b.kept)
		}
	})
	return b.kept
}

// filesWith lists, in order, the prints of a hash.
func (p *prints) filesWith(hash uint64) []uint64 {
	kept := p.bucketOf(hash).inOrder()
	start, _ := slices.BinarySearch(kept, hash)
	if start == len(kept) || kept[start]&^fileBits != hash {
		return nil
	}
	length, _ := slices.BinarySearch(kept[start:], hash|fileBits)
	return kept[start : start+length]
}
