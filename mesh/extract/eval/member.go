package eval

import (
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxEmbedding bounds the search through embedded structs and base classes.
const maxEmbedding = 8

func (m *Machine) member(s *scope, holder Value, name string, at *ir.Node) Value {
	return m.each(holder, func(holder Value) Value {
		if method := m.method(holder, name); method != nil {
			return method
		}
		if s.lang() == ir.Python {
			if v := m.attribute(s, holder, name); v != nil {
				return v
			}
		}
		switch v := holder.(type) {
		case *Unknown:
			if constant, ok := goConstants[v.Path+"."+name]; ok {
				return constant(s.place(at))
			}
			member := v.derive("."+name, name, s.place(at))
			if v.Path != "" {
				member.Path = v.Path + "." + name
			}
			return member
		case *Module:
			if cell := m.export(v, name, askedFor{}); cell != nil {
				return m.read(s, cell, name)
			}
		case *Type:
			if v.statics != nil {
				return m.objectMember(s, v.statics, name, at)
			}
		case *List, *Text:
			if name == "length" {
				return length(v)
			}
		case Nil:
			if s.lang() == ir.Script {
				return Nil{}
			}
		default:
			if o := AsObject(v); o != nil {
				return m.objectMember(s, m.owner(o, name), name, at)
			}
		}
		return &Unknown{Name: name, Place: s.place(at)}
	})
}

func (m *Machine) objectMember(s *scope, o *Object, name string, at *ir.Node) Value {
	if cell := o.fields[name]; cell != nil && cell.value != nil {
		if fn, ok := cell.value.(*Func); ok && fn.this == nil && s.lang() == ir.Script {
			return fn.boundTo(o)
		}
		return m.read(s, cell, name)
	}
	if method := m.method(o, name); method != nil {
		return method
	}
	declared := m.fieldType(o, name)
	var v Value = Nil{}
	switch {
	case o.Open:
		v = m.unknownOf(declared.scope, declared.node, &Unknown{Name: name, Place: s.place(at), Param: o.Param})
	case o.Kind != "":
		return Nil{o, name}
	case s.lang() == ir.Python && !IsDict(o):
		v = &Unknown{Name: name, Place: s.place(at)} // set in a way that is not followed
	case declared.node != nil:
		v = m.zeroOf(declared.scope, declared.node)
	}
	if _, isNil := v.(Nil); !isNil {
		cell := m.field(o, name)
		cell.value, cell.written = v, m.epoch
	}
	return v
}

// owner returns the embedded struct that has the member, or else o itself.
func (m *Machine) owner(o *Object, name string) *Object {
	if found := m.findOwner(o, name, 0); found != nil {
		return found
	}
	return o
}

func (m *Machine) findOwner(o *Object, name string, depth int) *Object {
	if o.typ == nil || o.fields[name] != nil || m.fieldType(o, name).node != nil || o.typ.findMethod(name) != nil {
		return o
	}
	var library *Object
	structure := m.underlying(typeRef{o.typ.scope, o.typ.underlying})
	for _, field := range structure.fields() {
		if field == nil || field.Op != ir.Embedded || depth > maxEmbedding || m.spent() {
			continue
		}
		m.steps++
		for _, alt := range Alternatives(m.objectMember(structure.scope, o, field.Text, field)) {
			inner := AsObject(alt)
			if inner == nil {
				continue
			}
			// A library's members are not listed anywhere, so it is asked last.
			if found := m.findOwner(inner, name, depth+1); found != nil && found.typ != nil {
				return found
			} else if library == nil {
				library = found
			}
		}
	}
	return library
}

// method returns the method that v's own type declares, bound to v.
func (m *Machine) method(v Value, name string) Value {
	typ := dynamicType(v)
	if typ == nil {
		return nil
	}
	if o := AsObject(v); o != nil && o.fields[name] != nil {
		return nil
	}
	fn := typ.findMethod(name)
	if fn == nil {
		return nil
	}
	if typ.definer(name).getters[name] {
		return m.Apply(fn.boundTo(v))
	}
	if fn.takesClass() {
		return fn.boundTo(typ)
	}
	return fn.boundTo(v)
}

func (f *Func) boundTo(this Value) *Func {
	bound := *f
	bound.this = this
	return &bound
}
