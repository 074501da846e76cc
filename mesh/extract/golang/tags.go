package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Tagged is a field of a named struct that has a tag.
type Tagged struct {
	Holder string
	Type   *ir.Type
	Tag    reflect.StructTag
	Place  fact.Place
}

// Tags lists the tagged fields of a file, of which its summary keeps the JSON names alone.
func Tags(file string, text []byte) (all []Tagged) {
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil || isIgnored(text) {
		return nil
	}
	l, holder := &lowerer{file: fset.File(parsed.Pos())}, ""
	for n := range ast.Preorder(parsed) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			holder = n.Name.Name
		case *ast.FuncDecl, *ast.ValueSpec:
			holder = ""
		case *ast.Field:
			if n.Tag != nil {
				all = append(all, Tagged{holder, l.typeOf(n.Type), tagOf(n), l.at(n.Tag.Pos()).In(file)})
			}
		}
	}
	return all
}
