// Package golang summarises Go source.
package golang

import (
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

type lowerer struct {
	problem *fact.Problem
	iota    int
	file    *token.File
	source  *ir.Source // set when the code was lifted out of a document
	results []*ir.Node // the named results of the enclosing function
	depth   int
}

// Summarize lowers a Go file. One that does not parse declares nothing.
func Summarize(text []byte) *ir.File {
	return summarize(text, nil)
}

// SummarizeSnippet lowers an example, which may be a file, declarations or statements.
func SummarizeSnippet(snippet *ir.Source) *ir.File {
	var summary *ir.File
	code := endOfImports(snippet.String())
	for _, around := range [][3]string{{"", "", ""}, {"package p;", "", ""}, {"package p;", "func _() {", "\n}"}} {
		source := &ir.Source{}
		source.Add(around[0], fact.Place{})
		source.Copy(snippet, 0, code)
		source.Add(around[1], fact.Place{})
		source.Copy(snippet, code, len(snippet.String()))
		source.Add(around[2], fact.Place{})
		if summary = summarize([]byte(source.String()), source); summary.Problem == nil {
			break
		}
	}
	// Examples leave their imports out.
	for _, from := range []string{"fmt", "net/http", "os/exec"} {
		summary.Imports = append(summary.Imports, ir.Import{Local: path.Base(from), Name: ir.Whole, From: from})
	}
	return summary
}

// endOfImports returns the offset of the line after the imports that an example starts with.
func endOfImports(example string) int {
	const start = "package p;"
	parsed, err := parser.ParseFile(token.NewFileSet(), "", start+example, parser.ImportsOnly)
	if err != nil || len(parsed.Decls) == 0 {
		return 0
	}
	end := int(parsed.Decls[len(parsed.Decls)-1].End()-parsed.FileStart) - len(start)
	return end + strings.IndexByte(example[end:], '\n') + 1
}

func summarize(text []byte, source *ir.Source) *ir.File {
	summary := &ir.File{Lang: ir.Go}
	if isIgnored(text) {
		return summary
	}
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution|commentsOf(text))
	if err != nil {
		summary.Problem = &fact.Problem{Message: err.Error()}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			summary.Problem = &fact.Problem{Place: fact.Place{Line: list[0].Pos.Line}, Message: list[0].Msg}
		}
		summary.Package = parsed.Name.Name
		return summary
	}
	l := &lowerer{file: fset.File(parsed.Pos()), source: source}
	summary.Package = parsed.Name.Name
	for _, spec := range parsed.Imports {
		summary.Imports = append(summary.Imports, lowerImport(spec))
	}
	for _, decl := range parsed.Decls {
		l.topLevel(summary, decl)
		summary.Types = append(summary.Types, l.outline(decl)...)
	}
	summary.Problem = l.problem
	return summary
}

var buildLine = lazy.Regexp(`(?m)^//go:build .*`)

// isIgnored reports whether the file is kept out of every build, as generators are.
func isIgnored(text []byte) bool {
	expr, err := constraint.Parse(string(buildLine().Find(text[:min(len(text), 2048)])))
	return err == nil && slices.Contains([]string{"ignore", "tools", "generate", "wireinject", "mage"}, expr.String())
}

var majorVersion = lazy.Regexp(`[/.]v\d+$`)

// Unversioned drops the /v2 or .v2 that ends an import path.
func Unversioned(importPath string) string {
	if importPath == "" || importPath[len(importPath)-1] > '9' { // spares most calls the pattern
		return importPath
	}
	return majorVersion().ReplaceAllString(importPath, "")
}

func lowerImport(spec *ast.ImportSpec) ir.Import {
	from, _ := strconv.Unquote(spec.Path.Value)
	local := strings.TrimSuffix(strings.TrimPrefix(path.Base(Unversioned(from)), "go-"), "-go")
	if spec.Name != nil {
		local = spec.Name.Name
	}
	if local == "." {
		local = ir.Whole
	}
	return ir.Import{Local: local, Name: ir.Whole, From: from}
}

func (l *lowerer) at(pos token.Pos) fact.Place {
	if l.source != nil {
		return l.source.At(l.file.Offset(pos))
	}
	p := l.file.PositionFor(pos, false)
	return fact.Place{Line: p.Line, Col: p.Column}
}

func (l *lowerer) node(op ir.Op, text string, pos token.Pos, kids ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Text: text, Kids: kids, Place: l.at(pos)}
}

func (l *lowerer) topLevel(summary *ir.File, decl ast.Decl) {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		summary.Decls = append(summary.Decls, l.declarations(decl)...)
		return
	}
	lowered := l.function(fn.Name.Name, fn.Type, fn.Body)
	switch {
	case fn.Recv != nil && len(fn.Recv.List) > 0:
		receiver := l.parameters(fn.Recv)[0]
		lowered.Kids[3] = receiver
		summary.Decls = append(summary.Decls, ir.Make(ir.Method, typeName(receiver.Kid(1)), lowered))
	case fn.Name.Name == "init" || fn.Name.Name == "_":
		summary.Inits = append(summary.Inits, lowered)
	default:
		summary.Decls = append(summary.Decls, ir.Make(ir.Define, "", l.name(fn.Name), lowered))
	}
}

func typeName(typ *ir.Node) string {
	if typ.Op == ir.PointerTo {
		typ = typ.Kid(0)
	}
	return typ.Text
}

func (l *lowerer) declarations(decl ast.Decl) []*ir.Node {
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return nil
	}
	var nodes []*ir.Node
	var repeated ast.ValueSpec
	for i, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			op := ir.TypeDecl
			if spec.Assign.IsValid() {
				op = ir.Alias
			}
			nodes = append(nodes, l.node(op, spec.Name.Name, spec.Pos(), l.typ(spec.Type)))
		case *ast.ValueSpec:
			// A constant with no value repeats the last one, with the next iota.
			if group.Tok != token.CONST || len(spec.Values) > 0 {
				repeated = *spec
			}
			repeated.Names, l.iota = spec.Names, i
			nodes = append(nodes, l.valueSpec(&repeated)...)
		}
	}
	return nodes
}

func (l *lowerer) valueSpec(spec *ast.ValueSpec) []*ir.Node {
	var names []ast.Expr
	for _, name := range spec.Names {
		names = append(names, name)
	}
	if len(spec.Values) == 1 && len(names) > 1 {
		return []*ir.Node{ir.Make(ir.Define, "", l.tuple(names), l.commaOK(spec.Values[0]))}
	}
	var nodes []*ir.Node
	for i, name := range spec.Names {
		var value *ir.Node
		if i < len(spec.Values) {
			value = l.expr(spec.Values[i])
		}
		nodes = append(nodes, ir.Make(ir.Define, "", l.name(name), value, l.typ(spec.Type)))
	}
	return nodes
}

func (l *lowerer) function(name string, typ *ast.FuncType, body *ast.BlockStmt) *ir.Node {
	outer, params := l.results, l.parameters(typ.Params)
	results := ir.Make(ir.List, "")
	l.results = nil
	for _, result := range l.parameters(typ.Results) {
		if result.Kid(0) != nil {
			results.Kids, l.results = append(results.Kids, result), append(l.results, result.Kid(0))
		}
	}
	code := ir.Make(ir.Return, "", ir.Make(ir.Opaque, ""))
	if body != nil {
		code = ir.Make(ir.Sequence, "", append(inferTypes(l.parameters(typ.TypeParams), params), l.statements(body.List)...)...)
	}
	l.results = outer
	return l.node(ir.Func, name, typ.Pos(), ir.Make(ir.List, "", params...), results, code, nil)
}

// inferTypes binds each type parameter that is the very type of a parameter.
func inferTypes(generics, params []*ir.Node) []*ir.Node {
	var bindings []*ir.Node
	for _, generic := range generics {
		name := generic.Kid(0)
		at := slices.IndexFunc(params, func(param *ir.Node) bool {
			return name != nil && param.Kid(1).Op == ir.Name && param.Kid(1).Text == name.Text
		})
		if at < 0 {
			continue
		}
		if witness := params[at].Kid(0); witness == nil || witness.Text == "_" {
			params[at].Kids[0] = ir.Make(ir.Name, "("+name.Text+")")
		}
		bindings = append(bindings, ir.Make(ir.Define, "", name, ir.Make(ir.Call, "", ir.Make(ir.Name, ir.TypeOf), params[at].Kid(0))))
	}
	return bindings
}

func (l *lowerer) parameters(list *ast.FieldList) []*ir.Node {
	if list == nil {
		return nil
	}
	var params []*ir.Node
	for _, field := range list.List {
		variadic := ""
		if _, ok := field.Type.(*ast.Ellipsis); ok {
			variadic = "..."
		}
		typ := l.typ(field.Type)
		if len(field.Names) == 0 {
			params = append(params, l.node(ir.Param, variadic, field.Pos(), nil, typ))
		}
		for _, name := range field.Names {
			params = append(params, l.node(ir.Param, variadic, name.Pos(), l.name(name), typ))
		}
	}
	return params
}

func (l *lowerer) typ(e ast.Expr) *ir.Node {
	switch e := e.(type) {
	case nil:
		return nil
	case *ast.Ident, *ast.SelectorExpr:
		return l.expr(e)
	case *ast.ParenExpr:
		return l.typ(e.X)
	case *ast.IndexExpr:
		return l.typ(e.X)
	case *ast.IndexListExpr:
		return l.typ(e.X)
	case *ast.StarExpr:
		return ir.Make(ir.PointerTo, "", l.typ(e.X))
	case *ast.ArrayType:
		return ir.Make(ir.ListOf, "", l.typ(e.Elt))
	case *ast.MapType:
		return ir.Make(ir.MapOf, "", l.typ(e.Value))
	case *ast.StructType:
		return l.structure(e)
	}
	return ir.Make(ir.OtherType, "")
}

func (l *lowerer) structure(e *ast.StructType) *ir.Node {
	structure := ir.Make(ir.StructOf, "")
	for _, field := range e.Fields.List {
		typ := l.typ(field.Type)
		if len(field.Names) == 0 {
			structure.Kids = append(structure.Kids, l.node(ir.Embedded, typeName(typ), field.Pos(), typ))
		}
		for _, name := range field.Names {
			structure.Kids = append(structure.Kids, l.node(ir.Field, name.Name, name.Pos(), typ))
		}
	}
	return structure
}
