package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var numericTests = map[string]string{"-eq": "==", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}

func not(condition *ir.Node) *ir.Node { return ir.Make(ir.Unary, "!", condition) }

// condition lowers a statement for whether it succeeds.
func (l *lowerer) condition(s *syntax.Stmt) *ir.Node {
	var lowered *ir.Node
	switch c := s.Cmd.(type) {
	case *syntax.TestClause:
		lowered = l.test(c.X)
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
			lowered = ir.Make(ir.Binary, c.Op.String(), l.condition(c.X), l.condition(c.Y))
		}
	case *syntax.CallExpr:
		lowered = l.testCommand(c.Args)
	}
	if lowered == nil {
		return ir.Make(ir.Opaque, "", l.stmt(s))
	}
	if s.Negated {
		return not(lowered)
	}
	return lowered
}

// testCommand lowers `[ ... ]` and `test ...`, or returns nil.
func (l *lowerer) testCommand(args []*syntax.Word) *ir.Node {
	switch {
	case len(args) > 2 && args[0].Lit() == "[":
		args = args[1 : len(args)-1]
	case len(args) > 1 && args[0].Lit() == "test":
		args = args[1:]
	default:
		return nil
	}
	switch len(args) {
	case 1:
		return unaryTest("-n", l.text(args[0]))
	case 2:
		return unaryTest(args[0].Lit(), l.text(args[1]))
	case 3:
		return binaryTest(args[1].Lit(), l.text(args[0]), l.text(args[2]))
	}
	return nil
}

func (l *lowerer) test(e syntax.TestExpr) *ir.Node {
	switch e := e.(type) {
	case *syntax.Word:
		return l.text(e)
	case *syntax.ParenTest:
		return l.test(e.X)
	case *syntax.UnaryTest:
		return unaryTest(e.Op.String(), l.test(e.X))
	case *syntax.BinaryTest:
		return binaryTest(e.Op.String(), l.test(e.X), l.test(e.Y))
	}
	return ir.Make(ir.Opaque, "")
}

func unaryTest(operator string, operand *ir.Node) *ir.Node {
	switch operator {
	case "-n":
		return operand
	case "-z", "!":
		return not(operand)
	}
	return ir.Make(ir.Opaque, "", operand)
}

func binaryTest(operator string, left, right *ir.Node) *ir.Node {
	switch operator {
	case "&&", "||":
		return ir.Make(ir.Binary, operator, left, right)
	case "=", "==":
		return ir.Make(ir.Builtin, ir.Matches, left, right)
	case "!=":
		return not(binaryTest("=", left, right))
	case "-ne":
		return not(binaryTest("-eq", left, right))
	}
	if comparison, ok := numericTests[operator]; ok {
		return ir.Make(ir.Builtin, ir.Compare, ir.Make(ir.Str, comparison), left, right)
	}
	return ir.Make(ir.Opaque, "", left, right)
}
