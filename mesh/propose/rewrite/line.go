package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

// repairLine reorders a command line up to the offset of its last flag. In code that is one string, or several that are added up.
func (l *layout) repairLine(head span, last int) ([]propose.Edit, error) {
	l.format = l.node(head.start).In(code.Text)
	if l.format == nil {
		return l.repairWords(l.words(head, last, len(l.text))[1:])
	}
	final := l.format
	if !final.Holds(last) {
		final = l.node(last).In(code.Text)
	}
	switch {
	case final == nil:
		return nil, scattered
	case final.Statement() != l.format.Statement():
		return l.repairGrown(head, final)
	case final != l.format && (final.Source[0] != l.format.Source[0] || !strings.ContainsRune(`"'`, rune(final.Source[0]))):
		return nil, scattered
	}
	words := l.words(head, last, final.End-1)[1:]
	edits, err := l.repairWords(words)
	if err != nil {
		return nil, err
	}
	if final != l.format && len(edits) == 1 && edits[0].End == final.End-1 { // leave no empty string at the end
		if rest := strings.TrimRight(strings.TrimSuffix(edits[0].New, final.Source[:1]), " "); strings.HasSuffix(rest, "+") {
			edits[0].New, edits[0].End = strings.TrimRight(rest, "+ "), final.End
		}
	}
	operands, err := l.reorderOperands(words)
	if final != l.format && operands != nil {
		return nil, scattered
	}
	return append(edits, operands...), err
}

// verbs counts the places in a part of a format string that take the next operand.
func (l *layout) verbs(s span) int {
	text := strings.NewReplacer("%%", "", "%[", "", "%(", "", "{{", "").Replace(l.at(s))
	switch l.format.Lang {
	case ir.Go:
		return strings.Count(text, "%")
	case ir.Python:
		return strings.Count(text, "%") + strings.Count(text, "{}") + strings.Count(text, "{!") + strings.Count(text, "{:")
	}
	return 0
}

// spelled is a word's text or, for a verb, its operand's.
func (l *layout) spelled(word span) string {
	if l.format != nil && l.verbs(word) == 1 {
		if at, operands := l.verbs(span{l.format.Start, word.start}), l.format.Operands(); at < len(operands) {
			return operands[at].Source
		}
	}
	return l.at(word)
}

// reorderOperands makes the values of a format string follow their verbs.
func (l *layout) reorderOperands(words []span) ([]propose.Edit, error) {
	units, order, _ := l.sorted(words)
	var moved []int
	for _, i := range order {
		for k := range l.verbs(units[i].span) {
			moved = append(moved, l.verbs(span{units[0].start, units[i].start})+k)
		}
	}
	if slices.IsSorted(moved) {
		return nil, nil
	}
	before, operands := l.verbs(span{l.format.Start, units[0].start}), l.format.Operands()
	if len(operands) < before+len(moved) || strings.Contains(l.format.Source, "%[") {
		return nil, scattered
	}
	return l.permute(spansOf(operands[before:before+len(moved)]), moved)
}

// repairGrown takes the positionals off the end of a string that += adds flags to, and adds them after the last of those.
func (l *layout) repairGrown(head span, final *code.Node) ([]propose.Edit, error) {
	variable, start, limit := l.format.In(code.Binding).Bound(), l.format.Statement(), l.format.End-1
	units, ok := l.units(l.words(head, limit, limit)[1:])
	first := slices.IndexFunc(units, unit.isOther)
	if !ok || first < 0 || units[len(units)-1].end != limit || slices.ContainsFunc(units[first:], unit.isFlag) ||
		slices.ContainsFunc(l.argvs, func(a argv) bool { return len(a.Positionals) != len(units[first:]) }) ||
		variable == "" || l.format.In(code.Binding).End != l.format.End || l.verbs(spanOf(l.format)) > 0 || !start.Parent.Holds(final.Start) {
		return nil, scattered
	}
	statements := start.Parent.Kids[slices.Index(start.Parent.Kids, start)+1:]
	statements = statements[:1+slices.IndexFunc(statements, func(n *code.Node) bool { return n.Holds(final.Start) })]
	for _, statement := range statements {
		additions := 0
		for n := range statement.All() {
			if rest := strings.TrimSpace(strings.TrimPrefix(n.Source, variable)); n.Bound() == variable && strings.HasPrefix(rest, "+=") && !strings.ContainsAny(rest, "|;&<>") {
				additions++
			}
		}
		if countNames(statement, variable) != additions {
			return nil, scattered
		}
	}
	tail := span{len(strings.TrimRight(l.text[:units[first].start], " ")), limit}
	if len(statements) == 0 || l.mayChange(tail, statements) {
		return nil, unsettled
	}
	words := ""
	for _, i := range l.arrange(units[first:]) {
		words += " " + l.at(units[first+i].span)
	}
	opening, operator := l.format.Source[:1+strings.IndexAny(l.format.Source, "\"'`")], " += "
	if l.format.Lang == ir.Shell {
		operator = "+="
	}
	statement := variable + operator + opening + words + l.text[limit:l.format.End]
	if strings.HasSuffix(start.Source, ";") {
		statement += ";"
	}
	added, err := l.insertAfter(statements[len(statements)-1], statement)
	if opening[0] == 'f' && !strings.ContainsAny(l.text[l.format.Start:tail.start], "{}") { // it has no hole left
		added = append(added, l.replace(span{l.format.Start, l.format.Start + 1}, "")...)
	}
	return append(l.replace(tail, ""), added...), err
}
