package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// These bound a text that a loop or a recursion keeps doubling.
const (
	maxPieces = 1024
	maxText   = 1 << 18
)

// Text is a string whose parts remember where they were written.
type Text struct {
	Pieces []Piece
	typ    *Type
}

// Piece is a literal from one source line, or a hole.
type Piece struct {
	Text   string
	Hole   *Unknown
	Spread bool // the hole is an unknown list, joined
	Quoted bool // a shell takes it as it is
	Place  fact.Place
	Guard  Guard
}

// Literal makes a known text.
func Literal(text string, at fact.Place) *Text {
	return &Text{Pieces: []Piece{{Text: text, Place: at}}}
}

// Const returns v's text if all of it is known on every path.
func Const(v Value) (string, bool) {
	switch v := v.(type) {
	case Nil:
		return "", true
	case Number:
		return strconv.FormatFloat(float64(v), 'f', -1, 64), true
	case Bool:
		return strconv.FormatBool(bool(v)), true
	case *Text:
		for _, p := range v.Pieces {
			if p.Hole != nil || len(p.Guard) > 0 {
				return "", false
			}
		}
		return v.String(), true
	}
	return "", false
}

// String spells the text with a fact.Hole for each hole, ignoring guards.
func (t *Text) String() string {
	if len(t.Pieces) == 1 && t.Pieces[0].Hole == nil {
		return t.Pieces[0].Text
	}
	var b strings.Builder
	for _, p := range t.Pieces {
		p.spell(&b)
	}
	return b.String()
}

func (p *Piece) spell(b *strings.Builder) {
	if p.Hole != nil {
		b.WriteString(fact.Hole)
	}
	b.WriteString(p.Text)
}

// Place is where the text starts.
func (t *Text) Place() fact.Place {
	for _, p := range t.Pieces {
		if p.Text != "" || p.Hole != nil {
			return p.Place
		}
	}
	return fact.Place{}
}

// ToText converts any value to a string, as interpolation does.
func ToText(v Value) *Text {
	switch v := v.(type) {
	case *Text:
		return v
	case Nil:
		return &Text{}
	case Number, Bool:
		text, _ := Const(v)
		return Literal(text, fact.Place{})
	case *Unknown:
		return &Text{Pieces: []Piece{{Hole: v, Place: v.Place}}}
	case Choice:
		parts, count := make([][]Piece, 0, 8), 0
		for _, alt := range v {
			pieces := ToText(alt.Value).Pieces
			parts, count = append(parts, pieces), count+len(pieces)
		}
		out := &Text{Pieces: make([]Piece, 0, count)}
		for i, pieces := range parts {
			out.Pieces = appendGuarded(out.Pieces, pieces, v[i].Guard)
		}
		return out
	}
	return ToText(&Unknown{Param: FromParam(v)})
}

func appendGuarded(out, pieces []Piece, guard Guard) []Piece {
	out = slices.Grow(out, len(pieces))
	for _, p := range pieces {
		p.Guard = guard.then(p.Guard)
		out = append(out, p)
	}
	return out
}

// Concat joins values into one text.
func Concat(values ...Value) *Text {
	parts, count, size := make([][]Piece, 0, 8), 0, 0
	for _, v := range values {
		pieces := ToText(v).Pieces
		parts, count = append(parts, pieces), count+len(pieces)
		for _, p := range pieces {
			size += len(p.Text)
		}
	}
	if count > maxPieces || size > maxText {
		return ToText(&Unknown{})
	}
	return &Text{Pieces: slices.Concat(parts...)}
}

// joinText puts sep between the items of a list.
func joinText(items []Item, sep Value) *Text {
	out := &Text{}
	for i, it := range items {
		part := ToText(it.Value)
		if i > 0 {
			part = Concat(sep, part)
		}
		if out.Pieces = appendGuarded(out.Pieces, part.Pieces, it.Guard); it.Spread && len(part.Pieces) > 0 {
			out.Pieces[len(out.Pieces)-1].Spread = true
		}
		if len(out.Pieces) > maxPieces {
			return ToText(&Unknown{})
		}
	}
	return out
}

// Quote marks v, or each element of a list, as one word of a command line.
func Quote(v Value) *Text {
	switch v := v.(type) {
	case *List:
		return joinText(quoteEach(v.Items()), Literal(" ", fact.Place{}))
	case Choice:
		return ToText(Choice(quoteEach(v)))
	}
	quoted := &Text{Pieces: slices.Clone(ToText(v).Pieces)}
	for i := range quoted.Pieces {
		quoted.Pieces[i].Quoted = true
	}
	return quoted
}

func quoteEach(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Value = Quote(items[i].Value)
	}
	return items
}

// Variants lists the spellings of t on the paths that agree with path.
func (t *Text) Variants(path Guard) []*Text {
	guards := make([]Guard, len(t.Pieces))
	for i, p := range t.Pieces {
		guards[i] = p.Guard
	}
	var texts []*Text
	for _, picked := range Variants(guards, path) {
		variant := &Text{}
		for _, i := range picked {
			p := t.Pieces[i]
			p.Guard = nil
			variant.Pieces = append(variant.Pieces, p)
		}
		texts = append(texts, variant)
	}
	return texts
}

// Through is the String of one spelling of t that holds the given piece. It costs far less than Variants.
func (t *Text) Through(piece int) string {
	var out strings.Builder
	path := slices.Clone(t.Pieces[piece].Guard)
	for _, p := range t.Pieces {
		if p.Guard.agrees(path) {
			for _, a := range p.Guard {
				if !slices.Contains(path, a) {
					path = append(path, a)
				}
			}
			p.spell(&out)
		}
	}
	return out.String()
}

// splitText cuts t wherever cut finds a separator in a literal piece.
func splitText(t *Text, cut func(string) (start, end int)) []*Text {
	parts := []*Text{{}}
	for _, p := range t.Pieces {
		for p.Hole == nil {
			start, end := cut(p.Text)
			if start < 0 || end <= start {
				break
			}
			head := p
			head.Text = p.Text[:start]
			last := parts[len(parts)-1]
			last.Pieces = append(last.Pieces, head)
			parts = append(parts, &Text{})
			p.Text, p.Place.Col = p.Text[end:], p.Place.Col+end
		}
		last := parts[len(parts)-1]
		last.Pieces = append(last.Pieces, p)
	}
	return parts
}

// words splits v at white space, as a shell does with an unquoted expansion.
func words(v Value) []Item {
	var items []Item
	var word *Item
	for _, p := range ToText(v).Pieces {
		parts := splitText(&Text{Pieces: []Piece{p}}, firstSpace)
		for i, part := range parts {
			// Alternatives of one word differ in their guards and are not glued together.
			if i > 0 || (word != nil && !p.Guard.agrees(word.Guard)) {
				word = nil
			}
			if part.String() == "" {
				continue
			}
			if word == nil {
				items = append(items, Item{Value: &Text{}, Guard: p.Guard, Spread: p.Hole != nil})
				word = &items[len(items)-1]
			} else {
				word.Spread = false
			}
			if slices.Equal(p.Guard, word.Guard) {
				part.Pieces[0].Guard = nil
			}
			word.Value = Concat(word.Value, part)
		}
	}
	return items
}

func firstSpace(s string) (start, end int) {
	start = strings.IndexAny(s, " \t\n")
	return start, start + 1
}

// mapText rewrites a known text as a whole, and a partly known one piece by piece.
func mapText(v Value, rewrite func(string) string) Value {
	t, ok := v.(*Text)
	if !ok {
		return v
	}
	if whole, known := Const(t); known {
		if changed := rewrite(whole); changed != whole {
			return Literal(changed, t.Place())
		}
		return t
	}
	out := &Text{Pieces: slices.Clone(t.Pieces)}
	for i := range out.Pieces {
		if out.Pieces[i].Hole == nil {
			out.Pieces[i].Text = rewrite(out.Pieces[i].Text)
		}
	}
	return out
}

// trimText applies a rewrite of a string's ends; a partly known text keeps its own.
func trimText(v Value, trim func(string) string) Value {
	if _, known := Const(v); known {
		return mapText(v, trim)
	}
	return v
}
