package leakguard

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/sourcegraph/conc/iter"
)

// Save returns what files have taught, after which p must learn no more. It is private data.
//
// Each bucket is its length and its prints, as they lie in memory. Then come the lessons.
func (p *Private) Save() []byte {
	buckets, size := p.buckets(), 0
	iter.ForEach(buckets, func(b **bucket) { (*b).inOrder() })
	for _, b := range buckets {
		size += 8 + 8*len(b.kept)
	}
	for _, file := range p.files {
		size += 2*binary.MaxVarintLen32 + len(file.source) + len(file.names)
	}
	saved := make([]byte, 0, size)
	for _, b := range buckets {
		saved = binary.NativeEndian.AppendUint64(saved, uint64(len(b.kept)))
		saved, _ = binary.Append(saved, binary.NativeEndian, b.kept)
	}
	for _, file := range p.files {
		for _, text := range []string{file.source, file.names} {
			saved = append(binary.AppendUvarint(saved, uint64(len(text))), text...)
		}
	}
	return saved
}

// Restore takes back what Save returned, in the same build and for the same product, less the files that keep refuses by
// their repo, a slash and their path. It comes before any file is learned, and the bytes are then p's.
func (p *Private) Restore(saved []byte, keep func(source string) bool) {
	buckets := p.buckets()
	for _, b := range buckets {
		length := binary.NativeEndian.Uint64(saved)
		if saved = saved[8:]; length > 0 {
			b.kept, b.isInOrder = unsafe.Slice((*uint64)(unsafe.Pointer(&saved[0])), length), true // a copy would double the memory
		}
		saved = saved[8*length:]
	}
	text := func() string {
		length, start := binary.Uvarint(saved)
		next := saved[start : start+int(length)]
		saved = saved[start+int(length):]
		return string(next)
	}
	var isDropped []bool
	for len(saved) > 0 {
		file := lesson{text(), text()}
		isKept := file.source != "" && keep(file.source)
		if isDropped = append(isDropped, !isKept && file.source != ""); !isKept {
			file, p.vacant = lesson{}, append(p.vacant, len(p.files))
		}
		p.files = append(p.files, file)
	}
	if slices.Contains(isDropped, true) {
		iter.ForEach(buckets, func(b **bucket) {
			(*b).kept = slices.DeleteFunc((*b).kept, func(kept uint64) bool { return isDropped[kept&fileBits] })
		})
	}
}

func (p *Private) buckets() (all []*bucket) {
	for i := range p.prints {
		all = append(all, &p.prints[i], &p.marks[i])
	}
	return all
}
