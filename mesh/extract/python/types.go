package python

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var typeForms = func() map[string]ir.TypeForm {
	forms := map[string]ir.TypeForm{}
	for form, names := range map[ir.TypeForm]string{
		ir.AnyType:     "Any object bytes Callable",
		ir.StringType:  "str StrictStr",
		ir.IntegerType: "int StrictInt",
		ir.NumberType:  "float StrictFloat",
		ir.BooleanType: "bool StrictBool",
		ir.NullType:    "None",
		ir.ListType:    "list List Sequence MutableSequence Iterable Collection set Set frozenset FrozenSet tuple Tuple",
		ir.MapType:     "dict Dict Mapping MutableMapping",
		ir.UnionType:   "Union Optional Literal",
	} {
		for _, name := range strings.Fields(names) {
			forms[name] = form
		}
	}
	return forms
}()

// qualifiers wrap a type and leave its shape alone.
var qualifiers = []string{"Annotated", "Required", "NotRequired", "ReadOnly", "Final", "ClassVar"}

// typeOf reads an annotation.
func (l *lowerer) typeOf(n *cst.Node) *ir.Type {
	if n == nil {
		return &ir.Type{}
	}
	t := &ir.Type{Place: l.at(n.Start)}
	switch n.Kind {
	case "type", "parenthesized_expression":
		return l.typeOf(n.First())
	case "string":
		return l.forwardType(n)
	case "none", "identifier", "attribute", "member_type":
		dot := strings.LastIndexByte(n.Text, '.')
		if form, basic := typeForms[n.Text[dot+1:]]; !basic {
			t.Form, t.Qualifier, t.Name = ir.NamedType, n.Text[:max(dot, 0)], n.Text[dot+1:]
		} else if t.Form = form; form == ir.ListType || form == ir.MapType {
			t.Args = []*ir.Type{{}}
		}
	case "union_type", "binary_operator":
		return union(t, each(n.Parts(), l.typeOf))
	case "generic_type", "subscript":
		return l.genericType(n)
	}
	return t
}

func (l *lowerer) genericType(n *cst.Node) *ir.Type {
	t, args := l.typeOf(n.First()), typeArguments(n)
	switch name := lastName(n); {
	case slices.Contains(qualifiers, name):
		return l.typeOf(args[0])
	case name == "Literal":
		return union(t, each(args, l.literalType))
	case name == "Optional":
		return union(t, []*ir.Type{l.typeOf(args[0]), {Form: ir.NullType}})
	case t.Form == ir.UnionType:
		return union(t, each(args, l.typeOf))
	case t.Form == ir.MapType:
		t.Args[0] = l.typeOf(args[len(args)-1])
	case t.Form == ir.ListType && (len(args) == 1 || args[1].Text == "..."):
		t.Args[0] = l.typeOf(args[0])
	case t.Form == ir.NamedType:
		t.Args = each(args, l.typeOf)
	}
	return t
}

func union(t *ir.Type, parts []*ir.Type) *ir.Type {
	if len(parts) == 1 {
		return parts[0]
	}
	t.Form = ir.UnionType
	for _, part := range parts {
		if part.Form == ir.UnionType {
			t.Args = append(t.Args, part.Args...)
		} else {
			t.Args = append(t.Args, part)
		}
	}
	return t
}

// forwardType reads an annotation that is written as a string.
func (l *lowerer) forwardType(n *cst.Node) *ir.Type {
	if content := n.Of("string_content"); content != nil {
		text := []byte(content.Text)
		if tree, err := grammar.Parse(text, text); err == nil && tree.ErrorAt < 0 {
			inner := *l
			inner.at = func(offset int) fact.Place { return l.at(content.Start + offset) }
			return inner.typeOf(tree.Root.First().First())
		}
	}
	return &ir.Type{}
}

// literalType is the type of a literal, or AnyType for any other expression.
func (l *lowerer) literalType(n *cst.Node) *ir.Type {
	if n == nil {
		return &ir.Type{}
	}
	switch at := l.at(n.Start); n.Kind {
	case "type":
		return l.literalType(n.First())
	case "string":
		if text := l.text(n); text.Op == ir.Str {
			return ir.Literal(text.Text, ir.StringType, at)
		}
	case "integer", "float":
		return ir.Literal(strings.ReplaceAll(n.Text, "_", ""), ir.NumberType, at)
	case "true", "false":
		return ir.Literal(n.Kind, ir.BooleanType, at)
	case "none":
		return l.typeOf(n)
	}
	return &ir.Type{}
}

// signature reads a def, less the given number of its first parameters.
func (l *lowerer) signature(n *cst.Node, bound int) *ir.Type {
	t := &ir.Type{Form: ir.FuncType, Args: []*ir.Type{l.typeOf(n.Child("return_type"))}, Place: l.at(n.Start)}
	for i, param := range n.Child("parameters").Parts() {
		if name, rest := parameterName(param); name != nil && (i >= bound || rest != "") {
			t.Members = append(t.Members, ir.Property{Name: name.Text, Type: l.typeOf(param.Child("type")), Optional: rest != "" || param.Child("value") != nil, Place: l.at(name.Start)})
		}
	}
	return t
}

// declaredType is the type that an assignment gives, or the class that its value calls.
func (l *lowerer) declaredType(assignment *cst.Node) *ir.Type {
	if value := assignment.Child("right"); assignment.Child("type") == nil && value != nil && value.Kind == "call" && isCapitalized(lastName(value)) {
		return l.typeOf(value.Child("function"))
	}
	return l.typeOf(assignment.Child("type"))
}

func isCapitalized(name string) bool {
	name = strings.TrimLeft(name, "_")
	return name != "" && name[0] >= 'A' && name[0] <= 'Z'
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }
