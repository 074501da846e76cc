package rows

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// listing is a table, a list, or a run of aligned lines in a fence.
type listing struct {
	file    string
	lines   form.Lines
	form    ir.PassageForm
	entries []*entry
	// titles and columns are a table's.
	titles  []string
	columns []column
}

// entry is one row, item or option.
type entry struct {
	*listing
	// It stands on the lines from first up to end. hasMore says that some of them are neither head nor text.
	first, end int
	hasMore    bool
	// It reads bullet, head, gap and text. The head of a row is its cell for the name, and the text that for the description.
	bullet, head, gap, text string
	// cells are a row's, with their padding, between what stands outside its pipes.
	cells         []string
	before, after string
	// uses are those that its head holds, and item is what they declare.
	uses []*propose.Use
	item *item
}

func pattern(text string) func() *regexp.Regexp {
	return lazy.Regexp(text)
}

var (
	bulletMark = pattern(`^[\s>]*[-*+] +$`)
	optionLine = pattern(`^\s*--?[\pL\d]`)
	wideGap    = pattern(`\s{2,}|\t|\n| +# `)
	separator  = pattern(`^(?::[*_]*\s+|\s+(?:[-–—:]|--)\s+|\s*(?:<br ?/?>|\\)?\s*\n\s*)`)
)

// listingsOf reads a page, and gives each entry those of the uses that it opens with.
func listingsOf(repo *propose.Repo, file string, uses []*propose.Use) (all []*listing) {
	text, err := repo.Read(file)
	if err != nil {
		return nil
	}
	lines, groups := form.Split(text), map[int]*listing{}
	for _, p := range extract.Passages(file, text) {
		written := strings.TrimRight(p.Source.String(), "\n")
		if p.Past || written == "" {
			continue
		}
		start, last := p.Source.At(0), p.Source.At(len(written)-1).Line
		if start.Line < 1 || last < start.Line || last > len(lines) { // a template's tags stand for text that is not there
			continue
		}
		if p.Form == ir.Fence {
			all = append(all, blocksIn(file, lines, start.Line-1, last)...)
		} else if p.Group != 0 {
			if groups[p.Group] == nil {
				groups[p.Group] = &listing{file: file, lines: lines, form: p.Form, titles: p.Columns}
				all = append(all, groups[p.Group])
			}
			if l := groups[p.Group]; p.Form == ir.Row {
				l.addRow(start.Line - 1)
			} else {
				l.addItem(start, last)
			}
		}
	}
	all = form.Where(all, func(l *listing) bool { return len(l.entries) > 0 && (l.form != ir.Row || l.readColumns()) })
	for _, l := range all {
		for _, e := range l.entries {
			e.uses = form.Where(uses, func(use *propose.Use) bool { return use.Place.Line == e.first+1 && e.heads(use.Place.Col-1) })
		}
	}
	return all
}

func (e *entry) heads(col int) bool {
	if e.form != ir.Row {
		return col < len(e.bullet)+len(e.head)
	}
	col -= len(e.before)
	for i, cell := range e.cells {
		if col -= len(cell) + 1; col < 0 {
			return e.columns[i] == nameColumn || e.columns[i] == shortColumn || e.columns[i] == methodColumn
		}
	}
	return false
}

func (e *entry) place() fact.Place { return fact.Place{File: e.file, Line: e.first + 1} }

// addItem leaves out an item of a numbered list, as one more would change the others.
func (l *listing) addItem(start fact.Place, last int) {
	line := l.lines[start.Line-1]
	e := &entry{listing: l, first: start.Line - 1, end: last, bullet: line[:min(len(line), start.Col-1)]}
	if !bulletMark().MatchString(e.bullet) {
		return
	}
	e.cut(strings.Join(l.lines[e.first:last], "\n")[len(e.bullet):], headOfItem)
	for next := last; next < len(l.lines) && (l.lines.IsBlank(next) || len(form.Indent(l.lines[next])) > len(form.Indent(line))); next++ {
		if !l.lines.IsBlank(next) {
			e.end, e.hasMore = next+1, true
		}
	}
	l.entries = append(l.entries, e)
}

func (e *entry) cut(written string, split func(string) (start, end int)) {
	start, end := split(written)
	e.head, e.gap, e.text = written[:start], written[start:end], strings.Join(strings.Fields(written[end:]), " ")
}

// headOfItem finds the gap after the names, values and marks that an item opens with.
func headOfItem(text string) (start, end int) {
	inCode, inBold, depth, words := false, false, 0, 0
	start, end = len(text), len(text)
	for i := 0; i < len(text) && words < 3; i++ {
		switch rest := text[i:]; {
		case rest[0] == '`':
			inCode = !inCode
		case inCode:
		case strings.HasPrefix(rest, "**"):
			inBold = !inBold
		case rest[0] == '(' || rest[0] == '[':
			depth++
		case rest[0] == ')' || rest[0] == ']':
			depth--
		case depth > 0:
		case i > 0 && separator().MatchString(rest):
			return i, i + len(separator().FindString(rest))
		case !inBold && len(rest) > 1 && rest[0] == ' ' && len(contract.Words(rest[1:2])) > 0 && !strings.HasPrefix(rest, " or "):
			if words++; words == 1 {
				start, end = i, i+1
			}
		}
	}
	return start, end
}

// An option with no short name may be set in by as much as "-x, " takes.
const shortWidth = 4

// blocksIn finds the runs of options or routes on some lines of a fence.
func blocksIn(file string, lines form.Lines, first, end int) (all []*listing) {
	var l *listing
	for at := first; at < end; at++ {
		line, indent := lines[at], len(form.Indent(lines[at]))
		word, _, _ := strings.Cut(line[indent:], " ")
		opens := (optionLine().MatchString(line) || contract.IsMethod(word)) && !strings.HasSuffix(line, `\`) && (at == 0 || !strings.HasSuffix(lines[at-1], `\`))
		var last *entry
		if l != nil {
			last = l.entries[len(l.entries)-1]
			indent -= len(form.Indent(lines[last.first]))
		}
		switch {
		case lines.IsBlank(at):
		case last != nil && indent > 0 && (!opens || indent > shortWidth):
			last.end = at + 1
		case !opens:
			l = nil
		default:
			if l == nil {
				l = &listing{file: file, lines: lines, form: ir.Fence}
				all = append(all, l)
			}
			l.entries = append(l.entries, &entry{listing: l, first: at, end: at + 1})
		}
	}
	for _, l := range all {
		for _, e := range l.entries {
			e.cut(strings.Join(lines[e.first:e.end], "\n"), headOfLine)
		}
	}
	// A lone request line is an example.
	return form.Where(all, func(l *listing) bool {
		return slices.ContainsFunc(l.entries, func(e *entry) bool { return e.text != "" }) && (len(l.entries) > 1 || optionLine().MatchString(l.entries[0].head))
	})
}

func headOfLine(text string) (start, end int) {
	start = len(form.Indent(text))
	for _, gap := range wideGap().FindAllStringIndex(text[start:], -1) {
		// Methods and short names may be padded too.
		if rest := text[start+gap[1]:]; gap[0] > len("DELETE") || !(strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "--")) {
			return start + gap[0], len(text) - len(strings.TrimLeft(rest, "# "))
		}
	}
	return len(text), len(text)
}
