package eval

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Type is a type or a class that the repo declares.
type Type struct {
	name       string
	scope      *scope
	underlying *ir.Node

	// The rest is set for classes.
	base         Value
	methods      map[string]*Func
	getters      map[string]bool
	statics      *Object
	constructing bool
	// order lists a Python class and its bases as their members are looked up. foreign says that a library has one more.
	order   []*Type
	foreign bool
}

// typeRef is a type expression and the scope that it is written in.
type typeRef struct {
	scope *scope
	node  *ir.Node
}

func (r typeRef) is(op ir.Op) bool { return r.node != nil && r.node.Op == op }

func (r typeRef) element() typeRef { return typeRef{r.scope, r.node.Kid(0)} }

func (r typeRef) fields() []*ir.Node {
	if r.is(ir.StructOf) || r.is(ir.Class) {
		return r.node.Kids
	}
	return nil
}

func (t *Type) findMethod(name string) *Func {
	if t != nil && t.order != nil {
		return t.definer(name).methods[name]
	}
	for depth := 0; t != nil && depth < maxEmbedding; depth++ {
		if fn := t.methods[name]; fn != nil {
			return fn
		}
		for _, fn := range t.scope.file.module.methods[t.name] {
			if fn.node.Text == name {
				return fn
			}
		}
		t, _ = t.base.(*Type)
	}
	return nil
}

func dynamicType(v Value) *Type {
	switch v := v.(type) {
	case *List:
		return v.typ
	case *Text:
		return v.typ
	case *Func:
		return v.typ
	case Pointer:
		return dynamicType(v.cell.value)
	}
	if o := AsObject(v); o != nil {
		return o.typ
	}
	return nil
}

// typeOf evaluates a type expression to a *Type, or to an *Unknown with a library's path.
func (m *Machine) typeOf(s *scope, n *ir.Node) Value {
	switch {
	case n == nil:
		return Nil{}
	case n.Op == ir.Name || n.Op == ir.Member:
		return m.eval(s, n)
	}
	return &Type{scope: s, underlying: n}
}

// underlying follows named types to the expression that gives their shape.
func (m *Machine) underlying(ref typeRef) typeRef {
	for range maxEmbedding {
		if !ref.is(ir.Name) && !ref.is(ir.Member) {
			break
		}
		named, ok := m.typeOf(ref.scope, ref.node).(*Type)
		if !ok {
			break
		}
		ref = typeRef{named.scope, named.underlying}
	}
	return ref
}

func (m *Machine) fieldType(o *Object, name string) typeRef {
	if o.typ == nil {
		return typeRef{}
	}
	structure := m.underlying(typeRef{o.typ.scope, o.typ.underlying})
	for _, field := range structure.fields() {
		if field != nil && field.Text == name && (field.Op == ir.Field || field.Op == ir.Embedded) {
			return typeRef{structure.scope, field.Kid(0)}
		}
	}
	return typeRef{}
}

// newStruct makes the zero value of a struct type, or returns nil for any other type.
func (m *Machine) newStruct(ref typeRef) *Object {
	shape := m.underlying(ref)
	named, _ := m.typeOf(ref.scope, ref.node).(*Type)
	if shape.is(ir.StructOf) {
		return &Object{typ: named, birth: m.epoch}
	}
	if shape.is(ir.Member) {
		if library, ok := m.typeOf(shape.scope, shape.node).(*Unknown); ok && library.Path != "" {
			return m.NewObject(library.Path)
		}
	}
	return nil
}

func (m *Machine) zeroOf(s *scope, typ *ir.Node) Value {
	if typ == nil || s.lang() != ir.Go {
		return Nil{}
	}
	if o := m.newStruct(typeRef{s, typ}); o != nil {
		if o.Kind != "" {
			// It may as well be a number or an interface, so it is not known to differ from nil.
			o.Param = true
			return o
		}
		return Struct{o}
	}
	if named, ok := m.typeOf(s, typ).(*Type); ok && named.name != "" && m.underlying(typeRef{s, typ}).is(ir.ListOf) {
		return m.retyped(m.NewList(nil), named)
	}
	return Nil{}
}

// goSingletons are variables of libraries that models know by their path, wherever they are passed.
var goSingletons = []string{"flag.CommandLine", "github.com/spf13/pflag.CommandLine", "net/http.DefaultServeMux"}

// unknownOf is a value of which only the type is known: enough to call its methods.
func (m *Machine) unknownOf(s *scope, typ *ir.Node, plain *Unknown) Value {
	ref := typeRef{s, typ}
	if ref.is(ir.PointerTo) {
		ref = ref.element()
	}
	if ref.node == nil || slices.Contains(goSingletons, plain.Path) {
		return plain
	}
	if s.lang() != ir.Go {
		if class, ok := m.typeOf(s, ref.node).(*Type); ok && class.statics != nil {
			return m.anyInstance(class)
		}
		return plain
	}
	o := m.newStruct(ref)
	if o == nil {
		return plain
	}
	o.Open, o.Param, o.Place = true, true, plain.Place
	return o
}

// typed lets whatever is unknown in v take on a declared type.
func (m *Machine) typed(s *scope, typ *ir.Node, v Value) Value {
	switch v := v.(type) {
	case *Unknown:
		return m.unknownOf(s, typ, v)
	case Choice:
		if at := slices.IndexFunc(v, func(alt Item) bool { _, ok := alt.Value.(*Unknown); return ok }); at >= 0 {
			v = slices.Clone(v)
			v[at].Value = m.typed(s, typ, v[at].Value)
		}
		return v
	}
	return v
}

// convert gives v the methods of a named type.
func (m *Machine) convert(s *scope, v Value, typ *ir.Node) Value {
	if u, ok := v.(*Unknown); ok {
		return m.unknownOf(s, typ, u)
	}
	if named, ok := m.typeOf(s, typ).(*Type); ok && s.lang() == ir.Go && !m.underlying(typeRef{s, typ}).is(ir.OtherType) {
		return m.retyped(v, named)
	}
	return v
}

func (m *Machine) retyped(v Value, typ *Type) Value {
	if typ.name == "" {
		return v
	}
	switch v := v.(type) {
	case *List:
		return &List{cell: v.cell, typ: typ}
	case *Text:
		return &Text{Pieces: v.Pieces, typ: typ}
	case *Func:
		fn := *v
		fn.typ = typ
		return &fn
	case Struct:
		clone := m.copied(v).(Struct)
		clone.typ = typ
		return clone
	}
	return v
}

// composite evaluates a Go composite literal, whose type may be implied by the enclosing one.
func (m *Machine) composite(s *scope, n *ir.Node, typ typeRef) Value {
	if typ.is(ir.PointerTo) {
		v := m.composite(s, n, typ.element())
		if held, ok := v.(Struct); ok {
			return held.Object
		}
		return v
	}
	shape := m.underlying(typ)
	named, _ := m.typeOf(typ.scope, typ.node).(*Type)
	entries := n.Kids[1:]
	element := func(n *ir.Node) Value {
		if n.Op == ir.Composite && n.Kid(0) == nil && (shape.is(ir.ListOf) || shape.is(ir.MapOf)) {
			return m.composite(s, n, shape.element())
		}
		return m.copied(m.eval(s, n))
	}
	if shape.is(ir.MapOf) {
		o := &Object{typ: named, isMap: true, Place: s.place(n), birth: m.epoch}
		for _, entry := range entries {
			if entry.Op == ir.Pair {
				m.setKey(o, m.eval(s, entry.Kid(0)), element(entry.Kid(1)))
			}
		}
		return o
	}
	o := m.newStruct(typ)
	if o != nil && (o.Kind == "" || len(entries) == 0 || entries[0].Op == ir.Pair) {
		o.Place = s.place(n)
		for i, entry := range entries {
			if entry.Op == ir.Pair {
				m.Set(o, entry.Kid(0).Text, m.fieldValue(o, entry.Kid(0).Text, element(entry.Kid(1))))
			} else if fields := shape.fields(); i < len(fields) {
				m.Set(o, fields[i].Text, element(entry))
			}
		}
		return Struct{o}
	}
	values := make([]Value, len(entries))
	for i, entry := range entries {
		if entry.Op == ir.Pair {
			entry = entry.Kid(1)
		}
		if o != nil && entry.Op == ir.Composite && entry.Kid(0) == nil {
			values[i] = m.libraryElement(s, entry, o.Kind)
		} else {
			values[i] = element(entry)
		}
	}
	if !shape.is(ir.ListOf) && o == nil {
		m.escape(Tuple(values), &Call{})
		return &Unknown{Place: s.place(n)}
	}
	list := m.ListOf(values...)
	list.typ = named
	return list
}

// libraryElement evaluates a literal whose type is left out within a library's
// list type. Such a list is named after its elements: Commands holds Command.
func (m *Machine) libraryElement(s *scope, n *ir.Node, listKind string) Value {
	o := m.NewObject(strings.TrimSuffix(listKind, "s"))
	o.Place = s.place(n)
	for _, entry := range n.Kids[1:] {
		if entry.Op != ir.Pair {
			return &Unknown{Place: o.Place}
		}
		m.Set(o, entry.Kid(0).Text, m.eval(s, entry.Kid(1)))
	}
	return o
}

// fieldValue lets an unknown take on the declared type of the field that holds it.
func (m *Machine) fieldValue(o *Object, name string, v Value) Value {
	if u, ok := v.(*Unknown); ok {
		declared := m.fieldType(o, name)
		return m.unknownOf(declared.scope, declared.node, u)
	}
	return v
}
