package typescript

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// subject holds the operand of a switch. No script's name can clash with it.
var subject = ir.Make(ir.Name, "(switch)")

// statements lowers a list, with its function declarations first, as they are hoisted.
func (l *lowerer) statements(list []*cst.Node) []*ir.Node {
	var hoisted, rest []*ir.Node
	for _, n := range list {
		declaration := n
		if exported := n.Child("declaration"); exported != nil {
			declaration = exported
		}
		if lowered := l.stmt(n); isFunctionDeclaration(declaration) {
			hoisted = append(hoisted, lowered)
		} else if lowered != nil {
			rest = append(rest, lowered)
		}
	}
	return append(hoisted, rest...)
}

func isFunctionDeclaration(n *cst.Node) bool {
	return n.Kind == "function_declaration" || n.Kind == "generator_function_declaration"
}

func (l *lowerer) stmt(n *cst.Node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "statement_block":
		return ir.Make(ir.Block, "", l.statements(n.Parts())...)
	case "expression_statement":
		if call := n.First(); call.Kind == "call_expression" && call.Child("function").Text == "process.exit" {
			return ir.Make(ir.Abort, "", l.expr(call))
		}
		return l.stmt(n.First())
	case "else_clause":
		return l.stmt(n.First())
	case "labeled_statement", "finally_clause":
		return l.stmt(n.Child("body"))
	case "internal_module", "module":
		return l.namespace(n)
	case "if_statement":
		return ir.Make(ir.If, "", l.expr(n.Child("condition")), l.stmt(n.Child("consequence")), l.stmt(n.Child("alternative")))
	case "for_statement":
		loop := ir.Make(ir.Loop, "", l.stmt(n.Child("condition")), l.stmt(n.Child("body")), l.expr(n.Child("increment")))
		return ir.Make(ir.Block, "", l.stmt(n.Child("initializer")), loop)
	case "while_statement", "do_statement":
		return ir.Make(ir.Loop, "", l.expr(n.Child("condition")), l.stmt(n.Child("body")))
	case "for_in_statement":
		loop := ir.Make(ir.Range, "", nil, l.pattern(n.Child("left")), l.expr(n.Child("right")), l.stmt(n.Child("body")))
		if n.Of("in") != nil {
			loop.Kids[0], loop.Kids[1] = loop.Kids[1], nil
		}
		return loop
	case "switch_statement":
		return l.switching(n)
	case "try_statement":
		return ir.Make(ir.Try, "", l.stmt(n.Child("body")), l.stmt(n.Child("handler")), l.stmt(n.Child("finalizer")))
	case "catch_clause":
		caught := ir.Make(ir.Define, "", l.pattern(n.Child("parameter")), l.node(ir.Opaque, "", n))
		return ir.Make(ir.Block, "", caught, l.stmt(n.Child("body")))
	case "return_statement":
		return ir.Make(ir.Return, "", l.expr(n.First()))
	case "throw_statement":
		return ir.Make(ir.Abort, "", l.expr(n.First()))
	case "break_statement":
		return ir.Make(ir.Break, "")
	case "continue_statement":
		return ir.Make(ir.Continue, "")
	}
	return l.declaration(n)
}

func (l *lowerer) declaration(n *cst.Node) *ir.Node {
	define := func(value *ir.Node) *ir.Node { return ir.Make(ir.Define, "", ir.Make(ir.Name, nameOf(n)), value) }
	switch n.Kind {
	case "lexical_declaration", "variable_declaration":
		all := ir.Make(ir.Sequence, "")
		for _, declarator := range n.Parts() {
			value := declarator.Child("value")
			all.Kids = append(all.Kids, l.annotated(ir.Make(ir.Define, "", l.pattern(declarator.Child("name")), l.expr(value)), cmp.Or(declarator.Child("type"), asserted(value))))
		}
		return all
	case "function_declaration", "generator_function_declaration":
		return define(l.function(n))
	case "class_declaration", "abstract_class_declaration":
		return define(l.class(n))
	case "enum_declaration":
		return define(l.enum(n))
	case "export_statement":
		return l.exporting(n)
	case "import_statement":
		l.importing(n)
	case "interface_declaration":
		l.declareType(n, n.Child("body"))
	case "type_alias_declaration":
		l.declareType(n, n.Child("value"))
	case "ambient_declaration", "function_signature", "empty_statement", "hash_bang_line":
	default:
		return l.expr(n)
	}
	return nil
}

func (l *lowerer) switching(n *cst.Node) *ir.Node {
	var cases []ir.Case
	var tests []*ir.Node
	var open *ir.Node // the last body, if control may run off its end
	isDefault := false
	for _, clause := range n.Child("body").Parts() {
		body := clause.Parts()
		if value := clause.Child("value"); value != nil {
			tests, body = append(tests, ir.Make(ir.Binary, "==", subject, l.expr(value))), body[1:]
		} else {
			isDefault = true
		}
		if len(body) == 0 {
			continue // shares the next clause's body
		}
		if isDefault {
			tests = nil
		}
		lowered := ir.Make(ir.Sequence, "", l.statements(body)...)
		if open != nil {
			open.Kids = append(open.Kids, lowered)
		}
		if open = lowered; leaves(lowered) {
			open = nil
		}
		cases = append(cases, ir.Case{Tests: tests, Body: lowered})
		tests, isDefault = nil, false
	}
	return ir.Make(ir.Block, "", ir.Make(ir.Define, "", subject, l.expr(n.Child("value"))), ir.Make(ir.Breakable, "", ir.Switch(cases)))
}

// leaves reports whether a statement ends by jumping elsewhere.
func leaves(n *ir.Node) bool {
	if n != nil && (n.Op == ir.Block || n.Op == ir.Sequence) && len(n.Kids) > 0 {
		return leaves(n.Kids[len(n.Kids)-1])
	}
	return n != nil && slices.Contains([]ir.Op{ir.Break, ir.Continue, ir.Return, ir.Abort}, n.Op)
}
