package python

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// subject holds the operand of a match. No name in Python can clash with it.
var subject = ir.Make(ir.Name, "(match)")

var exits = []string{"sys.exit", "exit", "quit", "os._exit"}

func (l *lowerer) stmt(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "block":
		return ir.Make(ir.Sequence, "", each(n.Parts(), l.stmt)...)
	case "expression_statement":
		return l.effect(n.First())
	case "else_clause", "finally_clause":
		return l.stmt(n.Of("block"))
	case "if_statement":
		return l.branches(append([]*cst.Node{n}, n.Children("alternative")...))
	case "for_statement":
		loop := l.looping(n, func() *ir.Node { return l.stmt(n.Child("body")) })
		return ir.Make(ir.Sequence, "", loop, l.perhaps(n.Child("alternative")))
	case "while_statement":
		return ir.Make(ir.Sequence, "", ir.Make(ir.Loop, "", l.condition(n.Child("condition")), l.stmt(n.Child("body"))), l.perhaps(n.Child("alternative")))
	case "try_statement":
		return l.trying(n)
	case "with_statement":
		return ir.Make(ir.Sequence, "", append(each(n.Of("with_clause").Parts(), l.entering), l.stmt(n.Child("body")))...)
	case "match_statement":
		return l.matching(n)
	case "return_statement":
		return l.returning(l.expr(n.First()))
	case "raise_statement":
		return ir.Make(ir.Abort, "", l.expr(n.First()))
	case "assert_statement":
		return l.expr(n.First())
	case "break_statement":
		return ir.Make(ir.Break, "")
	case "continue_statement":
		return ir.Make(ir.Continue, "")
	}
	return l.declaration(n)
}

func (l *lowerer) declaration(n *cst.Node) *ir.Node {
	switch n.Kind {
	case "import_statement", "import_from_statement":
		return l.importing(n)
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "global_statement", "nonlocal_statement":
		if l.body != nil {
			l.body.outer = append(l.body.outer, each(n.Parts(), func(name *cst.Node) string { return name.Text })...)
		}
	case "delete_statement":
		// What is left of a list is not known, nor whether a dict has the key.
		if target := n.First(); target.Kind == "subscript" {
			return l.node(ir.Call, "", n, l.node(ir.Member, "pop", n, l.expr(target.Child("value"))), l.expr(target.Child("subscript")))
		}
	}
	return nil
}

func (l *lowerer) effect(n *cst.Node) *ir.Node {
	switch {
	case n.Kind == "string" || n.Kind == "ellipsis":
		return nil
	case n.Kind == "call" && slices.Contains(exits, n.Child("function").Text):
		return ir.Make(ir.Abort, "", l.expr(n))
	case n.Kind != "assignment":
		return l.expr(n)
	}
	return l.assignment(n)
}

func (l *lowerer) assignment(n *cst.Node) *ir.Node {
	if n.Child("right") == nil {
		return nil
	}
	value := l.expr(n.Child("right"))
	assign := l.assign(l.expr(n.Child("left")), value)
	// A variable of a module hides what it imports under that name.
	if l.body == nil && l.nested == 0 {
		assign.Op = ir.Define
	}
	return assign
}

// assign lowers a binding, and notes the variables that it gives the function.
func (l *lowerer) assign(target, value *ir.Node) *ir.Node {
	if l.body != nil && l.body.declare(target) {
		return ir.Make(ir.Assign, ir.Local, target, value)
	}
	return ir.Make(ir.Assign, "", target, value)
}

func (l *lowerer) branches(clauses []*cst.Node) *ir.Node {
	switch {
	case len(clauses) == 0:
		return nil
	case clauses[0].Kind == "else_clause":
		return l.stmt(clauses[0])
	}
	return ir.Make(ir.If, "", l.condition(clauses[0].Child("condition")), l.stmt(clauses[0].Child("consequence")), l.branches(clauses[1:]))
}

// perhaps lowers the else of a loop, which runs unless the loop is left.
func (l *lowerer) perhaps(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return ir.Make(ir.If, "", l.node(ir.Opaque, "", n), l.stmt(n))
}

func (l *lowerer) looping(n *cst.Node, body func() *ir.Node) *ir.Node {
	l.nested++
	defer func() { l.nested-- }()
	return ir.Make(ir.Range, "", nil, l.expr(n.Child("left")), ir.Make(ir.Builtin, ir.Iterate, l.expr(n.Child("right"))), body())
}

func (l *lowerer) trying(n *cst.Node) *ir.Node {
	body := ir.Make(ir.Sequence, "", l.stmt(n.Child("body")), l.stmt(n.Of("else_clause")))
	// The stand-in for an optional import must not hide the library.
	if !slices.ContainsFunc(n.Child("body").Parts(), func(part *cst.Node) bool { return !strings.HasPrefix(part.Kind, "import_") }) {
		return body
	}
	var handlers *ir.Node
	for _, clause := range slices.Backward(n.Parts()) {
		if clause.Kind != "except_clause" {
			continue
		}
		handler := ir.Make(ir.Sequence, "", nil, l.stmt(clause.Of("block")))
		if caught := clause.Child("value").Child("alias"); caught != nil {
			handler.Kids[0] = l.assign(l.expr(caught), l.node(ir.Opaque, "", caught))
		}
		if handlers != nil {
			handler = ir.Make(ir.If, "", l.node(ir.Opaque, "", clause), handler, handlers)
		}
		handlers = handler
	}
	return ir.Make(ir.Try, "", body, handlers, l.stmt(n.Of("finally_clause")))
}

func (l *lowerer) entering(item *cst.Node) *ir.Node {
	value := item.Child("value")
	for value.Kind == "parenthesized_expression" {
		value = value.First()
	}
	if value.Kind != "as_pattern" {
		return l.expr(value)
	}
	return l.assign(l.expr(value.Child("alias")), ir.Make(ir.Builtin, ir.Enter, l.expr(value.First())))
}

func (l *lowerer) matching(n *cst.Node) *ir.Node {
	var cases []ir.Case
	for _, clause := range n.Child("body").Parts() {
		tests := l.caseTests(clause.First())
		if guard := clause.Child("guard"); guard != nil {
			tests = []*ir.Node{l.node(ir.Opaque, "", guard)}
		}
		cases = append(cases, ir.Case{Tests: tests, Body: l.stmt(clause.Child("consequence"))})
	}
	return ir.Make(ir.Sequence, "", l.assign(subject, l.expr(n.Child("subject"))), ir.Switch(cases))
}

// caseTests compares with literals and constants. Whether any other pattern matches is not known.
func (l *lowerer) caseTests(pattern *cst.Node) []*ir.Node {
	switch {
	case pattern.Text == "_":
		return nil
	case pattern.Kind == "case_pattern" || pattern.Kind == "union_pattern":
		return slices.Concat(each(pattern.Parts(), l.caseTests)...)
	case pattern.Kind == "string" || (pattern.Kind == "dotted_name" && len(pattern.Kids) > 1):
		return []*ir.Node{ir.Make(ir.Binary, "==", subject, l.expr(pattern))}
	}
	return []*ir.Node{l.node(ir.Opaque, "", pattern)}
}

func each[T any](nodes []*cst.Node, lower func(*cst.Node) T) []T {
	lowered := make([]T, len(nodes))
	for i, n := range nodes {
		lowered[i] = lower(n)
	}
	return lowered
}
