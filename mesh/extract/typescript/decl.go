package typescript

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var this = ir.Make(ir.Name, "this")

func (l *lowerer) function(n *cst.Node) *ir.Node {
	params, body := ir.Make(ir.List, ""), ir.Make(ir.Sequence, "")
	if single := n.Child("parameter"); single != nil {
		params.Kids = append(params.Kids, l.node(ir.Param, "", single, l.pattern(single)))
	}
	for _, param := range n.Child("parameters").Parts() {
		pattern, variadic := param.Child("pattern"), ""
		if pattern == nil || pattern.Kind == "this" {
			continue
		}
		if pattern.Kind == "rest_pattern" {
			pattern, variadic = pattern.First(), "..."
		}
		target := l.pattern(pattern)
		lowered := l.node(ir.Param, variadic, param, target, l.typ(param.Child("type")), l.expr(param.Child("value")))
		if lowered.Kid(1) == nil {
			l.annotated(lowered, param.Child("type"))
		}
		params.Kids = append(params.Kids, lowered)
		if param.Of("accessibility_modifier") != nil || param.Of("readonly") != nil {
			body.Kids = append(body.Kids, ir.Make(ir.Assign, "", ir.Make(ir.Member, target.Text, this), target))
		}
	}
	outerUses := l.usesArguments
	l.usesArguments = false
	if code := n.Child("body"); code != nil && code.Kind == "statement_block" {
		body.Kids = append(body.Kids, l.statements(code.Parts())...)
	} else {
		body.Kids = append(body.Kids, ir.Make(ir.Return, "", l.expr(code)))
	}
	var receiver *ir.Node
	if n.Kind != "arrow_function" {
		receiver = ir.Make(ir.Param, "", this)
		if l.usesArguments && len(params.Kids) == 0 {
			params.Kids = append(params.Kids, l.node(ir.Param, "...", n, ir.Make(ir.Name, "arguments")))
		}
		l.usesArguments = false
	}
	l.usesArguments = l.usesArguments || outerUses
	return l.node(ir.Func, nameOf(n), n, params, nil, body, receiver)
}

func nameOf(n *cst.Node) string {
	if name := n.Child("name"); name != nil {
		return unquoted(name)
	}
	return ""
}

func (l *lowerer) class(n *cst.Node) *ir.Node {
	class := l.node(ir.Class, nameOf(n), n, l.expr(n.Of("class_heritage").Of("extends_clause").Child("value")))
	for _, member := range n.Child("body").Parts() {
		var lowered *ir.Node
		switch name, static := nameOf(member), member.Of("static") != nil; {
		case member.Kind == "public_field_definition" && static:
			lowered = ir.Make(ir.Static, name, l.expr(member.Child("value")))
		case member.Kind == "public_field_definition":
			lowered = ir.Make(ir.Field, name, l.typ(member.Child("type")), l.expr(member.Child("value")))
		case member.Kind == "class_static_block":
			lowered = ir.Make(ir.Static, "(block)", l.stmt(member.Child("body")))
		case member.Kind != "method_definition":
			continue
		case member.Of("set") != nil:
			fn := l.function(member)
			fn.Text = "set " + name
			lowered = ir.Make(ir.Method, fn.Text, fn)
		case static:
			fn := l.function(member)
			fn.Kids[3] = nil // `this` is the class, from the enclosing scope
			lowered = ir.Make(ir.Static, name, fn)
		case member.Of("get") != nil:
			lowered = ir.Make(ir.Getter, name, l.function(member))
		default:
			lowered = ir.Make(ir.Method, name, l.function(member))
		}
		class.Kids = append(class.Kids, lowered)
	}
	// Fields are evaluated when a method needs an instance, so there must be one.
	if !slices.ContainsFunc(class.Kids[1:], func(member *ir.Node) bool { return member.Op == ir.Method }) {
		idle := l.node(ir.Func, "(fields)", n, ir.Make(ir.List, ""), nil, nil, ir.Make(ir.Param, "", this))
		class.Kids = append(class.Kids, ir.Make(ir.Method, idle.Text, idle))
	}
	return class
}

// typ lowers as much of a type as names a class or lists members.
func (l *lowerer) typ(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "type_annotation", "parenthesized_type":
		return l.typ(n.First())
	case "union_type":
		if parts := n.Parts(); len(parts) == 2 && (parts[1].Text == "undefined" || parts[1].Text == "null") {
			return l.typ(parts[0])
		}
	case "generic_type":
		return l.typ(n.Child("name"))
	case "type_identifier":
		return l.node(ir.Name, n.Text, n)
	case "object_type", "interface_body", "intersection_type":
		structure := ir.Make(ir.StructOf, "")
		for _, member := range n.Parts() {
			if name := nameOf(member); member.Kind == "property_signature" {
				structure.Kids = append(structure.Kids, l.node(ir.Field, name, member, l.typ(member.Child("type"))))
			} else if inner := l.typ(member); inner != nil && inner.Op == ir.StructOf {
				structure.Kids = append(structure.Kids, inner.Kids...)
			}
		}
		return structure
	}
	return nil
}

// declareType records an interface or alias. Types have no value, so the name is kept apart.
func (l *lowerer) declareType(n, shape *cst.Node) {
	if structure := l.typ(shape); structure != nil && structure.Op == ir.StructOf {
		l.summary.Decls = append(l.summary.Decls, l.node(ir.TypeDecl, nameOf(n), n, structure))
	}
}

// namespace lowers its body in place, and then an object of what that declares.
func (l *lowerer) namespace(n *cst.Node) *ir.Node {
	body, record := ir.Make(ir.Sequence, "", l.statements(n.Child("body").Parts())...), l.node(ir.Record, "", n)
	body.Walk(func(part *ir.Node) bool {
		if target := part.Kid(0); part.Op == ir.Define && target != nil && target.Op == ir.Name {
			record.Kids = append(record.Kids, ir.Make(ir.Pair, "", ir.Make(ir.Str, target.Text), target))
		}
		return part.Op == ir.Sequence
	})
	return ir.Make(ir.Sequence, "", body, ir.Make(ir.Define, "", ir.Make(ir.Name, nameOf(n)), record))
}

func (l *lowerer) enum(n *cst.Node) *ir.Node {
	record := l.node(ir.Record, "", n)
	for _, member := range n.Child("body").Parts() {
		key, value := member.Text, l.node(ir.Opaque, member.Text, member)
		if member.Kind == "enum_assignment" {
			key, value = nameOf(member), l.expr(member.Child("value"))
		}
		record.Kids = append(record.Kids, ir.Make(ir.Pair, "", ir.Make(ir.Str, key), value))
	}
	return record
}

func (l *lowerer) pattern(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier_pattern":
		return l.node(ir.Name, n.Text, n)
	case "assignment_pattern", "object_assignment_pattern":
		return ir.Make(ir.Param, "", l.pattern(n.Child("left")), nil, l.expr(n.Child("right")))
	case "rest_pattern":
		return ir.Make(ir.Spread, "", l.pattern(n.First()))
	case "array_pattern":
		list := ir.Make(ir.List, "", nil)
		for _, kid := range n.Kids {
			if kid.Kind == "," {
				list.Kids = append(list.Kids, nil)
			} else if kid.Named {
				list.Kids[len(list.Kids)-1] = l.pattern(kid)
			}
		}
		return list
	case "object_pattern":
		record := ir.Make(ir.Record, "")
		for _, entry := range n.Parts() {
			record.Kids = append(record.Kids, l.entryPattern(entry))
		}
		return record
	}
	return l.expr(n)
}

func (l *lowerer) entryPattern(entry *cst.Node) *ir.Node {
	switch entry.Kind {
	case "rest_pattern":
		return l.pattern(entry)
	case "pair_pattern":
		return l.node(ir.Pair, "", entry, l.key(entry.Child("key")), l.pattern(entry.Child("value")))
	case "object_assignment_pattern":
		return l.node(ir.Pair, "", entry, l.key(entry.Child("left")), l.pattern(entry))
	}
	return l.node(ir.Pair, "", entry, l.key(entry), l.pattern(entry))
}

func (l *lowerer) key(n *cst.Node) *ir.Node {
	switch n.Kind {
	case "computed_property_name":
		return l.expr(n.First())
	case "string":
		return l.expr(n)
	}
	return l.node(ir.Str, n.Text, n)
}
