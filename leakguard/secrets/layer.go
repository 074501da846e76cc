package secrets

import "sort"

// layer is the original text, or its parent's text with the encoded runs decoded in place.
type layer struct {
	text     []byte
	parent   *layer
	segments []segment // in order
}

// segment is one run: where it is in the parent's text, and where in the layer's.
type segment struct{ encoded, decoded span }

// decode returns the next layer, or nil if nothing is left to decode.
func (l *layer) decode() *layer {
	var next *layer
	copied := 0
	runs := encodedRuns(l.text)
	for i, r := range runs {
		// Of two runs that touch, the weaker waits for the next layer: the other may be part of it.
		if i > 0 && runs[i-1].end == r.start && runs[i-1].encoding < r.encoding ||
			i+1 < len(runs) && runs[i+1].start == r.end && runs[i+1].encoding < r.encoding {
			continue
		}
		value := r.encoding.decode(r.of(l.text))
		if len(value) == 0 {
			continue
		}
		if next == nil {
			next = &layer{parent: l, text: make([]byte, 0, len(l.text))}
		}
		next.text = append(append(next.text, l.text[copied:r.start]...), value...)
		next.segments = append(next.segments, segment{r.span, span{len(next.text) - len(value), len(next.text)}})
		copied = r.end
	}
	if next != nil {
		next.text = append(next.text, l.text[copied:]...)
	}
	return next
}

// between returns the index of the first segment that ends after start, and of the first that starts at end or later.
func (l *layer) between(start, end int) (first, limit int) {
	return sort.Search(len(l.segments), func(i int) bool { return l.segments[i].decoded.end > start }),
		sort.Search(len(l.segments), func(i int) bool { return l.segments[i].decoded.start >= end })
}

// decodedAround spans the segments that a match overlaps or touches.
// A match with none is not fresh: the parent had it too.
func (l *layer) decodedAround(match span) (around span, fresh bool) {
	first, limit := l.between(match.start-1, match.end+1)
	if first >= limit {
		return match, l.parent == nil
	}
	return span{l.segments[first].decoded.start, l.segments[limit-1].decoded.end}, true
}

// original maps s to the original text, widened to the whole of each encoded run that it has a part of.
func (l *layer) original(s span) (_ span, encoded bool) {
	for ; l.parent != nil; l = l.parent {
		first, limit := l.between(s.start, s.end)
		encoded = encoded || first < limit
		start, end := s.start+l.shrinkage(first), s.end+l.shrinkage(limit)
		if first < limit {
			start, end = min(start, l.segments[first].encoded.start), max(end, l.segments[limit-1].encoded.end)
		}
		s = span{start, end}
	}
	return s, encoded
}

// shrinkage is how many bytes the first n segments lost in decoding.
func (l *layer) shrinkage(n int) int {
	if n == 0 {
		return 0
	}
	return l.segments[n-1].encoded.end - l.segments[n-1].decoded.end
}
