package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
)

// ownHolders lists the files that do more than mention, and may hold one of the words.
// It leaves no trace, so its result must become part of a key.
func (e *Extractor) ownHolders(words []string) []string {
	return slices.DeleteFunc(slices.Clone(e.repo.Own.Containing(words)), onlyMentions)
}

var lowerBuffers = sync.Pool{New: func() any { return new([]byte) }}

// spellers is ownHolders for those that do hold a name, in any case: as it is, or as disk_mib, disk-mib or diskmib.
func (e *Extractor) spellers(names []string) []string {
	var spellings []string
	for _, name := range names {
		words := contract.Words(name)
		spellings = append(spellings, string(wire.LowerASCII(nil, []byte(name))), strings.Join(words, "_"), strings.Join(words, "-"), strings.Join(words, ""))
	}
	spellings = slices.Compact(slices.Sorted(slices.Values(spellings)))
	files, _ := New(e.repo.Own, nil).sift(e.ownHolders(spellings), func(_ string, text []byte) bool {
		buf := lowerBuffers.Get().(*[]byte)
		defer lowerBuffers.Put(buf)
		*buf = wire.LowerASCII(*buf, text)
		return containsAny(*buf, spellings)
	})
	return files
}
