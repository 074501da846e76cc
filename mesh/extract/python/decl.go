package python

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// yielded holds what a generator or a comprehension has produced.
var yielded = ir.Make(ir.Name, "(yielded)")

// body is what is learnt of a function while it is lowered.
type body struct {
	self *ir.Node // its first parameter
	// locals are its parameters and what it assigns to; outer are the names that it calls global or nonlocal.
	locals, outer []string
	returns       []*ir.Node
	yields        bool
}

// declare notes the names in a pattern, and reports whether it has only the function's own.
func (b *body) declare(pattern *ir.Node) bool {
	own := true
	pattern.Walk(func(n *ir.Node) bool {
		switch {
		case n.Op == ir.List || n.Op == ir.Spread:
			return true
		case n.Op != ir.Name || slices.Contains(b.outer, n.Text):
			own = false
		case !slices.Contains(b.locals, n.Text):
			b.locals = append(b.locals, n.Text)
		}
		return false
	})
	return own
}

func (l *lowerer) returning(value *ir.Node) *ir.Node {
	n := ir.Make(ir.Return, "", value)
	if l.body != nil {
		l.body.returns = append(l.body.returns, n)
	}
	return n
}

// undecorated splits a definition from the expressions of its decorators.
func undecorated(n *cst.Node) (definition *cst.Node, decorators []*cst.Node) {
	if n.Kind != "decorated_definition" {
		return n, nil
	}
	parts := n.Parts()
	return n.Child("definition"), each(parts[:len(parts)-1], (*cst.Node).First)
}

// lastName is the name that an expression ends with, less its arguments: Field for pydantic.Field(alias="x").
func lastName(n *cst.Node) string {
	for n != nil {
		switch n.Kind {
		case "identifier":
			return n.Text
		case "attribute":
			return n.Child("attribute").Text
		case "member_type":
			return n.Kids[len(n.Kids)-1].Text
		case "call", "subscript", "generic_type", "type":
			n = n.First()
		default:
			return ""
		}
	}
	return ""
}

func hasName(nodes []*cst.Node, names ...string) bool {
	return slices.ContainsFunc(nodes, func(n *cst.Node) bool { return slices.Contains(names, lastName(n)) })
}

func (l *lowerer) decorator(n *cst.Node) *ir.Node {
	lowered := l.expr(n)
	if lowered.Op == ir.Call {
		lowered.Text = ir.Decorator
	}
	return lowered
}

func (l *lowerer) definition(n *cst.Node) *ir.Node {
	n, decorators := undecorated(n)
	if hasName(decorators, "overload") {
		return nil
	}
	value := l.definitionValue(n)
	if len(decorators) > 0 {
		value = l.node(ir.Builtin, ir.Decorate, n, append([]*ir.Node{value}, each(decorators, l.decorator)...)...)
	}
	assign := l.assign(ir.Make(ir.Name, n.Child("name").Text), value)
	if l.body == nil {
		assign.Op = ir.Define
	}
	return assign
}

func (l *lowerer) definitionValue(n *cst.Node) *ir.Node {
	if n.Kind == "class_definition" {
		return l.class(n)
	}
	return l.function(n)
}

// function lowers a def or a lambda. A generator returns the list of what it yields.
func (l *lowerer) function(n *cst.Node) *ir.Node {
	params, outer, own := l.parameters(n.Child("parameters")), l.body, &body{self: ir.Make(ir.Nil, "")}
	for i, param := range params {
		if own.declare(param.Kid(0)); i == 0 {
			own.self = param.Kid(0)
		}
	}
	given := len(own.locals)
	l.body = own
	fn, code := l.node(ir.Func, "", n, ir.Make(ir.List, "", params...), nil, ir.Make(ir.Sequence, ""), nil, l.docstring(n)), n.Child("body")
	var statements []*ir.Node
	if n.Kind == "lambda" {
		statements = []*ir.Node{ir.Make(ir.Return, "", l.expr(code))}
	} else {
		fn.Text, statements = n.Child("name").Text, each(code.Parts(), l.stmt)
	}
	var variables []*ir.Node
	for _, name := range own.locals[given:] {
		variables = append(variables, ir.Make(ir.Define, "", ir.Make(ir.Name, name)))
	}
	if own.yields {
		variables, statements = append(variables, ir.Make(ir.Define, "", yielded, ir.Make(ir.List, ""))), append(statements, l.returning(nil))
		for _, exit := range own.returns {
			exit.Kids[0] = ir.Make(ir.Builtin, ir.Let, exit.Kid(0), yielded)
		}
	}
	l.body, fn.Kids[2].Kids = outer, slices.DeleteFunc(append(variables, statements...), func(n *ir.Node) bool { return n == nil })
	return fn
}

func (l *lowerer) docstring(n *cst.Node) *ir.Node {
	if first := n.Child("body").First(); first != nil && first.Kind == "expression_statement" && strings.HasSuffix(first.First().Kind, "string") {
		return l.expr(first.First())
	}
	return nil
}

// parameterName returns the identifier of a parameter, and the mark of one that takes the remaining arguments.
func parameterName(param *cst.Node) (name *cst.Node, rest string) {
	for name = param; name != nil && name.Kind != "identifier"; name = name.First() {
		switch name.Kind {
		case "list_splat_pattern":
			rest = "..."
		case "dictionary_splat_pattern":
			rest = ir.OtherKeywords
		}
	}
	return name, rest
}

func (l *lowerer) parameters(list *cst.Node) []*ir.Node {
	var params []*ir.Node
	kind := ""
	for _, param := range list.Parts() {
		name, rest := parameterName(param)
		switch {
		case name != nil && rest == "":
			params = append(params, l.node(ir.Param, kind, param, l.expr(name), l.className(param.Child("type")), l.expr(param.Child("value")), l.expr(param.Child("type"))))
		case name != nil:
			params = append(params, l.node(ir.Param, rest, param, l.expr(name)))
		}
		if rest != "" || param.Kind == "keyword_separator" {
			kind = ir.KeywordOnly
		}
	}
	return params
}

// className lowers as much of an annotation as may name a class.
func (l *lowerer) className(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch parts := n.Parts(); n.Kind {
	case "type", "parenthesized_expression":
		return l.className(n.First())
	case "identifier", "attribute":
		return l.expr(n)
	case "string":
		return dotted(strings.TrimSuffix(strings.Trim(n.Text, `"'`), " | None"))
	case "union_type", "binary_operator":
		if parts[1].Text == "None" {
			return l.className(parts[0])
		}
	case "generic_type", "subscript":
		if name := lastName(n); name == "Optional" || name == "Annotated" {
			return l.className(typeArguments(n)[0])
		}
		return l.className(parts[0])
	}
	return ir.Make(ir.OtherType, "")
}

// typeArguments lists what stands in the brackets of a generic type.
func typeArguments(n *cst.Node) []*cst.Node {
	if n.Kind == "generic_type" {
		return n.Of("type_parameter").Parts()
	}
	return n.Children("subscript")
}

func dotted(path string) *ir.Node {
	if dot := strings.LastIndex(path, "."); dot >= 0 {
		return ir.Make(ir.Member, path[dot+1:], dotted(path[:dot]))
	}
	return ir.Make(ir.Name, path)
}
