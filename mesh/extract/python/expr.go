package python

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var operators = map[string]string{"and": "&&", "or": "||", "is": "==", "is not": "!=", "<>": "!="}

// expr lowers an expression, or the target of an assignment.
func (l *lowerer) expr(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "identifier":
		return l.node(ir.Name, n.Text, n)
	case "string", "concatenated_string":
		return l.text(n)
	case "integer", "float":
		return l.node(ir.Num, strings.ReplaceAll(n.Text, "_", ""), n)
	case "true", "false":
		return l.node(ir.Bool, n.Kind, n)
	case "none":
		return ir.Make(ir.Nil, "")
	case "parenthesized_expression", "await", "as_pattern_target", "type":
		if n.First() == nil {
			return l.node(ir.Name, n.Text, n)
		}
		return l.expr(n.First())
	case "list_splat", "list_splat_pattern", "dictionary_splat", "parenthesized_list_splat":
		return ir.Make(ir.Spread, "", l.expr(n.First()))
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return l.node(ir.List, "", n, each(n.Parts(), l.expr)...)
	case "dictionary":
		return l.node(ir.Record, "", n, each(n.Parts(), l.expr)...)
	case "pair":
		return ir.Make(ir.Pair, "", l.expr(n.Child("key")), l.expr(n.Child("value")))
	case "keyword_argument":
		return ir.Make(ir.Pair, "", l.node(ir.Str, n.Child("name").Text, n), l.expr(n.Child("value")))
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return l.comprehension(n)
	case "lambda":
		return l.function(n)
	case "attribute":
		return l.attribute(n)
	case "dotted_name":
		return dotted(n.Text)
	case "ellipsis":
		return l.node(ir.Name, "Ellipsis", n)
	case "generic_type":
		return l.node(ir.Index, "", n, l.expr(n.First()), ir.Make(ir.List, "", each(typeArguments(n), l.expr)...))
	case "union_type":
		return l.binary(n, "|", n.First(), n.Parts()[len(n.Parts())-1])
	case "subscript":
		return l.subscript(n)
	case "call":
		return l.call(n)
	case "yield":
		return l.yielding(n)
	}
	return l.operation(n)
}

func (l *lowerer) operation(n *cst.Node) *ir.Node {
	switch parts := n.Parts(); n.Kind {
	case "conditional_expression":
		return ir.Make(ir.Cond, "", l.condition(parts[1]), l.expr(parts[0]), l.expr(parts[2]))
	case "boolean_operator", "binary_operator":
		return l.binary(n, n.Child("operator").Text, parts[0], parts[1])
	case "comparison_operator":
		var all *ir.Node
		for i := 1; i+1 < len(n.Kids); i += 2 {
			test := l.binary(n, n.Kids[i].Kind, n.Kids[i-1], n.Kids[i+1])
			if all != nil {
				test = ir.Make(ir.Binary, "&&", all, test)
			}
			all = test
		}
		return all
	case "not_operator":
		return l.node(ir.Unary, "!", n, l.condition(n.Child("argument")))
	case "unary_operator":
		return l.node(ir.Unary, n.Child("operator").Text, n, l.expr(n.Child("argument")))
	case "named_expression":
		return l.assign(l.expr(n.Child("name")), l.expr(n.Child("value")))
	case "assignment":
		return l.assign(l.expr(n.Child("left")), l.expr(n.Child("right")))
	case "augmented_assignment":
		// A list that is added to stays the same list.
		operator := n.Child("operator").Text
		if operator != "+=" {
			operator = strings.TrimSuffix(operator, "=")
		}
		return l.assign(l.expr(n.Child("left")), l.binary(n, operator, n.Child("left"), n.Child("right")))
	}
	return l.node(ir.Opaque, "", n, each(n.Parts(), l.expr)...)
}

func (l *lowerer) binary(n *cst.Node, operator string, left, right *cst.Node) *ir.Node {
	switch operator {
	case "in":
		return l.node(ir.Builtin, ir.Within, n, l.expr(left), l.expr(right))
	case "not in":
		return l.node(ir.Unary, "!", n, l.binary(n, "in", left, right))
	}
	if respelled := operators[operator]; respelled != "" {
		operator = respelled
	}
	return l.node(ir.Binary, operator, n, l.expr(left), l.expr(right))
}

func (l *lowerer) condition(n *cst.Node) *ir.Node {
	if n.Kind == "comparison_operator" || n.Kind == "not_operator" {
		return l.expr(n)
	}
	return ir.Make(ir.Builtin, ir.Truth, l.expr(n))
}

func (l *lowerer) attribute(n *cst.Node) *ir.Node {
	name, object := n.Child("attribute"), n.Child("object")
	if object.Kind == "call" && object.Child("function").Text == "super" && l.body != nil {
		return l.node(ir.Super, name.Text, name, l.body.self)
	}
	return starred(l.expr(object), func(object *ir.Node) *ir.Node { return l.node(ir.Member, name.Text, name, object) })
}

// starred mends the grammar's reading of *a.b and *a() as (*a).b and (*a)().
func starred(operand *ir.Node, build func(operand *ir.Node) *ir.Node) *ir.Node {
	if operand.Op == ir.Spread {
		return ir.Make(ir.Spread, "", build(operand.Kid(0)))
	}
	return build(operand)
}

func (l *lowerer) subscript(n *cst.Node) *ir.Node {
	return starred(l.expr(n.Child("value")), func(value *ir.Node) *ir.Node {
		key := n.Child("subscript")
		if keys := n.Children("subscript"); len(keys) > 1 {
			return l.node(ir.Index, "", n, value, ir.Make(ir.List, "", each(keys, l.expr)...))
		}
		if key.Kind != "slice" {
			return l.node(ir.Index, "", n, value, l.expr(key))
		}
		slice, bound := l.node(ir.Slice, "", n, value, nil, nil), 1
		for _, part := range key.Kids {
			switch {
			case !part.Named:
				bound++
			case bound > 2:
				return l.node(ir.Opaque, "", n, value)
			default:
				slice.Kids[bound] = l.expr(part)
			}
		}
		return slice
	})
}

func (l *lowerer) call(n *cst.Node) *ir.Node {
	return starred(l.expr(n.Child("function")), func(callee *ir.Node) *ir.Node {
		call, list := l.node(ir.Call, "", n, callee), n.Child("arguments")
		if list.Kind == "generator_expression" {
			call.Kids = append(call.Kids, l.expr(list))
			return call
		}
		keywords := l.node(ir.Builtin, ir.Keywords, list)
		for _, arg := range list.Parts() {
			if arg.Kind == "keyword_argument" || arg.Kind == "dictionary_splat" {
				keywords.Kids = append(keywords.Kids, l.expr(arg))
			} else {
				call.Kids = append(call.Kids, l.expr(arg))
			}
		}
		if len(keywords.Kids) > 0 {
			call.Kids = append(call.Kids, keywords)
		}
		return call
	})
}

func (l *lowerer) yielding(n *cst.Node) *ir.Node {
	if l.body == nil {
		return l.node(ir.Opaque, "", n, l.expr(n.First()))
	}
	l.body.yields = true
	if n.Of("from") != nil {
		return ir.Make(ir.Binary, "+=", yielded, l.expr(n.First()))
	}
	return ir.Make(ir.Builtin, ir.Collect, yielded, l.expr(n.First()))
}

// comprehension lowers to the loops that it stands for.
func (l *lowerer) comprehension(n *cst.Node) *ir.Node {
	element := l.expr(n.Child("body"))
	empty, step := l.node(ir.List, "", n), ir.Make(ir.Builtin, ir.Collect, yielded, element)
	if element.Op == ir.Pair {
		empty.Op, step = ir.Record, ir.Make(ir.Assign, ir.Local, ir.Make(ir.Index, "", yielded, element.Kid(0)), element.Kid(1))
	}
	for _, clause := range slices.Backward(n.Parts()[1:]) {
		if clause.Kind == "if_clause" {
			step = ir.Make(ir.If, "", l.condition(clause.First()), step)
		} else {
			step = l.looping(clause, func() *ir.Node { return step })
		}
	}
	return l.node(ir.Builtin, ir.Let, n, ir.Make(ir.Sequence, "", ir.Make(ir.Define, "", yielded, empty), step), yielded)
}
