package golang

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (l *lowerer) name(id *ast.Ident) *ir.Node { return l.node(ir.Name, id.Name, id.Pos()) }

func (l *lowerer) exprs(list []ast.Expr) []*ir.Node {
	nodes := make([]*ir.Node, len(list))
	for i, e := range list {
		nodes[i] = l.expr(e)
	}
	return nodes
}

// tuple lowers the operands on one side of an assignment, or of a return.
func (l *lowerer) tuple(list []ast.Expr) *ir.Node {
	if len(list) == 1 {
		return l.expr(list[0])
	}
	return ir.Make(ir.List, "", l.exprs(list)...)
}

// commaOK lowers an expression that is asked for several results.
func (l *lowerer) commaOK(e ast.Expr) *ir.Node {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		entry := l.expr(e)
		return ir.Make(ir.List, "", entry, ir.Make(ir.Has, "", entry.Kids...))
	case *ast.TypeAssertExpr:
		return ir.Make(ir.List, "", l.expr(e.X), ir.Make(ir.Is, "", l.expr(e.X), l.typ(e.Type)))
	}
	return l.expr(e)
}

func (l *lowerer) expr(e ast.Expr) *ir.Node {
	if e == nil {
		return nil
	}
	if l.depth++; l.depth > ir.MaxNesting {
		l.depth--
		cut := l.node(ir.Opaque, "", e.Pos())
		for n := range ast.Preorder(e) {
			// Generated files join thousands of literals, which hides no use.
			if _, isCall := n.(*ast.CallExpr); isCall {
				l.problem = ir.TooDeep(cut.Place)
			}
		}
		return cut
	}
	defer func() { l.depth-- }()
	switch e := e.(type) {
	case *ast.Ident:
		switch e.Name {
		case "nil":
			return ir.Make(ir.Nil, "")
		case "iota":
			return ir.Make(ir.Num, strconv.Itoa(l.iota))
		case "true", "false":
			return ir.Make(ir.Bool, e.Name)
		}
		return l.name(e)
	case *ast.BasicLit:
		return l.literal(e)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		return l.annotated(l.node(ir.Member, e.Sel.Name, e.Sel.Pos(), l.expr(e.X)), e.X)
	case *ast.IndexExpr:
		return l.node(ir.Index, "", e.Lbrack, l.expr(e.X), l.expr(e.Index))
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		return l.node(ir.Slice, "", e.Lbrack, l.expr(e.X), l.expr(e.Low), l.expr(e.High))
	case *ast.TypeAssertExpr:
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.node(ir.Unary, "*", e.Pos(), l.expr(e.X))
	case *ast.UnaryExpr:
		return l.node(ir.Unary, e.Op.String(), e.Pos(), l.expr(e.X))
	case *ast.BinaryExpr:
		return l.node(ir.Binary, e.Op.String(), e.OpPos, l.expr(e.X), l.expr(e.Y))
	case *ast.KeyValueExpr:
		return ir.Make(ir.Pair, "", l.expr(e.Key), l.expr(e.Value))
	case *ast.CompositeLit:
		return l.node(ir.Composite, "", e.Pos(), append([]*ir.Node{l.typ(e.Type)}, l.exprs(e.Elts)...)...)
	case *ast.FuncLit:
		return l.function("", e.Type, e.Body)
	case *ast.CallExpr:
		call := l.node(ir.Call, "", e.Pos(), append([]*ir.Node{l.expr(e.Fun)}, l.exprs(e.Args)...)...)
		if last := len(call.Kids) - 1; e.Ellipsis.IsValid() {
			call.Kids[last] = ir.Make(ir.Spread, "", call.Kids[last])
		}
		return call
	}
	return l.typ(e)
}

// annotated notes on a node the type that its operand is asserted to have, if any.
func (l *lowerer) annotated(n *ir.Node, operand ast.Expr) *ir.Node {
	if assertion, ok := ast.Unparen(operand).(*ast.TypeAssertExpr); ok {
		return n.Annotate(l.typeOf(assertion.Type))
	}
	return n
}

func (l *lowerer) literal(e *ast.BasicLit) *ir.Node {
	switch e.Kind {
	case token.STRING:
		text, _ := strconv.Unquote(e.Value)
		if e.Value[0] == '`' {
			return ir.Lines(text, l.at(e.Pos()+1))
		}
		return l.node(ir.Str, text, e.Pos()+1)
	case token.INT:
		if number, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
			return ir.Make(ir.Num, strconv.FormatInt(number, 10))
		}
	case token.FLOAT:
		return ir.Make(ir.Num, e.Value)
	}
	return l.node(ir.Opaque, "", e.Pos())
}
