package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// column says what the cells under a heading hold.
type column uint8

const (
	otherColumn column = iota
	shortColumn
	defaultColumn
	typeColumn
	requiredColumn
	envColumn
	choicesColumn
	nameColumn
	methodColumn
	textColumn
	holderColumn
)

// headings holds the words for each column. The first column that a heading has a word for is meant.
var headings = [...]string{
	shortColumn:    "short shorthand alias aliases abbreviation",
	defaultColumn:  "default defaults",
	typeColumn:     "type",
	requiredColumn: "required mandatory optional req",
	envColumn:      "env environment",
	choicesColumn:  "values choices allowed enum",
	nameColumn:     "flag flags option options long name argument parameter param field property key attribute endpoint path route url code tool",
	methodColumn:   "method verb",
	textColumn:     "description meaning purpose summary does effect help explanation details notes comment",
	holderColumn:   "command commands in location scope resource applies",
}

func (l *listing) addRow(line int) {
	e := &entry{listing: l, first: line, end: line + 1}
	e.before, e.cells, e.after = form.SplitRow(l.lines[line])
	e.cells = append(e.cells, make([]string, len(l.titles))...)[:len(l.titles)]
	l.entries = append(l.entries, e)
}

func (e *entry) cell(at int) string {
	if at < 0 || at >= len(e.cells) {
		return ""
	}
	return strings.TrimSpace(e.cells[at])
}

func (e *entry) under(c column) string { return e.cell(slices.Index(e.columns, c)) }

// readColumns reports false for a table that is not written with pipes.
func (l *listing) readColumns() bool {
	if first := l.entries[0].first; first < 2 || !form.IsDelimiterRow(l.lines[first-1]) {
		return false
	}
	for _, title := range l.titles {
		c := column(max(0, slices.IndexFunc(headings[:], func(words string) bool {
			return slices.ContainsFunc(contract.Words(title), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
		})))
		if slices.Contains(l.columns, c) {
			c = otherColumn
		}
		l.columns = append(l.columns, c)
	}
	// A row of "Command" and "Options" is the command's.
	if at := slices.Index(l.columns, nameColumn); at > 0 && l.columns[0] == holderColumn && strings.HasSuffix(l.titles[at], "s") {
		l.columns[at] = otherColumn
	}
	if !slices.Contains(l.columns, nameColumn) && l.columns[0] != shortColumn {
		l.columns[0] = nameColumn
	}
	last := len(l.columns) - 1
	isWordy := form.Most(l.entries, func(e *entry) bool { return len(strings.Fields(e.cell(last))) > 2 })
	if !slices.Contains(l.columns, textColumn) && l.columns[last] == otherColumn && isWordy && last == 1 {
		l.columns[last] = textColumn
	}
	for _, e := range l.entries {
		e.head, e.text = e.under(nameColumn), e.under(textColumn)
	}
	return true
}

func (w *writer) row() string {
	cells := make([]string, len(w.columns))
	for at := range cells {
		text := strings.ReplaceAll(strings.ReplaceAll(w.newCell(at), `\|`, "|"), "|", `\|`)
		cells[at] = w.padded(at, text)
	}
	model := w.models()[0]
	if model.after == "" {
		return strings.TrimRight(model.before+strings.Join(cells, "|"), " ")
	}
	return model.before + strings.Join(cells, "|") + "|"
}

// padded never widens a column, as that would touch every row.
func (w *writer) padded(at int, text string) string {
	filled := form.Narrow(w.entries, func(e *entry) bool { return e.cell(at) != "" })
	left, right := " ", " "
	if form.Most(filled, func(e *entry) bool { return e.cell(at) != "" && !strings.HasPrefix(e.cells[at], " ") }) {
		left = ""
	}
	if form.Most(filled, func(e *entry) bool { return e.cell(at) != "" && !strings.HasSuffix(e.cells[at], " ") }) && (at < len(w.columns)-1 || filled[0].after != "") {
		right = ""
	}
	width, rule := w.widthOf(at)
	isSetIn := slices.ContainsFunc(filled, func(e *entry) bool { return strings.HasPrefix(e.cells[at], "  ") })
	switch empty := form.Where(w.entries, func(e *entry) bool { return e.cell(at) == "" }); {
	case text == "" && width == 0 && len(empty) > 0:
		return empty[0].cells[at]
	case text == "" && width == 0:
		return " "
	}
	return form.Pad(left+text+right, width, rule, isSetIn)
}

// widthOf returns the width that a column is padded to, or 0, and its part of the delimiter row.
func (w *writer) widthOf(at int) (width int, rule string) {
	above := func(lines int) *entry {
		_, cells, _ := form.SplitRow(w.lines[w.entries[0].first-lines])
		return &entry{cells: append(cells, make([]string, len(w.columns))...)}
	}
	rows, rule := append([]*entry{above(2)}, w.entries...), above(1).cell(at)
	widthIn := func(e *entry) int { return form.Width(e.cells[at]) }
	width = form.Commonest(rows, widthIn)
	even := form.Where(rows, func(e *entry) bool { return widthIn(e) == width })
	isPadded := slices.ContainsFunc(even, func(e *entry) bool { return len(e.cells[at]) > len(e.cell(at))+2 })
	if head := widthIn(rows[0]); head == widthIn(above(1)) && head > len(rows[0].cell(at))+2 {
		return head, rule
	}
	if len(even) < 2 || 2*len(even) < len(rows) || !isPadded && (len(even) < len(rows) || widthIn(above(1)) != width) {
		width = 0
	}
	return width, rule
}

func (w *writer) newCell(at int) string {
	cellOf, title := func(e *entry) string { return e.cell(at) }, cmp.Or(w.titles[at], "a column with no title")
	switch c := w.columns[at]; {
	case c == nameColumn:
		return w.head()
	case c == textColumn:
		return w.text()
	case c == methodColumn && w.added.method != "" && verbToken().MatchString(cellOf(w.models()[0])):
		return w.route(cellOf)
	case c == typeColumn && w.added.typ != "":
		return w.typeCell(cellOf)
	case c == requiredColumn && !w.added.isSure:
		return ""
	case c == requiredColumn && w.added.method == "":
		return w.requiredCell(at)
	case c == defaultColumn && w.added.byDefault != withheld:
		return w.defaultCell(cellOf)
	case c == shortColumn:
		return w.listCell(cellOf, w.added.aliases)
	case c == envColumn && w.added.id.Kind == contract.FlagKind:
		return w.listCell(cellOf, w.added.env)
	case c == choicesColumn && (len(w.added.choices) > 0 || !w.added.takesValue()):
		return w.listCell(cellOf, w.added.choices)
	}
	// What all of one command or type have in a column for that holds for the new one too, as does a column that is not used.
	if neighbours := w.neighbours(w.added); len(neighbours) > 0 {
		shared := cellOf(neighbours[0])
		if !slices.ContainsFunc(neighbours, func(e *entry) bool { return cellOf(e) != shared }) && (w.columns[at] == holderColumn || nothing().MatchString(shared)) {
			return shared
		}
	}
	return w.lacks(title)
}
