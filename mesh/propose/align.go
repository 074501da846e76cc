package propose

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// realigned lines up again the columns of Markdown that ordered edits within a line have pushed.
func realigned(before, after string, edits []Edit) string {
	old, now, grown := strings.Split(before, "\n"), strings.Split(after, "\n"), 0
	for _, edit := range edits {
		line, start := strings.Count(before[:edit.Start], "\n"), strings.LastIndexByte(before[:edit.Start], '\n')+1
		added, removed := strings.Count(edit.New, "\n"), strings.Count(before[edit.Start:edit.End], "\n")
		switch was, row := tableAround(old, line); {
		case added+removed > 0:
			grown += added - removed
		case was != nil:
			_, cells, _ := form.SplitRow(before[start:edit.Start] + "x")
			if edited, at := tableAround(now, line+grown); edited != nil && was.isAligned(row, len(cells)-1) {
				edited.fit(at, len(cells)-1, was)
			}
		default:
			now[line+grown] = inColumn(old, line, edit.End-start, now[line+grown])
		}
	}
	return strings.Join(now, "\n")
}

// table is a part of a file's lines: the header, the delimiter row and the others.
type table []string

func tableAround(lines []string, line int) (t table, row int) {
	first, end := line, line
	for first > 0 && strings.Contains(lines[first-1], "|") {
		first--
	}
	for end < len(lines) && strings.Contains(lines[end], "|") {
		end++
	}
	if end == line || end-first < 2 || !form.IsDelimiterRow(lines[first+1]) {
		return nil, 0
	}
	return lines[first:end], line - first
}

// cellOf is empty for a cell that no pipe closes, as nothing lines up behind it.
func cellOf(row string, column int) string {
	if _, cells, after := form.SplitRow(row); column < len(cells)-1 || (column < len(cells) && after != "") {
		return cells[column]
	}
	return ""
}

// isAligned allows for a few long cells that overhang.
func (t table) isAligned(row, column int) bool {
	width := form.Width(cellOf(t[0], column))
	isEven := func(row string) bool { return form.Width(cellOf(row, column)) == width }
	return width > 0 && isEven(t[1]) && isEven(t[row]) && 2*len(form.Where(t[2:], isEven)) > len(t[2:])
}

// fit takes an edited cell's growth out of its padding, and widens the column only if that is too little.
func (t table) fit(row, column int, was table) {
	rule, margin := cellOf(t[1], column), ""
	if strings.HasPrefix(cellOf(was[0], column), " ") {
		margin = " "
	}
	tight := func(cell string) string { return margin + strings.TrimSpace(cell) + margin }
	width := max(form.Width(rule), form.Width(tight(cellOf(t[row], column))))
	isSetIn := slices.ContainsFunc(was, func(row string) bool {
		cell := cellOf(row, column)
		return strings.HasPrefix(cell, "  ") && strings.TrimSpace(cell) != ""
	})
	for i := range t {
		before, cells, after := form.SplitRow(t[i])
		switch cell := cellOf(t[i], column); {
		case cell == "":
			continue
		case i == 1:
			cells[column] = strings.Replace(cell, "-", strings.Repeat("-", 1+width-form.Width(cell)), 1)
		case i == row || (width > form.Width(rule) && width > form.Width(cell)):
			cells[column] = form.Pad(tight(cell), width, strings.TrimSpace(rule), isSetIn)
		}
		t[i] = before + strings.Join(cells, "|") + after
	}
}

// inColumn keeps the text behind an edit in the column that it shares with a line beside it, as in a program's help.
func inColumn(lines []string, line, from int, edited string) string {
	const gap = "  "
	_, rest, _ := strings.Cut(lines[line][from:], gap)
	tail := strings.TrimLeft(rest, " ")
	column := len(lines[line]) - len(tail)
	sharesColumn := func(other string) bool {
		return other != lines[line] && len(other) > column && other[column] != ' ' && strings.HasSuffix(other[:column], gap)
	}
	head, isKept := strings.CutSuffix(edited, tail)
	if tail == "" || !isKept || !slices.ContainsFunc(lines[max(0, line-1):min(line+2, len(lines))], sharesColumn) {
		return edited
	}
	return form.Pad(strings.TrimRight(head, " ")+gap, form.Width(lines[line][:column]), "", false) + tail
}
