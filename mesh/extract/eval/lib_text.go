package eval

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// The string and list functions that several languages share.

var textTests = map[string]func(string, string) bool{
	"HasPrefix": strings.HasPrefix, "startsWith": strings.HasPrefix,
	"HasSuffix": strings.HasSuffix, "endsWith": strings.HasSuffix,
	"Contains": strings.Contains, "includes": strings.Contains,
	"EqualFold": strings.EqualFold,
}

// testText returns nil unless name is a test and both operands are known.
func testText(name string, subject, operand Value) Value {
	text, known := Const(subject)
	other, otherKnown := Const(operand)
	if test := textTests[name]; test != nil && known && otherKnown {
		return Bool(test(text, other))
	}
	return nil
}

func contains(list, wanted Value, lang ir.Lang) Value {
	sure := true
	for _, it := range Elements(list) {
		holds, known := equal(it.Value, wanted, lang)
		if holds && known && certain([]Item{it}) {
			return Bool(true)
		}
		sure = sure && known && !holds
	}
	if sure {
		return Bool(false)
	}
	return &Unknown{}
}

func joinPath(parts []Item) Value {
	joined := joinText(parts, Literal("/", fact.Place{}))
	return trimText(joined, func(s string) string { return strings.ReplaceAll(s, "//", "/") })
}

func (m *Machine) split(v, separator Value) Value {
	sep, known := Const(separator)
	if _, isText := v.(*Text); !isText || !known || sep == "" {
		return &Unknown{Param: FromParam(v)}
	}
	if sep == " " {
		return m.NewList(words(v))
	}
	if _, known := Const(v); !known {
		return &Unknown{Param: FromParam(v)}
	}
	var parts []Value
	for _, part := range splitText(ToText(v), cutAt(sep)) {
		parts = append(parts, part)
	}
	return m.ListOf(parts...)
}

func cutAt(sep string) func(string) (int, int) {
	return func(s string) (int, int) {
		start := strings.Index(s, sep)
		return start, start + len(sep)
	}
}

func replace(v, old, with Value) Value {
	text, isText := v.(*Text)
	sep, known := Const(old)
	if !isText {
		return v
	}
	if !known {
		return &Unknown{Param: FromParam(v)}
	}
	var items []Item
	for _, part := range splitText(text, cutAt(sep)) {
		items = append(items, Item{Value: part})
	}
	return joinText(items, with)
}

var urlOrigin = lazy.Regexp(`^[a-z]+://[^/]+`)

// ResolveURL is where a reference leads from a base URL.
func ResolveURL(base, reference Value) *Text {
	from, to := ToText(base), ToText(reference)
	switch text := to.String(); {
	case len(from.Pieces) == 0 || strings.Contains(text, "://"):
		return to
	case strings.HasPrefix(text, "/") || strings.HasPrefix(text, fact.Hole):
		known, _ := Const(from)
		return Concat(Literal(urlOrigin().FindString(known), fact.Place{}), to)
	}
	return Concat(from, Literal("/", fact.Place{}), to)
}
