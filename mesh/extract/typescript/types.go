package typescript

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// outline lists the names that a top-level statement gives, with their types.
func (l *lowerer) outline(n *cst.Node, exported bool) (all []ir.Declaration) {
	add := func(kind ir.DeclarationKind, named *cst.Node, typ *ir.Type) {
		all = append(all, ir.Declaration{Kind: kind, Name: nameOf(named), Type: typ, Exported: exported, Place: l.at(named.Start)})
	}
	switch n.Kind {
	case "export_statement":
		if declaration := n.Child("declaration"); declaration != nil {
			return l.outline(declaration, true)
		}
		return exportList(n)
	case "expression_statement", "ambient_declaration", "internal_module", "module":
		return l.augmentations(n, exported)
	case "interface_declaration":
		object := l.typeOf(n.Child("body"))
		object.Args = l.typesOf(n.Of("extends_type_clause").Parts())
		add(ir.DeclaresType, n, object)
	case "type_alias_declaration":
		add(ir.DeclaresType, n, l.typeOf(n.Child("value")))
	case "enum_declaration":
		union := &ir.Type{Form: ir.UnionType}
		for _, member := range n.Child("body").Parts() {
			union.Args = append(union.Args, l.typeOf(member.Child("value")))
		}
		add(ir.DeclaresType, n, union)
	case "class_declaration", "abstract_class_declaration":
		object := l.typeOf(n.Child("body"))
		if base := n.Of("class_heritage").Of("extends_clause").Child("value"); base != nil {
			object.Args = []*ir.Type{l.typeOf(base)}
		}
		add(ir.DeclaresClass, n, object)
	case "function_declaration", "generator_function_declaration", "function_signature":
		add(ir.DeclaresValue, n, l.signature(n))
	case "lexical_declaration", "variable_declaration":
		for _, declarator := range n.Parts() {
			if name := declarator.Child("name"); name != nil && name.Kind == "identifier" {
				add(ir.DeclaresValue, declarator, l.declaredType(declarator))
				if literal := l.typeOf(declarator.Child("value")); literal.Form == ir.LiteralType {
					all[len(all)-1].Value = literal.Name
				}
			}
		}
	}
	return all
}

var basicForms = map[string]ir.TypeForm{
	"string": ir.StringType, "number": ir.NumberType, "bigint": ir.IntegerType, "boolean": ir.BooleanType,
	"void": ir.NullType, "null": ir.NullType, "undefined": ir.NullType,
}

func (l *lowerer) typesOf(list []*cst.Node) (all []*ir.Type) {
	for _, n := range list {
		all = append(all, l.typeOf(n))
	}
	return all
}

// typeOf reads a type, a literal, or an expression that names a class.
func (l *lowerer) typeOf(n *cst.Node) *ir.Type {
	if n == nil {
		return &ir.Type{}
	}
	t := &ir.Type{Place: l.at(n.Start)}
	switch n.Kind {
	case "type_annotation", "parenthesized_type", "readonly_type", "literal_type":
		return l.typeOf(n.First())
	case "predefined_type", "null", "undefined":
		t.Form = basicForms[n.Text]
	case "template_literal_type":
		t.Form = ir.StringType
	case "string":
		return ir.Literal(unquoted(n), ir.StringType, t.Place)
	case "number":
		return ir.Literal(strings.ReplaceAll(n.Text, "_", ""), ir.NumberType, t.Place)
	case "true", "false":
		return ir.Literal(n.Kind, ir.BooleanType, t.Place)
	case "type_identifier", "identifier", "this_type", "nested_type_identifier", "member_expression":
		dot := strings.LastIndexByte(n.Text, '.')
		t.Form, t.Qualifier, t.Name = ir.NamedType, n.Text[:max(dot, 0)], n.Text[dot+1:]
	case "generic_type":
		t = l.typeOf(n.Child("name"))
		switch t.Args = l.typesOf(n.Child("type_arguments").Parts()); {
		case len(t.Args) == 1 && (t.Name == "Array" || t.Name == "ReadonlyArray"):
			t.Form, t.Name = ir.ListType, ""
		case len(t.Args) == 2 && t.Name == "Record":
			t.Form, t.Name, t.Args = ir.MapType, "", t.Args[1:]
		}
	case "array_type":
		t.Form, t.Args = ir.ListType, []*ir.Type{l.typeOf(n.First())}
	case "tuple_type":
		t.Form, t.Args = ir.ListType, []*ir.Type{{}}
	case "union_type":
		t.Form = ir.UnionType
		for _, part := range l.typesOf(n.Parts()) {
			if part.Form == ir.UnionType {
				t.Args = append(t.Args, part.Args...)
			} else {
				t.Args = append(t.Args, part)
			}
		}
	case "intersection_type":
		t.Form, t.Args = ir.ObjectType, l.typesOf(n.Parts())
	case "object_type", "interface_body", "class_body":
		t.Form = ir.ObjectType
		for _, member := range n.Parts() {
			l.addMember(t, member)
		}
	case "function_type":
		return l.signature(n)
	}
	return t
}

// declaredType is the type that a variable or a member is given, or that its initial value shows.
func (l *lowerer) declaredType(n *cst.Node) *ir.Type {
	switch value := n.Child("value"); {
	case n.Child("type") != nil || value == nil:
	case value.Kind == "new_expression":
		return l.typeOf(value.Child("constructor"))
	case value.Kind == "arrow_function" || value.Kind == "function_expression":
		return l.signature(value)
	}
	return l.typeOf(n.Child("type"))
}

func (l *lowerer) signature(n *cst.Node) *ir.Type {
	t := &ir.Type{Form: ir.FuncType, Args: []*ir.Type{l.typeOf(n.Child("return_type"))}, Place: l.at(n.Start)}
	for _, param := range n.Child("parameters").Parts() {
		if pattern := param.Child("pattern"); pattern != nil && pattern.Kind != "this" {
			isOptional := param.Kind == "optional_parameter" || param.Child("value") != nil || pattern.Kind == "rest_pattern"
			t.Members = append(t.Members, ir.Property{Name: pattern.Text, Type: l.typeOf(param.Child("type")), Optional: isOptional, Place: l.at(pattern.Start)})
		}
	}
	return t
}

func isPrivate(n *cst.Node) bool {
	modifier := n.Of("accessibility_modifier")
	return strings.HasPrefix(nameOf(n), "#") || (modifier != nil && modifier.Text != "public")
}

func (l *lowerer) addMember(object *ir.Type, n *cst.Node) {
	name := n.Child("name")
	if name == nil || n.Kind == "index_signature" || name.Kind == "computed_property_name" {
		// A member such as [Symbol.asyncDispose] is not reached by any name.
		object.Open = object.Open || n.Kind == "index_signature" || (name != nil && !strings.HasPrefix(name.Text, "[Symbol."))
		return
	}
	member := ir.Property{Name: nameOf(n), Optional: n.Of("?") != nil, Static: n.Of("static") != nil, Private: isPrivate(n), Place: l.at(name.Start)}
	switch {
	case n.Kind == "property_signature":
		member.Wire, member.Type = member.Name, l.typeOf(n.Child("type"))
	case n.Kind == "public_field_definition":
		member.Type = l.declaredType(n)
	case n.Of("get") != nil:
		member.Type = l.typeOf(n.Child("return_type"))
	case n.Of("set") != nil:
		member.Type = &ir.Type{}
	default:
		member.Type = l.signature(n)
	}
	object.Members = append(object.Members, member)
	for _, param := range n.Child("parameters").Parts() {
		if slices.ContainsFunc(param.Kids, func(kid *cst.Node) bool { return kid.Kind == "accessibility_modifier" || kid.Kind == "readonly" }) {
			object.Members = append(object.Members, ir.Property{Name: param.Child("pattern").Text, Type: l.declaredType(param), Private: isPrivate(param), Place: l.at(param.Start)})
		}
	}
}
