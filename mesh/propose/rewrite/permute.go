package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/propose"
)

// permute puts ranges into another order, and leaves what lies between them in its place.
func (f *file) permute(spans []span, order []int) ([]propose.Edit, error) {
	from, to := 0, len(order)
	for from < to && order[from] == from {
		from++
	}
	for from < to && order[to-1] == to-1 {
		to--
	}
	if from == to {
		return nil, nil
	}
	spans = slices.Clone(spans)
	hasComments, isGlued := false, false
	for i := from; i < to; i++ {
		gap := f.text[spans[i].end:f.lineAround(spans[i].end-1).end]
		if i+1 < to {
			gap = f.text[spans[i].end:spans[i+1].start]
		} else if !f.isAloneOnLine(spans[i]) {
			gap = " "
		}
		hasComments, isGlued = hasComments || strings.ContainsAny(gap, "#") || strings.Contains(gap, "//") || strings.Contains(gap, "/*"), isGlued || (gap == "" && i+1 < to)
	}
	switch {
	case hasComments && !f.widenToLines(spans[from:to]):
		return nil, doubt("the comments between the arguments would be out of place")
	case isGlued:
		for i := from; i < to; i++ {
			spans[i].start = len(strings.TrimRight(f.text[:spans[i].start], " "))
		}
	}
	var text strings.Builder
	for i := from; i < to; i++ {
		if text.WriteString(f.at(spans[order[i]])); i+1 < to {
			text.WriteString(f.text[spans[i].end:spans[i+1].start])
		}
	}
	return f.replace(span{spans[from].start, spans[to-1].end}, text.String()), nil
}

func (f *file) isAloneOnLine(s span) bool {
	return strings.Trim(f.text[f.lineAround(s.start).start:s.start], " \t-") == ""
}

// widenToLines gives each range its whole lines and the comments above them, if each has lines of its own that end alike.
func (f *file) widenToLines(spans []span) bool {
	ending := func(s span) string {
		rest := f.text[s.end:f.lineAround(s.end-1).end]
		return strings.TrimSpace(rest[:strings.IndexAny(rest+"#", "#/")])
	}
	first := ending(spans[0])
	for i, s := range spans {
		if !f.isAloneOnLine(s) || ending(s) != first {
			return false
		}
		if spans[i] = (span{f.lineAround(s.start).start, f.lineAround(s.end - 1).end}); i > 0 {
			spans[i].start = spans[i-1].end
		}
	}
	return strings.HasSuffix(f.at(spans[len(spans)-1]), "\n")
}
