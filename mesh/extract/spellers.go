package extract

import (
	"bytes"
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

// spellers is ownHolders for those that do hold a name, in any case and however it is split: as disk_mib, disk-mib, diskmib or disk_mi_b.
func (e *Extractor) spellers(names []string) []string {
	var spellings, joined []string
	for _, name := range names {
		words := contract.Words(name)
		joined = append(joined, strings.Join(words, ""), withoutSeparators(string(wire.LowerASCII(nil, []byte(name)))))
		spellings = slices.Concat(spellings, []string{name}, resplit(words, "_"), resplit(words, "-"))
	}
	joined = slices.Compact(slices.Sorted(slices.Values(joined)))
	files, _ := New(e.repo.Own, nil).sift(e.ownHolders(slices.Compact(slices.Sorted(slices.Values(spellings)))), func(_ string, text []byte) bool {
		buf := lowerBuffers.Get().(*[]byte)
		defer lowerBuffers.Put(buf)
		*buf = wire.LowerASCII(*buf, text)
		return slices.ContainsFunc(joined, func(name string) bool { return holdsSplit(*buf, name) })
	})
	return files
}

func withoutSeparators(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")
}

// resplit spells words without a separator and with one, and then with one more or one fewer.
func resplit(words []string, separator string) []string {
	name := strings.Join(words, separator)
	spellings := []string{strings.Join(words, ""), name}
	for i := 1; i < len(name); i++ {
		if after, isSplit := strings.CutPrefix(name[i:], separator); isSplit {
			spellings = append(spellings, name[:i]+after)
		} else if !strings.HasSuffix(name[:i], separator) {
			spellings = append(spellings, name[:i]+separator+after)
		}
	}
	return spellings
}

// holdsSplit looks for a name with a separator allowed after each of its characters.
func holdsSplit(text []byte, name string) bool {
	if len(name) < 2 {
		return bytes.Contains(text, []byte(name))
	}
	for at := 0; ; at++ {
		found := bytes.IndexByte(text[at:], name[0])
		if found < 0 {
			return false
		}
		at += found
		matched := 1
		for next := at + 1; next < len(text) && matched < len(name); next++ {
			if text[next] == name[matched] {
				matched++
			} else if text[next] != '_' && text[next] != '-' {
				break
			}
		}
		if matched == len(name) {
			return true
		}
	}
}
