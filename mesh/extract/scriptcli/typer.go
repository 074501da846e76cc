package scriptcli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Its sketch makes click's objects, so it needs no reader.
func init() {
	register(&library{sketch: "typer.py", modules: []string{"typer", "typer.main", "typer.core"}})
}

// signature lists what typer reads from each parameter of a function, as the arguments of the sketch's _parameter.
func (md *model) signature(fn *eval.Func) eval.Value {
	m := md.machine
	var params []eval.Value
	for i, param := range fn.Node().Kid(0).Kids {
		annotation := param.Kid(3)
		isReceiver := i == 0 && annotation == nil && slices.Contains([]string{"self", "cls"}, param.Kid(0).Text)
		if isReceiver || (param.Kid(1) != nil && strings.HasSuffix(param.Kid(1).Text, "Context")) {
			continue
		}
		record, at := m.NewObject(""), param.Place
		at.File = fn.Place().File
		m.Set(record, "name", eval.Literal(param.Kid(0).Text, at))
		m.Set(record, "has_default", eval.Bool(param.Kid(2) != nil))
		m.Set(record, "default", m.Outer(fn, param.Kid(2)))
		for _, key := range []string{"annotated", "plain_type", "choices", "is_bool", "is_list"} {
			m.Set(record, key, eval.Nil{})
		}
		if md.readAnnotation(record, m.Outer(fn, annotation)); param.Text == "..." || param.Text == ir.OtherKeywords {
			m.Set(record, "annotated", &eval.Unknown{})
		}
		params = append(params, record)
	}
	return m.ListOf(params...)
}

func (md *model) readAnnotation(record *eval.Object, annotation eval.Value) {
	m := md.machine
	origin, args := eval.Generic(annotation)
	switch strings.ToLower(origin) {
	case "annotated":
		for _, note := range args[1:] {
			if _, isText := note.Value.(*eval.Text); !isText {
				m.Set(record, "annotated", note.Value)
			}
		}
		md.readAnnotation(record, args[0].Value)
	case "list", "sequence":
		m.Set(record, "is_list", eval.Bool(true))
		md.readAnnotation(record, args[0].Value)
	case "optional", "union":
		for _, arg := range args {
			if _, isNone := arg.Value.(eval.Nil); !isNone {
				md.readAnnotation(record, arg.Value)
			}
		}
	case "literal":
		m.Set(record, "choices", m.NewList(args))
	case "tuple":
		m.Set(record, "plain_type", m.NewList(args))
	case "":
		m.Set(record, "plain_type", annotation)
		m.Set(record, "is_bool", eval.Bool(isBuiltIn(annotation, "bool")))
		if members := m.EnumMembers(annotation); members != nil {
			m.Set(record, "choices", members)
		}
		// A quoted name, or one that cannot be found, may stand for an Annotated.
		u, isUnknown := annotation.(*eval.Unknown)
		if _, isQuoted := annotation.(*eval.Text); (isQuoted || (isUnknown && u.Path == "")) && !clitree.IsSet(record.Get("annotated")) {
			m.Set(record, "annotated", &eval.Unknown{})
		}
	}
}
