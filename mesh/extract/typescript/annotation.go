package typescript

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (l *lowerer) annotated(n *ir.Node, typ *cst.Node) *ir.Node {
	if typ == nil {
		return n
	}
	return n.Annotate(l.typeOf(typ))
}

// asserted returns the type that an expression is cast to, or nil.
func asserted(n *cst.Node) *cst.Node {
	switch {
	case n == nil:
	case n.Kind == "parenthesized_expression", n.Kind == "await_expression", n.Kind == "non_null_expression":
		return asserted(n.First())
	case n.Kind == "as_expression" && n.Of("const") == nil:
		return n.Kids[len(n.Kids)-1]
	case n.Kind == "type_assertion":
		return n.First().First()
	}
	return nil
}

// exportList outlines an export statement that holds no declaration.
func exportList(n *cst.Node) []ir.Declaration {
	list := &ir.Type{Form: ir.ObjectType, Open: n.Of("=") != nil}
	add := func(name string) { list.Members = append(list.Members, ir.Property{Name: name, Type: &ir.Type{}}) }
	for _, specifier := range n.Of("export_clause").Parts() {
		_, name := renamed(specifier)
		add(name)
	}
	if whole := n.Of("namespace_export"); whole != nil {
		add(whole.First().Text)
	}
	return []ir.Declaration{{Kind: ir.ListsExports, Type: list}}
}

// augmentations names the types that a namespace of values, or an interface in `declare module`, is merged with.
func (l *lowerer) augmentations(n *cst.Node, exported bool) (all []ir.Declaration) {
	switch n.Kind {
	case "expression_statement", "ambient_declaration":
		return l.augmentations(n.First(), exported)
	case "internal_module", "module":
		name := n.Child("name")
		for _, statement := range n.Child("body").Parts() {
			for _, inner := range l.outline(statement, false) {
				if name.Kind == "string" && inner.Kind == ir.DeclaresType {
					all = append(all, ir.Declaration{Kind: ir.Augments, Name: inner.Name, Type: &ir.Type{}})
				} else if name.Kind != "string" && slices.Contains([]ir.DeclarationKind{ir.DeclaresValue, ir.DeclaresClass}, inner.Kind) {
					return []ir.Declaration{{Kind: ir.Augments, Name: name.Text, Type: &ir.Type{}, Exported: exported}}
				}
			}
		}
	}
	return all
}
