package typescript

import (
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (l *lowerer) exprs(list []*cst.Node) []*ir.Node {
	nodes := make([]*ir.Node, len(list))
	for i, n := range list {
		nodes[i] = l.expr(n)
	}
	return nodes
}

func (l *lowerer) expr(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	if l.isExports(n) {
		return exports
	}
	switch n.Kind {
	case "identifier", "this":
		l.usesArguments = l.usesArguments || n.Text == "arguments"
		return l.node(ir.Name, n.Text, n)
	case "string", "template_string":
		return l.text(n, false)
	case "number":
		return ir.Make(ir.Num, strings.ReplaceAll(n.Text, "_", ""))
	case "true", "false":
		return ir.Make(ir.Bool, n.Kind)
	case "null", "undefined":
		return ir.Make(ir.Nil, "")
	case "regex":
		return l.node(ir.New, "", n, ir.Make(ir.Name, "RegExp"), ir.Make(ir.Str, n.Child("pattern").Text))
	case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
		return l.expr(n.First())
	case "type_assertion":
		return l.expr(n.Kids[len(n.Kids)-1])
	case "spread_element":
		return ir.Make(ir.Spread, "", l.expr(n.First()))
	case "array":
		return l.node(ir.List, "", n, l.exprs(n.Parts())...)
	case "object":
		return l.object(n)
	case "arrow_function", "function_expression", "generator_function":
		return l.function(n)
	case "class":
		return l.class(n)
	case "member_expression":
		property := n.Child("property")
		if n.Child("object").Kind == "super" {
			return l.node(ir.Super, property.Text, property)
		}
		return l.annotated(l.node(ir.Member, property.Text, property, l.expr(n.Child("object"))), asserted(n.Child("object")))
	case "subscript_expression":
		return l.node(ir.Index, "", n, l.expr(n.Child("object")), l.expr(n.Child("index")))
	case "call_expression":
		return l.call(n)
	case "new_expression":
		return l.node(ir.New, "", n, append([]*ir.Node{l.expr(n.Child("constructor"))}, l.exprs(n.Child("arguments").Parts())...)...)
	}
	return l.operation(n)
}

func (l *lowerer) operation(n *cst.Node) *ir.Node {
	switch n.Kind {
	case "ternary_expression":
		return ir.Make(ir.Cond, "", l.expr(n.Child("condition")), l.expr(n.Child("consequence")), l.expr(n.Child("alternative")))
	case "binary_expression":
		operator := n.Child("operator").Text
		if operator == "===" || operator == "!==" {
			operator = operator[:2]
		}
		return l.node(ir.Binary, operator, n, l.expr(n.Child("left")), l.expr(n.Child("right")))
	case "unary_expression":
		return l.node(ir.Unary, n.Child("operator").Text, n, l.expr(n.Child("argument")))
	case "assignment_expression":
		return l.annotated(ir.Make(ir.Assign, "", l.pattern(n.Child("left")), l.expr(n.Child("right"))), asserted(n.Child("right")))
	case "augmented_assignment_expression":
		return ir.Update(l.expr(n.Child("left")), strings.TrimSuffix(n.Child("operator").Text, "="), l.expr(n.Child("right")))
	case "update_expression":
		return ir.Update(l.expr(n.Child("argument")), n.Child("operator").Text[:1], ir.Make(ir.Num, "1"))
	}
	return l.node(ir.Opaque, "", n, l.exprs(n.Parts())...)
}

func (l *lowerer) call(n *cst.Node) *ir.Node {
	callee, arguments := n.Child("function"), n.Child("arguments")
	if first := arguments.First(); (callee.Text == "require" || callee.Kind == "import") && first != nil && first.Kind == "string" {
		return l.node(ir.Load, unquoted(first), n)
	}
	call := l.node(ir.Call, "", n, l.expr(callee))
	if callee.Kind == "super" {
		call.Kids[0] = l.node(ir.Super, "constructor", n)
	}
	if arguments.Kind == "template_string" {
		call.Text, call.Kids = ir.Tagged, append(call.Kids, l.text(arguments, true))
	} else {
		call.Kids = append(call.Kids, l.exprs(arguments.Parts())...)
	}
	return call
}

func (l *lowerer) object(n *cst.Node) *ir.Node {
	record := l.node(ir.Record, "", n)
	for _, entry := range n.Parts() {
		var lowered *ir.Node
		switch entry.Kind {
		case "pair":
			lowered = ir.Make(ir.Pair, "", l.key(entry.Child("key")), l.expr(entry.Child("value")))
		case "method_definition":
			lowered = ir.Make(ir.Pair, "", l.key(entry.Child("name")), l.function(entry))
		case "spread_element":
			lowered = l.expr(entry)
		default:
			lowered = ir.Make(ir.Pair, "", l.key(entry), l.node(ir.Name, entry.Text, entry))
		}
		record.Kids = append(record.Kids, lowered)
	}
	return record
}

// text lowers a string or a template. A tag such as $ quotes what it is given.
func (l *lowerer) text(n *cst.Node, tagged bool) *ir.Node {
	joined := l.node(ir.Concat, "", n)
	for _, part := range n.Parts() {
		switch part.Kind {
		case "template_substitution":
			value := l.expr(part.First())
			if tagged {
				value = l.node(ir.Quoted, "", part, value)
			}
			joined.Kids = append(joined.Kids, value)
		case "escape_sequence":
			joined.Kids = append(joined.Kids, l.node(ir.Str, unescape(part.Text), part))
		default:
			joined.Kids = append(joined.Kids, ir.Lines(part.Text, l.at(part.Start)))
		}
	}
	if len(joined.Kids) == 1 && n.Kind == "string" {
		return joined.Kids[0]
	}
	return joined
}

func unescape(sequence string) string {
	if char, _, rest, err := strconv.UnquoteChar(sequence, 0); err == nil && rest == "" {
		return string(char)
	}
	return strings.TrimPrefix(sequence[1:], "\n")
}
