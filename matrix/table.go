package matrix

import (
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Row is one repo in a table.
type Row struct {
	Repo   string
	Status Status
	Reason string
	Commit string
}

// Style says how a table is drawn.
type Style struct {
	Width int // 0 for no limit
	Color bool
}

// minReason is the narrowest column that a reason is still readable in.
const minReason = 28

var statusColors = map[Status]string{Unknown: "33", Missing: "31", Present: "32", NotApplicable: "2"}

// Paint colours text as a status is coloured.
func (s Style) Paint(status Status, text string) string { return s.SGR(statusColors[status], text) }

// SGR wraps text in a terminal's graphic rendition code.
func (s Style) SGR(code, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// WriteTable draws the rows. A narrow table stacks the commit, then the status, under the repo.
func WriteTable(w io.Writer, rows []Row, style Style) error {
	var header []string
	var cells [][]string
	for stacked := 0; stacked <= 2; stacked++ {
		header, cells = layOut(rows, stacked, style)
		room := style.Width - fixedWidth(header, cells)
		if style.Width == 0 {
			break
		}
		if room >= minReason+(2-stacked)*minReason/4 || stacked == 2 {
			for _, row := range cells {
				row[len(row)-1] = wrap(row[len(row)-1], max(room, 10))
			}
			break
		}
	}
	table := tablewriter.NewTable(w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{Symbols: tw.NewSymbols(tw.StyleLight)})),
		tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithRowAlignment(tw.AlignLeft),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	table.Header(header)
	if err := table.Bulk(cells); err != nil {
		return err
	}
	return table.Render()
}

func layOut(rows []Row, stacked int, style Style) (header []string, cells [][]string) {
	header = [][]string{{"repo", "status", "commit", "why"}, {"repo", "status", "why"}, {"repo", "why"}}[stacked]
	for _, row := range rows {
		status, commit := style.Paint(row.Status, string(row.Status)), style.SGR("2", row.Commit)
		cells = append(cells, [][]string{
			{row.Repo, status, commit, row.Reason},
			{row.Repo, strings.TrimSpace(status + "\n" + commit), row.Reason},
			{strings.TrimSpace(row.Repo + "\n" + status + "\n" + commit), row.Reason},
		}[stacked])
	}
	return header, cells
}

// fixedWidth is the width of the borders and of every column but the last.
func fixedWidth(header []string, cells [][]string) int {
	total := 3*len(header) + 1
	for column := range len(header) - 1 {
		widest := len(header[column])
		for _, row := range cells {
			for line := range strings.SplitSeq(row[column], "\n") {
				widest = max(widest, twwidth.Width(line))
			}
		}
		total += widest
	}
	return total
}

// Fold breaks a sentence at spaces to fit the width, and indents the lines after the first.
func (s Style) Fold(text, indent string) string {
	if s.Width == 0 {
		return text
	}
	var out strings.Builder
	column := 0
	for i, word := range strings.Split(text, " ") {
		if width := twwidth.Width(word); i > 0 && column > len(indent) && column+1+width > s.Width {
			out.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += twwidth.Width(word)
	}
	return out.String()
}

// wrap breaks text at spaces, and within a word that is too long for a line.
func wrap(text string, width int) string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && twwidth.Width(line+" "+word) > width {
			lines, line = append(lines, line), ""
		} else if line != "" {
			line += " "
		}
		for _, r := range word {
			if twwidth.Width(line+string(r)) > width {
				lines, line = append(lines, line), ""
			}
			line += string(r)
		}
	}
	return strings.Join(append(lines, line), "\n")
}
