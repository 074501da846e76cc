package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// outline lists the names that a top-level declaration gives, with their types.
func (l *lowerer) outline(decl ast.Decl) (all []ir.Declaration) {
	add := func(kind ir.DeclarationKind, name *ast.Ident, typ *ir.Type, value string) {
		all = append(all, ir.Declaration{Kind: kind, Name: name.Name, Type: typ, Value: value, Exported: name.IsExported(), Place: l.at(name.Pos())})
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		all = l.localStructs(decl)
		if decl.Recv == nil || len(decl.Recv.List) == 0 {
			add(ir.DeclaresValue, decl.Name, l.typeOf(decl.Type), "")
		} else {
			receiver := &ast.Ident{Name: typeName(l.typ(decl.Recv.List[0].Type)), NamePos: decl.Recv.Pos()}
			add(ir.DeclaresMethods, receiver, &ir.Type{Form: ir.ObjectType, Members: []ir.Property{l.property(decl.Name, decl.Type)}}, "")
		}
		all[len(all)-1].Help = helpOf(decl.Name.Name, decl.Doc)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(ir.DeclaresType, spec.Name, l.typeOf(spec.Type), "")
			case *ast.ValueSpec:
				for i, name := range spec.Names {
					add(ir.DeclaresValue, name, l.typeOf(spec.Type), literalAt(spec.Values, i))
				}
			}
		}
	}
	return all
}

// localStructs lists, with no name, the structs within a function that have JSON tags.
func (l *lowerer) localStructs(fn *ast.FuncDecl) (all []ir.Declaration) {
	ast.Inspect(fn, func(n ast.Node) bool {
		local, ok := n.(*ast.StructType)
		if ok && hasJSONTags(local.Fields) {
			all = append(all, ir.Declaration{Type: l.typeOf(local), Place: l.at(local.Fields.List[0].Pos())})
		}
		return !ok
	})
	return all
}

func literalAt(values []ast.Expr, i int) string {
	if i >= len(values) {
		return ""
	}
	literal, ok := values[i].(*ast.BasicLit)
	if !ok {
		return ""
	}
	if literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return text
	}
	return literal.Value
}

func (l *lowerer) typeOf(e ast.Expr) *ir.Type {
	if e == nil {
		return &ir.Type{}
	}
	t := &ir.Type{Place: l.at(e.Pos())}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.typeOf(e.X)
	case *ast.Ident:
		if t.Form = basicForm(e.Name); t.Form == ir.NamedType {
			t.Name = e.Name
		} else if t.Form == ir.IntegerType || t.Form == ir.NumberType {
			t.Format = e.Name
		}
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			t.Form, t.Qualifier, t.Name = ir.NamedType, qualifier.Name, e.Sel.Name
		}
	case *ast.IndexExpr:
		t = l.typeOf(e.X)
		t.Args = []*ir.Type{l.typeOf(e.Index)}
	case *ast.IndexListExpr:
		t = l.typeOf(e.X)
		for _, index := range e.Indices {
			t.Args = append(t.Args, l.typeOf(index))
		}
	case *ast.StarExpr:
		t.Form, t.Args = ir.UnionType, []*ir.Type{l.typeOf(e.X), {Form: ir.NullType}}
	case *ast.Ellipsis:
		t.Form, t.Args = ir.ListType, []*ir.Type{l.typeOf(e.Elt)}
	case *ast.ArrayType:
		if element, ok := e.Elt.(*ast.Ident); ok && element.Name == "byte" && e.Len == nil {
			t.Form = ir.StringType // JSON holds it as base64
			break
		}
		t.Form, t.Args = ir.ListType, []*ir.Type{l.typeOf(e.Elt)}
	case *ast.MapType:
		t.Form, t.Args = ir.MapType, []*ir.Type{l.typeOf(e.Value)}
	case *ast.StructType:
		l.addMembers(t, e.Fields)
	case *ast.InterfaceType:
		if e.Methods.NumFields() > 0 {
			l.addMembers(t, e.Methods)
		}
	case *ast.FuncType:
		t.Form, t.Members = ir.FuncType, l.properties(e.Params)
		for _, result := range l.properties(e.Results) {
			t.Args = append(t.Args, result.Type)
		}
	}
	return t
}

func basicForm(name string) ir.TypeForm {
	switch name {
	case "any":
		return ir.AnyType
	case "string":
		return ir.StringType
	case "bool":
		return ir.BooleanType
	case "float32", "float64":
		return ir.NumberType
	case "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "byte", "rune":
		return ir.IntegerType
	}
	return ir.NamedType
}

func (l *lowerer) property(name *ast.Ident, typ ast.Expr) ir.Property {
	return ir.Property{Name: name.Name, Type: l.typeOf(typ), Private: !name.IsExported(), Place: l.at(name.Pos())}
}

// properties lists parameters or results, named or not.
func (l *lowerer) properties(list *ast.FieldList) (all []ir.Property) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		_, isVariadic := field.Type.(*ast.Ellipsis)
		if len(field.Names) == 0 {
			all = append(all, ir.Property{Type: l.typeOf(field.Type), Optional: isVariadic})
		}
		for _, name := range field.Names {
			all = append(all, ir.Property{Name: name.Name, Type: l.typeOf(field.Type), Optional: isVariadic, Place: l.at(name.Pos())})
		}
	}
	return all
}

func (l *lowerer) addMembers(object *ir.Type, list *ast.FieldList) {
	object.Form = ir.ObjectType
	isTagged := hasJSONTags(list)
	for _, field := range list.List {
		tag := tagOf(field)
		options := strings.Split(tag.Get("json"), ",")
		wire, options := options[0], options[1:]
		names := field.Names
		if len(names) == 0 && wire == "" {
			object.Args = append(object.Args, l.typeOf(field.Type))
		} else if len(names) == 0 {
			names = []*ast.Ident{{Name: typeName(l.typ(field.Type)), NamePos: field.Pos()}}
		}
		for _, name := range names {
			member := l.property(name, field.Type)
			member.Help = helpOf(name.Name, cmp.Or(field.Doc, field.Comment))
			member.Wire, member.Optional = wire, slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
			if member.Required = isRequired(tag); wire == "-" {
				member.Wire = ""
			} else if wire == "" && isTagged && !member.Private {
				member.Wire = member.Name
			}
			if slices.Contains(options, "string") {
				member.Type = &ir.Type{Form: ir.StringType}
			}
			object.Members = append(object.Members, member)
		}
	}
}

func hasJSONTags(list *ast.FieldList) bool {
	return slices.ContainsFunc(list.List, func(field *ast.Field) bool { return field.Tag != nil && strings.Contains(field.Tag.Value, `json:"`) })
}

func tagOf(field *ast.Field) reflect.StructTag {
	if field.Tag == nil {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	return reflect.StructTag(tag)
}

// Rules lists what a tag asks go-playground/validator to check of the field itself, and not of its elements.
func Rules(tag reflect.StructTag) []string {
	rules := strings.Split(cmp.Or(tag.Get("validate"), tag.Get("binding")), ",")
	if at := slices.Index(rules, "dive"); at >= 0 {
		return rules[:at]
	}
	return rules
}

func isRequired(tag reflect.StructTag) bool {
	rules := Rules(tag)
	return slices.Contains(rules, "required") && !slices.Contains(rules, "omitempty") && tag.Get("default") == ""
}
