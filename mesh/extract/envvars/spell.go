package envvars

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// paramMark stands on both sides of a parameter's name in a spelling.
const paramMark = "\uE001"

// maxDepth and maxKeys end a cycle of locals, and one of wrappers.
const (
	maxDepth = 8
	maxKeys  = 4
)

// declaring returns the function that has a parameter of that name, and its index. It is nil if none has.
func (f *frame) declaring(name string) (*frame, int) {
	for ; f != nil; f = f.outer {
		if at := slices.IndexFunc(f.params, func(p *ir.Node) bool { return p.Kid(0) != nil && p.Kid(0).Text == name }); at >= 0 {
			return f, at
		}
	}
	return nil, 0
}

// spell works out the text of an expression, with holes and parameters left in it.
func (r fileReader) spell(n *ir.Node, in *frame, depth int) string {
	if n == nil || depth > maxDepth {
		return fact.Hole
	}
	part := func(kid *ir.Node) string { return r.spell(kid, in, depth+1) }
	switch {
	case n.Op == ir.Str:
		return n.Text
	case n.Op == ir.Concat || (n.Op == ir.Binary && n.Text == "+"):
		var text strings.Builder
		for _, kid := range n.Kids {
			text.WriteString(part(kid))
		}
		return text.String()
	case n.Op == ir.Call && n.Kid(0) != nil && n.Kid(0).Text == "Sprintf":
		text := part(n.Kid(1))
		for _, arg := range n.Kids[min(2, len(n.Kids)):] {
			if verb := strings.IndexByte(text, '%'); verb >= 0 && verb+1 < len(text) {
				text = text[:verb] + part(arg) + text[verb+2:]
			}
		}
		return text
	case n.Op == ir.Call && n.Kid(0) != nil && n.Kid(0).Text == "string":
		return part(n.Kid(1))
	case n.Op != ir.Name && n.Op != ir.Member:
		return fact.Hole
	}
	for f := in; f != nil && n.Op == ir.Name; f = f.outer {
		if owner, _ := f.declaring(n.Text); owner == f {
			return paramMark + n.Text + paramMark
		} else if local := f.locals[n.Text]; local != nil {
			return part(local)
		}
	}
	if text, known := eval.Const(r.constants.Value(r.file, n)); known {
		return text
	}
	return fact.Hole
}
