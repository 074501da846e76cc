package python

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// outline lists the names that a module gives, with their types.
func (l *lowerer) outline(module *cst.Node) (all []ir.Declaration) {
	add := func(kind ir.DeclarationKind, name *cst.Node, typ *ir.Type, value string) {
		all = append(all, ir.Declaration{Kind: kind, Name: name.Text, Type: typ, Value: value, Exported: !isPrivate(name.Text), Place: l.at(name.Start)})
	}
	for _, statement := range membersOf(module) {
		switch n, decorators := undecorated(statement); {
		case hasName(decorators, "overload"):
		case n.Kind == "function_definition":
			add(ir.DeclaresValue, n.Child("name"), l.signature(n, 0), "")
		case n.Kind == "class_definition" && hasName(basesOf(n), "Enum", "StrEnum", "IntEnum"):
			add(ir.DeclaresType, n.Child("name"), l.enumType(n), "")
		case n.Kind == "class_definition" && hasName(basesOf(n), "TypedDict"):
			add(ir.DeclaresType, n.Child("name"), l.classType(n, decorators), "")
		case n.Kind == "class_definition":
			add(ir.DeclaresClass, n.Child("name"), l.classType(n, decorators), "")
		case n.Kind == "type_alias_statement":
			add(ir.DeclaresType, n.Child("left"), l.typeOf(n.Child("right")), "")
		case !namesOne(n):
		case isAlias(n):
			add(ir.DeclaresType, n.Child("left"), l.typeOf(n.Child("right")), "")
		default:
			add(ir.DeclaresValue, n.Child("left"), l.declaredType(n), l.literalType(n.Child("right")).Name)
		}
	}
	return all
}

func namesOne(n *cst.Node) bool {
	return n.Kind == "assignment" && n.Child("left").Kind == "identifier"
}

func isAlias(assignment *cst.Node) bool {
	name, value := assignment.Child("left").Text, assignment.Child("right")
	if annotation := assignment.Child("type"); annotation != nil {
		return lastName(annotation) == "TypeAlias"
	}
	if _, basic := typeForms[lastName(value)]; value.Kind == "subscript" && (basic || lastName(value) == "Annotated") {
		return true
	}
	isType := value.Kind == "identifier" || value.Kind == "subscript" || (value.Kind == "binary_operator" && value.Child("operator").Text == "|")
	return isType && isCapitalized(name) && name != strings.ToUpper(name)
}

func (l *lowerer) enumType(n *cst.Node) *ir.Type {
	values := &ir.Type{Form: ir.UnionType}
	for _, member := range membersOf(n.Child("body")) {
		if namesOne(member) && member.Child("right") != nil && !isPrivate(member.Child("left").Text) {
			values.Args = append(values.Args, l.literalType(member.Child("right")))
		}
	}
	return values
}

func (l *lowerer) classType(n *cst.Node, decorators []*cst.Node) *ir.Type {
	bases := basesOf(n)
	// Fields are sent under their own names only by a library that makes them so, or by a base that may use one.
	isModel := len(bases) > 0 || hasName(decorators, "dataclass")
	for _, member := range membersOf(n.Child("body")) {
		definition, marks := undecorated(member)
		if hasName(marks, "model_serializer") {
			return &ir.Type{} // what it sends is not its fields
		}
		if name := definition.Child("name"); (name != nil && name.Text == "__init__") || (namesOne(member) && strings.Contains(member.Text, "alias_generator")) {
			isModel = false
		}
	}
	t := &ir.Type{Form: ir.ObjectType, Place: l.at(n.Start)}
	for _, base := range bases {
		if !slices.Contains([]string{"TypedDict", "NamedTuple"}, lastName(base)) {
			t.Args = append(t.Args, l.typeOf(base))
		}
	}
	total := keyword(n.Child("superclasses"), "total")
	var assigned []ir.Property
	for _, member := range membersOf(n.Child("body")) {
		switch member, marks := undecorated(member); {
		case namesOne(member):
			t.Members = append(t.Members, l.field(member, isModel, total != nil && total.Kind == "false"))
		case member.Kind == "class_definition":
			t.Members = append(t.Members, l.property(member.Child("name"), &ir.Type{}))
		case member.Kind == "function_definition" && !hasName(marks, "overload", "setter", "deleter"):
			method := l.methodProperty(member, marks)
			t.Members, t.Open = append(t.Members, method), t.Open || method.Name == "__getattr__"
			assigned = append(assigned, l.attributes(member.Child("body"), l.signature(member, 1))...)
		}
	}
	for _, attribute := range assigned {
		if !slices.ContainsFunc(t.Members, func(p ir.Property) bool { return p.Name == attribute.Name }) {
			t.Members = append(t.Members, attribute)
		}
	}
	return t
}

func (l *lowerer) property(name *cst.Node, typ *ir.Type) ir.Property {
	return ir.Property{Name: name.Text, Type: typ, Private: isPrivate(name.Text), Place: l.at(name.Start)}
}

func (l *lowerer) methodProperty(n *cst.Node, decorators []*cst.Node) ir.Property {
	method := l.property(n.Child("name"), l.signature(n, 1))
	switch method.Static = hasName(decorators, "staticmethod", "classmethod"); {
	case hasName(decorators, properties...):
		method.Type = method.Type.Args[0]
	case hasName(decorators, "staticmethod"):
		method.Type = l.signature(n, 0)
	}
	return method
}

// field reads `name: type = default` in a class. partial says that its keys may be left out.
func (l *lowerer) field(n *cst.Node, isModel, partial bool) ir.Property {
	field, annotation, value := l.property(n.Child("left"), l.declaredType(n)), n.Child("type"), n.Child("right")
	qualifier := lastName(annotation)
	field.Static = annotation == nil || qualifier == "ClassVar"
	field.Optional = value != nil || qualifier == "NotRequired" || (partial && qualifier != "Required")
	if value != nil && value.Kind == "call" && strings.Contains(strings.ToLower(lastName(value)), "field") {
		options := value.Child("arguments")
		first := options.First()
		field.Optional = keyword(options, "default", "default_factory", "factory") != nil || (first != nil && first.Kind != "keyword_argument" && first.Kind != "ellipsis")
	}
	if excluded := keyword(n, "exclude"); !isModel || field.Static || field.Private || (excluded != nil && excluded.Kind == "true") {
		return field
	}
	field.Wire = field.Name
	if alias := keyword(n, "alias", "serialization_alias", "validation_alias", "data_key", "field_name"); alias != nil {
		field.Wire = l.literalType(alias).Name
	}
	return field
}

// keyword finds the value of an argument that has one of the names, anywhere within n.
func keyword(n *cst.Node, names ...string) *cst.Node {
	for _, part := range n.Parts() {
		if part.Kind == "keyword_argument" && slices.Contains(names, part.Child("name").Text) {
			return part.Child("value")
		}
		if found := keyword(part, names...); found != nil {
			return found
		}
	}
	return nil
}

// attributes lists what a method assigns to self.
func (l *lowerer) attributes(n *cst.Node, method *ir.Type) (all []ir.Property) {
	for _, part := range n.Parts() {
		target, value := part.Child("left"), part.Child("right")
		if part.Kind != "assignment" || target.Kind != "attribute" || target.Child("object").Text != "self" {
			if part.Kind != "class_definition" && part.Kind != "call" {
				all = append(all, l.attributes(part, method)...)
			}
			continue
		}
		attribute := l.property(target.Child("attribute"), l.declaredType(part))
		if at := slices.IndexFunc(method.Members, func(p ir.Property) bool { return value != nil && p.Name == value.Text }); at >= 0 && part.Child("type") == nil {
			attribute.Type = method.Members[at].Type
		}
		all = append(all, attribute)
	}
	return all
}
