package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// writer writes one new entry of one listing.
type writer struct {
	*listing
	added       *item
	description string
	// alike are the other listings of the same form, and pool the models of this one and then of those.
	alike []*listing
	pool  []*entry
	// unknown names the parts that are left empty.
	unknown []string
}

func newWriter(repo *propose.Repo, l *listing, all []*listing, added item, description string) *writer {
	w := &writer{listing: l, added: &added, description: description, pool: l.models()}
	for _, other := range all {
		if other != l && len(other.models()) > 0 && other.look() == l.look() {
			w.alike, w.pool = append(w.alike, other), append(w.pool, other.models()...)
		}
	}
	// What the repo may not say is as good as not declared, and must not be taken for none.
	isSayable := func(text string) bool { return text == "" || repo.Prose(text) == text }
	if !isSayable(added.byDefault) {
		added.byDefault = withheld
	}
	added.env = form.Where(added.env, isSayable)
	if len(form.Where(added.choices, isSayable)) < len(added.choices) {
		added.choices = nil
	}
	// Where the declaration leaves open whether it is required, it is as all that are declared alike.
	peers := form.Where(l.neighbours(&added), func(e *entry) bool { return !e.item.isSure })
	if required := len(form.Where(peers, (*entry).saysRequired)); !added.isSure && len(peers) > 0 && required%len(peers) == 0 {
		added.required, added.isSure = required > 0, true
	}
	isMarked := func(e *entry) bool { return presenceWord().MatchString(e.head + e.parts().opening + e.parts().closing) }
	if !added.isSure && (slices.Contains(l.columns, requiredColumn) || slices.ContainsFunc(l.models(), isMarked)) {
		w.lacks("whether it is required")
	}
	return w
}

// withheld stands for a default that is private.
const withheld = "\x00"

// look is shared by the listings that are written in one way.
func (l *listing) look() string {
	return form.Commonest(l.entries, func(e *entry) string {
		head := strings.TrimSpace(e.head)
		look := string(rune(l.form)) + strings.Join(l.titles, "|") + head[:len(head)-len(strings.TrimLeft(head, "`*_"))]
		if l.form == ir.Item {
			look += strings.TrimSpace(e.gap)
		}
		return look
	})
}

// like narrows the pool by each test in turn, and then to this listing's own entries.
func (w *writer) like(tests ...func(*entry) bool) []*entry {
	return form.Narrow(w.pool, append(tests, func(e *entry) bool { return e.listing == w.listing })...)
}

// having returns the models that pass a test, this listing's if it has any, narrowed by some more.
func (w *writer) having(test func(*entry) bool, more ...func(*entry) bool) []*entry {
	return form.Where(w.like(append([]func(*entry) bool{test}, more...)...), test)
}

func (w *writer) hasType(e *entry) bool { return e.item.typ == w.added.typ && e.item.of == w.added.of }

func (w *writer) hasPresence(e *entry) bool {
	return e.saysRequired() == w.added.required || (w.added.required && e.item.required && !slices.Contains(w.columns, requiredColumn))
}

func (w *writer) lacks(part string) string {
	w.unknown = append(w.unknown, part)
	return ""
}

func (w *writer) insert() propose.Edit {
	at := w.position()
	text := map[ir.PassageForm]func() string{ir.Row: w.row, ir.Item: w.listItem, ir.Fence: w.helpLine}[w.form]()
	apart := "\n"
	if len(w.entries) > 1 && 2*len(form.Where(w.entries[1:], func(e *entry) bool { return w.lines.IsBlank(e.first - 1) })) >= len(w.entries) {
		apart = "\n\n"
	}
	// It goes between whole lines, so that a neighbour may be taken out by another edit.
	offset := w.lines.Offset(w.entries[0].first)
	switch {
	case at == 0:
		text += apart
	case w.entries[at-1].end == len(w.lines): // the file has no final line end
		offset, text = w.lines.Offset(len(w.lines))-1, apart+text
	default:
		offset, text = w.lines.Offset(w.entries[at-1].end), apart[1:]+text+"\n"
	}
	return propose.Edit{File: w.file, Start: offset, End: offset, New: text}
}

// position returns how many entries go before the new one. Where a listing has several holders, it stays with its own.
func (w *writer) position() int {
	from, to := 0, len(w.entries)
	if neighbours := w.neighbours(w.added); len(neighbours) > 0 && !form.IsSorted(w.slots(w.added)) && len(neighbours) < len(w.models()) {
		from, to = slices.Index(w.entries, neighbours[0]), slices.Index(w.entries, neighbours[len(neighbours)-1])+1
	}
	long := form.Where(w.alike, func(l *listing) bool { return len(l.entries) > 2 })
	sorts := len(long) > 1 && 10*len(form.Where(long, func(l *listing) bool { return form.IsSorted(l.slots(w.added)) })) >= 9*len(long)
	added := form.Slot{Name: strings.TrimLeft(w.added.name, "-"), Declared: w.added.place}
	return from + form.Position(w.slots(w.added)[from:to], added, sorts || (w.form == ir.Fence && w.added.parser == contract.Cobra))
}

func (l *listing) slots(added *item) (slots []form.Slot) {
	for _, e := range l.entries {
		names := form.Narrow(append(parseFlags(e.head).names, e.head), func(name string) bool { return !isShort(name) })
		slot := form.Slot{Name: strings.TrimLeft(names[0], "-`* ")}
		if e.item != nil {
			slot.Name = strings.TrimLeft(e.item.name, "-")
		}
		if e.item != nil && (e.item.holder == added.holder || added.method != "") {
			slot.Declared = e.item.place
			slot.Declared.Col++ // a surface file gives no places
		}
		slots = append(slots, slot)
	}
	return slots
}

// The widths between which a text that runs over several lines is taken to be wrapped.
const minWrap, maxWrap = 70, 120

// wrapped lays a text out after what opens its line, as far as the listing wraps its own.
func (w *writer) wrapped(opening, text, indent string) string {
	width, wraps := minWrap, false
	for _, e := range w.pool {
		if (e.file == w.file || w.added.parser == contract.Click) && !e.hasMore {
			wraps = wraps || e.end-e.first > 1+strings.Count(e.gap, "\n")
			for _, line := range e.lines[e.first:e.end] {
				width = max(width, form.Width(line))
			}
		}
	}
	if wraps && width <= maxWrap {
		text = strings.Join(form.Wrap(text, width-form.Width(opening[strings.LastIndexByte(opening, '\n')+1:]), width-len(indent)), "\n"+indent)
	}
	return opening + text
}

func (w *writer) listItem() string {
	head, text, own := w.head(), w.text(), w.models()
	if form.Most(own, func(e *entry) bool { return e.hasMore }) {
		w.lacks("the details that the other items have below them")
	}
	gap := form.Commonest(form.Narrow(own, func(e *entry) bool { return e.text != "" }), func(e *entry) string { return e.gap })
	if text == "" {
		return own[0].bullet + head + strings.Trim(gap, ":-–— \n\\<br/>")
	}
	indent := strings.Map(func(r rune) rune { return cmp.Or(map[rune]rune{'-': ' ', '*': ' ', '+': ' '}[r], r) }, own[0].bullet)
	return w.wrapped(own[0].bullet+head+gap, text, indent)
}

func (w *writer) helpLine() string {
	head, text := w.head(), w.text()
	if text == "" {
		return head
	}
	described := form.Where(w.entries, func(e *entry) bool { return e.text != "" })
	isBelow := func(e *entry) bool { return strings.Contains(e.gap, "\n") }
	column := form.Commonest(described, func(e *entry) int {
		opening := e.head + e.gap
		return form.Width(opening[strings.LastIndexByte(opening, '\n')+1:])
	})
	gap := form.Commonest(described, func(e *entry) string { return e.gap })
	mark, indent := strings.TrimLeft(gap, " \t\n"), strings.Repeat(" ", column)
	switch room := column - form.Width(head) - len(mark); {
	case strings.Contains(gap, "\t") || len(form.Where(described, isBelow)) == len(described):
		indent = gap[strings.LastIndexByte(gap, '\n')+1:]
	case room >= 2:
		gap = strings.Repeat(" ", room) + mark
	case len(w.having(isBelow)) > 0:
		gap = "\n" + indent
	default:
		gap = "  " + mark
	}
	return w.wrapped(head+gap, text, indent)
}
