package leakguard

import (
	"iter"
	"strings"
)

// packNames writes each name as its kind, its key, a slash and its spelling, which has none.
func packNames(names []*name) string {
	var packed strings.Builder
	for _, n := range names {
		packed.WriteString(string(rune('0'+n.kind)) + n.key + "/" + n.written + "\x00")
	}
	return packed.String()
}

// declared yields the names of the files that have a mark, if their kind and key are wanted.
func (p *Private) declared(mark uint64, isWanted func(nameKind, string) bool) iter.Seq[*name] {
	return func(yield func(*name) bool) {
		for _, kept := range p.marks.filesWith(mark) {
			file := p.files[kept&fileBits]
			for packed := range strings.SplitSeq(file.names, "\x00") {
				slash := strings.LastIndexByte(packed, '/')
				if slash < 0 || !isWanted(nameKind(packed[0]-'0'), packed[1:slash]) {
					continue
				}
				n := wordName(nameKind(packed[0]-'0'), packed[slash+1:])
				if n.key, n.source = packed[1:slash], file.source; !yield(n) {
					return
				}
			}
		}
	}
}

// named returns the private name that has a key, or nil.
func (p *Private) named(key string) *name {
	if mark := nameMark.ofText(key); p.hasMark(mark) {
		return p.judge(mark, strings.Clone(key))
	}
	return nil
}

func (p *Private) judge(mark uint64, key string) (first *name) {
	if known, isKnown := p.judged.Load(key); isKnown {
		return known.(*name)
	}
	for n := range p.declared(mark, func(_ nameKind, other string) bool { return other == key }) {
		if first == nil || n.outranks(first) {
			first = n
		}
	}
	if first != nil && !p.isDistinctive(first) {
		first = nil
	}
	p.judged.Store(key, first)
	return first
}

// firstOfSeries returns a private host whose name differs from others in its digits alone, or nil.
func (p *Private) firstOfSeries(series string) (first *name) {
	for host := range p.declared(seriesMark.ofText(series), func(kind nameKind, key string) bool { return kind == hostName && seriesOf(key) == series }) {
		if n := p.named(host.key); n != nil && n.kind == hostName && (first == nil || n.outranks(first)) {
			first = n
		}
	}
	return first
}
