package secrets

import (
	"bytes"
	"slices"
	"sort"
)

// layer is the original text, or its parent's text with parts of it replaced.
type layer struct {
	text   []byte
	parent *layer
	edits  []edit // in order
	runs   []span // what the encoded runs became, in order
}

// edit is one replacement: where it is in the parent's text, and where in the layer's.
type edit struct{ before, after span }

// asciiTwins are the only letters beyond ASCII that equal an ASCII letter when case is ignored:
// the dotted I, the long s and the Kelvin sign.
var asciiTwins = map[rune]byte{'\u0130': 'i', '\u017f': 's', '\u212a': 'k'}

// foldToASCII replaces the asciiTwins, so that they cannot hide a keyword.
func foldToASCII(text []byte) *layer {
	l := &layer{text: text}
	var twins []span
	for twin := range asciiTwins {
		letter := []byte(string(twin))
		for end := 0; ; {
			i := bytes.Index(text[end:], letter)
			if i < 0 {
				break
			}
			end += i + len(letter)
			twins = append(twins, span{end - len(letter), end})
		}
	}
	if twins == nil {
		return l
	}
	slices.SortFunc(twins, func(a, b span) int { return a.start - b.start })
	folded := &layer{parent: l}
	for _, twin := range twins {
		folded.replace(twin, asciiTwins[bytes.Runes(twin.of(text))[0]])
	}
	return folded.finish()
}

// replace copies the parent's text up to s, and then value instead of s.
func (l *layer) replace(s span, value ...byte) {
	if l.text == nil {
		l.text = make([]byte, 0, len(l.parent.text))
	}
	l.text = append(append(l.text, l.uncopied(s.start)...), value...)
	l.edits = append(l.edits, edit{s, span{len(l.text) - len(value), len(l.text)}})
}

// finish copies the rest of the parent's text.
func (l *layer) finish() *layer {
	l.text = append(l.text, l.uncopied(len(l.parent.text))...)
	return l
}

func (l *layer) uncopied(end int) []byte {
	return l.parent.text[len(l.text)+l.shrinkage(len(l.edits)) : end]
}

// decode returns the next layer, or nil if nothing is left to decode.
func (l *layer) decode() *layer {
	next := &layer{parent: l}
	runs := encodedRuns(l.text)
	for i, r := range runs {
		// Of two runs that touch, the weaker waits for the next layer: the other may be part of it.
		if i > 0 && runs[i-1].end == r.start && runs[i-1].encoding < r.encoding ||
			i+1 < len(runs) && runs[i+1].start == r.end && runs[i+1].encoding < r.encoding {
			continue
		}
		start := r.start - next.shrinkage(len(next.edits))
		if r.encoding == percentEncoding {
			for _, at := range percentEscapes(r.of(l.text)) {
				at += r.start
				next.replace(span{at, at + len("%XX")}, byte(percentEscape(l.text[at:])))
			}
		} else if value := r.encoding.decode(r.of(l.text)); value != nil {
			next.replace(r.span, value...)
		}
		if end := r.end - next.shrinkage(len(next.edits)); end-start < r.end-r.start {
			next.runs = append(next.runs, span{start, end})
		}
	}
	if next.runs == nil {
		return nil
	}
	return next.finish()
}

// decodedAround spans the runs that a match overlaps or touches.
// A match with none is not fresh: the parent had it too.
func (l *layer) decodedAround(match span) (around span, fresh bool) {
	first := sort.Search(len(l.runs), func(i int) bool { return l.runs[i].end >= match.start })
	limit := sort.Search(len(l.runs), func(i int) bool { return l.runs[i].start > match.end })
	if first >= limit {
		return match, l.parent == nil
	}
	return span{l.runs[first].start, l.runs[limit-1].end}, true
}

// original maps s to the original text, widened to the whole of each edit that it has a part of.
func (l *layer) original(s span) (_ span, encoded bool) {
	for ; l.parent != nil; l = l.parent {
		first := sort.Search(len(l.edits), func(i int) bool { return l.edits[i].after.end > s.start })
		limit := sort.Search(len(l.edits), func(i int) bool { return l.edits[i].after.start >= s.end })
		encoded = encoded || first < limit
		start, end := s.start+l.shrinkage(first), s.end+l.shrinkage(limit)
		if first < limit {
			start, end = min(start, l.edits[first].before.start), max(end, l.edits[limit-1].before.end)
		}
		s = span{start, end}
	}
	return s, encoded
}

// shrinkage is how many bytes the first n edits took away.
func (l *layer) shrinkage(n int) int {
	if n == 0 {
		return 0
	}
	return l.edits[n-1].before.end - l.edits[n-1].after.end
}
