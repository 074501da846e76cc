package form

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var delimiterRow = lazy.Regexp(`^[\s>|:]*-[-\s|:]*$`)

// IsDelimiterRow reports whether a line is the one under a Markdown table's header.
func IsDelimiterRow(line string) bool { return delimiterRow().MatchString(line) }

// SplitRow parts a line at the pipes that are not escaped.
func SplitRow(line string) (before string, cells []string, after string) {
	start := 0
	for i := range len(line) {
		if line[i] == '|' && (i == 0 || line[i-1] != '\\') {
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	cells = append(cells, line[start:])
	if last := len(cells) - 1; last > 0 && strings.TrimSpace(cells[last]) == "" {
		cells, after = cells[:last], "|"+cells[last]
	}
	if len(cells) > 1 && strings.Trim(cells[0], " \t>") == "" {
		before, cells = cells[0]+"|", cells[1:]
	}
	return before, cells, after
}

// Pad fills a cell up to a width. With isSetIn, the table's source follows the colons of its column's rule.
func Pad(cell string, width int, rule string, isSetIn bool) string {
	room, left := max(0, width-Width(cell)), 0
	if isSetIn && strings.HasSuffix(rule, ":") {
		if left = room; strings.HasPrefix(rule, ":") {
			left = room / 2
		}
	}
	return strings.Repeat(" ", left) + cell + strings.Repeat(" ", room-left)
}
