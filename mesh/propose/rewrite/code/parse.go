package code

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
)

func (n *Node) readScript() {
	tree, err := n.syntaxTree()
	if err != nil {
		return
	}
	var read func(into *Node, from *cst.Node)
	read = func(into *Node, from *cst.Node) {
		for _, part := range from.Parts() {
			if part.Kind != "accessibility_modifier" {
				kid := into.add(n, part.Kind, part.Start, part.End)
				kid.IsStatement = slices.Contains([]string{"program", "statement_block", "switch_case", "switch_default", "class_body", "module", "block"}, from.Kind)
				read(kid, part)
			}
		}
	}
	read(n, tree.Root)
}

func (n *Node) syntaxTree() (*cst.Tree, error) {
	if n.Lang == ir.Python {
		return python.Parse([]byte(n.Source))
	}
	if tree, err := typescript.Parse([]byte(n.Source), false); err != nil || tree.ErrorAt < 0 {
		return tree, err
	}
	return typescript.Parse([]byte(n.Source), true)
}

func kindOf(node any) string { return reflect.TypeOf(node).Elem().Name() }

// readGo also takes an example that lacks its package clause, or its function too.
func (n *Node) readGo() {
	for _, around := range [][2]string{{"", ""}, {"package p;", ""}, {"package p;func _() {", "\n}"}} {
		file, err := parser.ParseFile(token.NewFileSet(), "", around[0]+n.Source+around[1], parser.SkipObjectResolution)
		if err == nil {
			reader := goReader{n, file.FileStart + token.Pos(len(around[0]))}
			for _, declaration := range file.Decls {
				reader.read(n, declaration).IsStatement = true
			}
			return
		}
	}
}

type goReader struct {
	root *Node
	base token.Pos
}

func (r goReader) add(into *Node, kind string, start, end token.Pos) *Node {
	return into.add(r.root, kind, int(start-r.base), int(end-r.base))
}

func (r goReader) read(into *Node, from ast.Node) *Node {
	if literal, ok := from.(*ast.CompositeLit); ok {
		return r.list(r.add(into, "array", from.Pos(), from.End()), literal.Elts)
	}
	n := r.add(into, kindOf(from), from.Pos(), from.End())
	n.IsStatement = into.Kind == "BlockStmt" || into.Kind == "CaseClause"
	switch from := from.(type) {
	case *ast.BasicLit:
		if from.Kind == token.STRING {
			n.Role = Text
		}
	case *ast.CallExpr:
		args, start := from.Args, from.Lparen
		if r.read(n, from.Fun).Source == "append" && len(args) > 0 { // its first argument is no new element
			r.read(n, args[0])
			args, start = args[1:], args[0].End()
		}
		r.list(r.add(n, "arguments", start, from.End()), args)
		return n
	}
	ast.Inspect(from, func(kid ast.Node) bool {
		if kid != nil && kid != from {
			r.read(n, kid)
		}
		return kid == from
	})
	return n
}

func (r goReader) list(into *Node, elements []ast.Expr) *Node {
	for _, element := range elements {
		r.read(into, element)
	}
	return into
}

func (n *Node) readShell() {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(n.Source)) {
		if err != nil {
			return
		}
		n.addShell(n, statement)
	}
}

func (n *Node) addShell(root *Node, from syntax.Node) {
	kid := n.add(root, kindOf(from), int(from.Pos().Offset()), int(from.End().Offset()))
	kid.IsStatement = kid.Kind == "Stmt" && n.Kind != "BinaryCmd"
	if kid.Kind == "Lit" && (n.Kind == "Assign" || n.Kind == "ParamExp") && len(n.Kids) == 1 {
		kid.Role = Name
	}
	var words *Node
	syntax.Walk(from, func(part syntax.Node) bool {
		_, isWord := part.(*syntax.Word)
		switch {
		case part == nil || part == from:
		case isWord && kid.Role == Call:
			if words == nil {
				words = kid.add(root, "arguments", int(part.Pos().Offset()), int(from.End().Offset()))
			}
			words.addShell(root, part)
		default:
			kid.addShell(root, part)
		}
		return part == from
	})
}
