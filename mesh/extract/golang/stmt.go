package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// subject holds the operand of a switch. No Go name can clash with it.
var subject = ir.Make(ir.Name, "(switch)")

func (l *lowerer) statements(list []ast.Stmt) []*ir.Node {
	nodes := make([]*ir.Node, 0, len(list))
	for _, s := range list {
		if n := l.stmt(s); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (l *lowerer) block(list []ast.Stmt) *ir.Node {
	return ir.Make(ir.Block, "", l.statements(list)...)
}

// after runs the statement in a scope that starts with init.
func (l *lowerer) after(init ast.Stmt, nodes ...*ir.Node) *ir.Node {
	return ir.Make(ir.Block, "", append([]*ir.Node{l.stmt(init)}, nodes...)...)
}

func (l *lowerer) stmt(s ast.Stmt) *ir.Node {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return l.block(s.List)
	case *ast.LabeledStmt:
		return l.stmt(s.Stmt)
	case *ast.DeclStmt:
		return ir.Make(ir.Sequence, "", l.declarations(s.Decl)...)
	case *ast.ExprStmt:
		lowered := l.expr(s.X)
		if exits(lowered) {
			return ir.Make(ir.Abort, "", lowered)
		}
		return lowered
	case *ast.GoStmt:
		return l.expr(s.Call)
	case *ast.DeferStmt:
		return l.expr(s.Call)
	case *ast.SendStmt:
		return l.expr(s.Value)
	case *ast.IncDecStmt:
		return ir.Update(l.expr(s.X), s.Tok.String()[:1], ir.Make(ir.Num, "1"))
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.ReturnStmt:
		return l.returning(s)
	case *ast.BranchStmt:
		return jump(s)
	case *ast.IfStmt:
		return l.after(s.Init, ir.Make(ir.If, "", l.expr(s.Cond), l.block(s.Body.List), l.stmt(s.Else)))
	case *ast.ForStmt:
		return l.after(s.Init, ir.Make(ir.Loop, "", l.expr(s.Cond), l.block(s.Body.List), l.stmt(s.Post)))
	case *ast.RangeStmt:
		return ir.Make(ir.Range, "", l.expr(s.Key), l.expr(s.Value), l.expr(s.X), l.block(s.Body.List))
	case *ast.SwitchStmt:
		return l.valueSwitch(s)
	case *ast.TypeSwitchStmt:
		return l.typeSwitch(s)
	case *ast.SelectStmt:
		var cases []ir.Case
		for _, clause := range s.Body.List {
			comm := clause.(*ast.CommClause)
			cases = append(cases, ir.Case{Tests: []*ir.Node{ir.Make(ir.Opaque, "")}, Body: l.after(comm.Comm, l.block(comm.Body))})
		}
		return ir.Make(ir.Breakable, "", ir.Switch(cases))
	}
	return nil
}

func exits(call *ir.Node) bool {
	callee := call.Kid(0)
	if call.Op != ir.Call || callee == nil {
		return false
	}
	if callee.Op == ir.Name {
		return callee.Text == "panic"
	}
	return callee.Op == ir.Member && ((callee.Kid(0).Text == "os" && callee.Text == "Exit") ||
		(callee.Kid(0).Text == "log" && strings.HasPrefix(callee.Text, "Fatal")))
}

func jump(s *ast.BranchStmt) *ir.Node {
	switch s.Tok {
	case token.BREAK:
		return ir.Make(ir.Break, "")
	case token.CONTINUE:
		return ir.Make(ir.Continue, "")
	}
	return nil
}

func (l *lowerer) returning(s *ast.ReturnStmt) *ir.Node {
	switch {
	case len(s.Results) > 0:
		return ir.Make(ir.Return, "", l.tuple(s.Results))
	case len(l.results) == 1:
		return ir.Make(ir.Return, "", l.results[0])
	case len(l.results) > 1:
		return ir.Make(ir.Return, "", ir.Make(ir.List, "", l.results...))
	}
	return ir.Make(ir.Return, "")
}

func (l *lowerer) assignment(s *ast.AssignStmt) *ir.Node {
	op := ir.Assign
	if s.Tok == token.DEFINE {
		op = ir.Define
	} else if s.Tok != token.ASSIGN {
		return ir.Update(l.expr(s.Lhs[0]), strings.TrimSuffix(s.Tok.String(), "="), l.expr(s.Rhs[0]))
	}
	if len(s.Lhs) > 1 && len(s.Rhs) == 1 {
		return l.annotated(ir.Make(op, "", l.tuple(s.Lhs), l.commaOK(s.Rhs[0])), s.Rhs[0])
	}
	return l.annotated(ir.Make(op, "", l.tuple(s.Lhs), l.tuple(s.Rhs)), s.Rhs[0])
}

func (l *lowerer) cases(body *ast.BlockStmt, test func(ast.Expr) *ir.Node) *ir.Node {
	cases := make([]ir.Case, len(body.List))
	for i := len(cases) - 1; i >= 0; i-- {
		clause := body.List[i].(*ast.CaseClause)
		cases[i].Body = l.block(clause.Body)
		for _, e := range clause.List {
			cases[i].Tests = append(cases[i].Tests, test(e))
		}
		if last := len(clause.Body) - 1; last >= 0 && i+1 < len(cases) {
			if branch, ok := clause.Body[last].(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
				cases[i].Body.Kids = append(cases[i].Body.Kids, cases[i+1].Body)
			}
		}
	}
	return ir.Make(ir.Breakable, "", ir.Switch(cases))
}

func (l *lowerer) valueSwitch(s *ast.SwitchStmt) *ir.Node {
	if s.Tag == nil {
		return l.after(s.Init, l.cases(s.Body, l.expr))
	}
	return l.after(s.Init, ir.Make(ir.Define, "", subject, l.expr(s.Tag)), l.cases(s.Body, func(e ast.Expr) *ir.Node {
		return ir.Make(ir.Binary, "==", subject, l.expr(e))
	}))
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) *ir.Node {
	operand, bound := subject, (*ir.Node)(nil)
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		operand, bound = l.expr(guard.Lhs[0]), l.expr(guard.Rhs[0])
	case *ast.ExprStmt:
		bound = l.expr(guard.X)
	}
	return l.after(s.Init, ir.Make(ir.Define, "", operand, bound), l.cases(s.Body, func(e ast.Expr) *ir.Node {
		return ir.Make(ir.Is, "", operand, l.typ(e))
	}))
}
