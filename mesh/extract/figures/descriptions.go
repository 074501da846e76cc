package figures

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var descriptionKeys = []string{"description", "Description", "describe", "Usage", "help"}

// MayDescribe reports whether a line of code may hold a description with a figure.
func MayDescribe(line string) bool {
	holds := func(word string) bool { return strings.Contains(line, word) }
	return slices.ContainsFunc(descriptionKeys, holds) && strings.ContainsAny(line, "0123456789") &&
		slices.ContainsFunc([]string{"ax", "efault", "most", "p to", "-", "–"}, holds)
}

// InDescriptions lists the figures in what code says of the parameters of tools, and of flags.
func InDescriptions(file string, code *ir.File) []fact.Figure {
	r := &reader{file: file}
	top := ir.Make(ir.Sequence, "", slices.Concat(code.Decls, code.Body)...)
	r.descriptions(top, "", nil)
	return r.found
}

// descriptions reads below a node. name is the key that it stands under, and context the names of what holds it.
func (r *reader) descriptions(root *ir.Node, name string, context []string) {
	for _, n := range root.Kids {
		if isNaming := n != nil && n.Op == ir.Pair && n.Kid(0) != nil && strings.EqualFold(n.Kid(0).Text, "name"); isNaming && n.Kid(1) != nil && n.Kid(1).Op == ir.Str {
			name, context = n.Kid(1).Text, slices.Concat(context, contract.Words(n.Kid(1).Text))
			if root.Op == ir.Composite {
				name = contract.Dashed(name)
			}
		}
	}
	for _, n := range root.Kids {
		switch key, value := n.Kid(0), n.Kid(1); {
		case n == nil:
		case key != nil && value != nil && value.Op == ir.Str && slices.Contains(descriptionKeys, key.Text):
			p, first := &ir.Passage{Source: &ir.Source{}}, len(r.found)
			p.Source.Add(value.Text, value.Place)
			r.text(p, whole(p), subject{[]string{name}, contract.Words(name)}, true)
			for i := range r.found[first:] {
				r.found[first+i].Context = slices.Concat(r.found[first+i].Context, context)
			}
			r.descriptions(key, name, context)
		case n.Op == ir.Pair && key != nil:
			r.descriptions(n, key.Text, context)
		default:
			r.descriptions(n, name, context)
		}
	}
}
