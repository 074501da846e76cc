package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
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

// repairLine reorders a command line. In code that is one string, or several that are added up on one line.
func (l *layout) repairLine(head span, last int) ([]propose.Edit, error) {
	limit, first := len(l.text), l.node(head.start).In(code.Text)
	final := first
	if first != nil && !first.Holds(last) {
		final = l.node(last).In(code.Text)
		if final == nil || final.Statement() != first.Statement() || final.Source[0] != first.Source[0] || !strings.ContainsRune(`"'`, rune(first.Source[0])) {
			return nil, scattered
		}
	}
	if final != nil {
		limit = final.End - 1
	}
	words := l.words(head, last, limit)[1:]
	edits, err := l.repairWords(words)
	if err != nil || len(edits) == 0 && first == nil {
		return edits, err
	}
	if final != first && len(edits) == 1 && edits[0].End == limit { // leave no empty string at the end
		quote := final.Source[:1]
		if rest := strings.TrimRight(strings.TrimSuffix(edits[0].New, quote), " "); strings.HasSuffix(rest, "+") {
			edits[0].New, edits[0].End = strings.TrimRight(rest, "+ "), final.End
		}
	}
	if first == nil {
		return edits, nil
	}
	operands, err := l.reorderOperands(first, final, words)
	return append(edits, operands...), err
}

// reorderOperands makes the values of a format string follow their verbs.
func (l *layout) reorderOperands(format, final *code.Node, words []span) ([]propose.Edit, error) {
	verbs := func(s span) int {
		text := strings.NewReplacer("%%", "", "%[", "", "%(", "", "{{", "").Replace(l.at(s))
		count := strings.Count(text, "%")
		if format.Lang == ir.Python {
			count += strings.Count(text, "{}") + strings.Count(text, "{!") + strings.Count(text, "{:")
		}
		return count
	}
	if format.Lang != ir.Go && format.Lang != ir.Python {
		return nil, nil
	}
	units, order, _ := l.sorted(words)
	var moved []int
	for _, i := range order {
		for k := range verbs(units[i].span) {
			moved = append(moved, verbs(span{units[0].start, units[i].start})+k)
		}
	}
	if slices.IsSorted(moved) {
		return nil, nil
	}
	before, operands := verbs(span{format.Start, units[0].start}), format.Operands()
	if final != format || len(operands) < before+len(moved) {
		return nil, scattered
	}
	return l.permute(spansOf(operands[before:before+len(moved)]), moved)
}
