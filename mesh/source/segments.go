package source

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// A segment is the stored grams of some files. It never changes: edited files go into a new one.
type segment struct {
	Name        [16]byte
	Files, Size uint32
	IsLost      bool // a search could not read it
}

const (
	// A segment is closed at either of these.
	maxSegmentSize  = 3 << 20
	maxSegmentFiles = 1 << 14
	// When a tree has more than maxLight segments with less than lightSize still in use, the lighter half is merged.
	lightSize = maxSegmentSize / 4
	maxLight  = 12
)

func (s segment) key() string { return "grams\x00" + string(s.Name[:]) }

// search returns the files that satisfy all probes of some needle, or nil if the segment cannot be read.
func (s segment) search(store *cache.Store, needles [][]probe) bitset {
	pages := store.OpenParts(s.key(), pageCount)
	defer pages.Close()
	found, common, known := newBitset(int(s.Files)), newBitset(int(s.Files)), map[probe]bitset{}
	var page []byte
	for _, probes := range needles {
		for i := range common {
			common[i] = ^found[i]
		}
		for _, p := range probes {
			if known[p] == nil {
				if page = pages.Read(p.page, page); page == nil {
					return nil
				}
				known[p] = p.matches(page, int(s.Files))
			}
			var left uint64
			for i, bits := range known[p] {
				common[i] &= bits
				left |= common[i]
			}
			if left == 0 {
				break
			}
		}
		for i, bits := range common {
			found[i] |= bits
		}
	}
	return found
}

// weights returns about how many bytes of each segment are in use, and -1 for one that no file is in.
func (m *manifest) weights() []int {
	weights := make([]int, len(m.segments))
	for i := range m.count() {
		if p := m.entry(i).place(); p.segment >= firstSegment {
			weights[p.segment-firstSegment]++
		}
	}
	for i, s := range m.segments {
		if weights[i] == 0 {
			weights[i] = -1
		} else {
			weights[i] = weights[i] * int(s.Size) / int(s.Files)
		}
	}
	return weights
}

// dropSegments returns the files that it leaves unindexed.
func (m *manifest) dropSegments(isDropped func(i int) bool) (orphans []int) {
	var kept []segment
	moved := make([]uint16, len(m.segments))
	for i, s := range m.segments {
		if !isDropped(i) {
			moved[i], kept = uint16(firstSegment+len(kept)), append(kept, s)
		}
	}
	for i := range m.count() {
		if p := m.entry(i).place(); p.segment >= firstSegment {
			if p.segment = moved[p.segment-firstSegment]; p.segment == unindexed {
				orphans = append(orphans, i)
			}
			m.entry(i).move(p)
		}
	}
	m.segments, m.spare = kept, nil
	return orphans
}

// tidy drops the segments that are not worth a search, and returns the files that were in them.
func (m *manifest) tidy() []int {
	weights := m.weights()
	var light []int
	for i, weight := range weights {
		if weight >= 0 && weight < lightSize {
			light = append(light, i)
		}
	}
	if len(light) > maxLight {
		slices.SortFunc(light, func(a, b int) int { return cmp.Compare(weights[a], weights[b]) })
		for _, i := range light[:len(light)-maxLight/2] {
			weights[i] = -1
		}
	}
	return m.dropSegments(func(i int) bool { return weights[i] < 0 })
}
