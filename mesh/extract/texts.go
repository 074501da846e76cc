package extract

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var formatVerb = lazy.Regexp(`%(?:\[\d+\])?[-+#]?[\d.]*[sqvdw]`)

// textsIn lists the texts of a program that have a wanted part, less those that are skipped.
func textsIn(code *ir.File, skipped map[*ir.Node]bool, wanted func(part string) bool) (texts []*ir.Source) {
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		if skipped[n] || (n.Op != ir.Str && !joinsText(n)) {
			return !skipped[n]
		}
		parts := textParts(n, nil)
		if slices.ContainsFunc(parts, func(part *ir.Node) bool { return part.Op == ir.Str && wanted(part.Text) }) {
			texts = append(texts, message(parts))
		}
		for _, part := range parts {
			if part.Op != ir.Str {
				part.Walk(visit)
			}
		}
		return false
	}
	code.Walk(visit)
	return texts
}

// docstrings lists the strings of Python code that are comments. That of a command's function is its help.
func docstrings(code *ir.File) map[*ir.Node]bool {
	comments, help := map[*ir.Node]bool{}, map[*ir.Node]bool{}
	if code.Lang != ir.Python {
		return nil
	}
	code.Walk(func(n *ir.Node) bool {
		switch {
		case n.Op == ir.Builtin && n.Text == ir.Decorate:
			help[n.Kid(0)] = slices.ContainsFunc(n.Kids[1:], func(decorator *ir.Node) bool {
				if decorator.Op == ir.Call {
					decorator = decorator.Kid(0)
				}
				return slices.Contains([]string{"command", "group", "callback"}, decorator.Text)
			})
		case n.Op == ir.Func && !help[n]:
			comments[n.Kid(4)] = true
		case n.Op == ir.Field && n.Text == "__doc__":
			comments[n.Kid(1)] = true
		}
		return true
	})
	return comments
}

func joinsText(n *ir.Node) bool { return n.Op == ir.Concat || (n.Op == ir.Binary && n.Text == "+") }

func textParts(n *ir.Node, parts []*ir.Node) []*ir.Node {
	if !joinsText(n) {
		return append(parts, n)
	}
	for _, kid := range n.Kids {
		parts = textParts(kid, parts)
	}
	return parts
}

// message joins the parts of a text. A format verb is a placeholder, and a computed part may be anything.
func message(parts []*ir.Node) *ir.Source {
	source := &ir.Source{}
	for _, part := range parts {
		if part.Op == ir.Str {
			source.Add(part.Text, part.Place)
		} else {
			source.AddHole(&ir.Node{Op: ir.Opaque, Text: "[…]", Place: part.Place})
		}
	}
	text := source.String()
	return source.Rewrite(formatVerb().FindAllStringIndex(text, -1), func(verb []int) *ir.Node {
		return &ir.Node{Op: ir.Opaque, Text: text[verb[0]:verb[1]], Place: source.At(verb[0])}
	})
}
