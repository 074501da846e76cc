package python

import (
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// text lowers a string, an f-string, or several that are written side by side.
func (l *lowerer) text(n *cst.Node) *ir.Node {
	parts := l.pieces(n)
	switch {
	case len(parts) == 0:
		return l.node(ir.Str, "", n)
	case len(parts) == 1 && parts[0].Op == ir.Str:
		return parts[0]
	}
	return l.node(ir.Concat, "", n, parts...)
}

func (l *lowerer) pieces(n *cst.Node) []*ir.Node {
	var parts []*ir.Node
	for _, part := range n.Parts() {
		switch part.Kind {
		case "string":
			parts = append(parts, l.pieces(part)...)
		case "string_content":
			parts = append(parts, l.content(part)...)
		case "interpolation":
			value := l.expr(part.Child("expression"))
			if part.Child("type_conversion") != nil && part.Child("type_conversion").Text == "!r" {
				value = l.node(ir.Quoted, "", part, value)
			}
			parts = append(parts, value)
		}
	}
	return parts
}

// content lowers literal text. Its escapes are its children; a raw string has none.
func (l *lowerer) content(n *cst.Node) []*ir.Node {
	var parts []*ir.Node
	done := n.Start
	literal := func(end int) {
		if end > done {
			parts = append(parts, ir.Lines(n.Text[done-n.Start:end-n.Start], l.at(done)))
		}
	}
	for _, escape := range n.Parts() {
		literal(escape.Start)
		parts, done = append(parts, l.node(ir.Str, unescape(escape.Text), escape)), escape.End
	}
	literal(n.End)
	return parts
}

func unescape(sequence string) string {
	switch char, _, rest, err := strconv.UnquoteChar(sequence, 0); {
	case sequence[0] != '\\':
		return sequence[:1] // a doubled brace
	case err == nil && rest == "":
		return string(char)
	}
	return strings.TrimPrefix(sequence[1:], "\n")
}
