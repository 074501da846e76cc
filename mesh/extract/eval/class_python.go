package eval

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const initializer = "__init__"

// enclosingClass is the variable by which a method finds the class that it is written in.
var enclosingClass = ir.Make(ir.Name, "__class__")

func (m *Machine) pythonClass(s *scope, n *ir.Node) Value {
	class := &Type{
		name: n.Text, scope: s.child(), underlying: n,
		methods: map[string]*Func{}, getters: map[string]bool{}, statics: m.NewObject(""),
	}
	class.order = []*Type{class}
	for _, base := range m.values(s, n.Kid(0).Kids) {
		class.inherit(base)
	}
	m.define(class.scope, enclosingClass.Text, class)
	body := s.child() // its methods do not see it
	for _, member := range n.Kids[1:] {
		var v Value
		switch code := member.Kid(0); {
		case member.Op == ir.Field && member.Kid(1) == nil:
			continue
		case member.Op == ir.Field:
			v = m.eval(body, member.Kid(1))
		default:
			fn := &Func{node: code, scope: class.scope}
			if member.Op == ir.Static {
				m.postpone(pendingCode{fn: fn})
			} else {
				m.postpone(pendingCode{fn: fn.boundTo(class)})
			}
			v = m.decorated(body, fn, member.Kids[1:])
		}
		m.define(body, member.Text, v)
		if fn, ok := v.(*Func); ok && member.Op != ir.Static && fn.this == nil {
			class.methods[member.Text], class.getters[member.Text] = fn, member.Op == ir.Getter
		} else {
			m.Set(class.statics, member.Text, v)
		}
	}
	return class
}

// inherit adds a base. What two bases share is looked up after both.
func (t *Type) inherit(base Value) {
	if t.base == nil {
		t.base = base
	}
	known, ok := base.(*Type)
	if t.foreign = t.foreign || !ok || known.foreign; ok {
		t.order = append(slices.DeleteFunc(t.order, func(have *Type) bool { return slices.Contains(known.order, have) }), known.order...)
	}
}

// definer is the class whose member of that name t has, or else t itself.
func (t *Type) definer(name string) *Type {
	for _, class := range t.order {
		if class.methods[name] != nil || class.statics.fields[name] != nil {
			return class
		}
	}
	return t
}

func (f *Func) takesClass() bool {
	first := f.node.Kid(0).Kid(0)
	return first != nil && first.Text == ir.ClassMethod
}

// decorated applies decorators, the innermost first. One that cannot be followed is taken to leave its operand as it is.
func (m *Machine) decorated(s *scope, v Value, decorators []*ir.Node) Value {
	for _, n := range slices.Backward(decorators) {
		call := Call{Args: []Item{{Value: v}}, Place: s.place(n), Lang: ir.Python, Node: &ir.Node{Op: ir.Call, Text: ir.Decorator, Kids: []*ir.Node{n}, Place: n.Place}}
		if n.Op != ir.Call {
			call.Name = n.Text
		}
		switch result := m.each(m.eval(s, n), func(callee Value) Value { return m.dispatch(s, callee, call) }); result.(type) {
		case *Func, *Object, *Type:
			v = result
		}
	}
	return v
}

// instantiate runs __init__. A class without one is taken for a dataclass or a model, which keeps its arguments.
func (m *Machine) instantiate(class *Type, o *Object, call *Call) {
	o.Open = class.foreign
	if constructor := class.findMethod(initializer); constructor != nil {
		m.inline(constructor.boundTo(o), call)
		return
	}
	var fields []string
	for _, base := range slices.Backward(class.order) {
		for _, member := range base.underlying.Kids[1:] {
			if member.Op == ir.Field && member.Kid(0) != nil && !slices.Contains(fields, member.Text) {
				fields = append(fields, member.Text)
			}
			if code := fieldDefault(member.Kid(1)); code != nil && (call.Keywords == nil || !call.Keywords.Open) {
				m.Set(o, member.Text, m.eval(base.scope, code))
			}
		}
	}
	for i, name := range fields[:min(len(fields), len(call.Args))] {
		m.Set(o, name, call.Arg(i))
	}
	if call.Keywords != nil {
		m.assignAll(o, call.Keywords)
	}
	for _, name := range fields {
		// Unseen arguments may replace a default.
		if held := class.definer(name).statics.fields[name]; held != nil && o.fields[name] == nil && call.Keywords != nil && call.Keywords.Open {
			m.Set(o, name, m.Either(held.value, &Unknown{Name: name, Param: call.Keywords.Param}))
		}
	}
	if finish := class.findMethod("__post_init__"); finish != nil {
		m.inline(finish.boundTo(o), &Call{Place: call.Place})
	}
}

// attribute returns what Python alone finds under a name, or nil.
func (m *Machine) attribute(s *scope, holder Value, name string) Value {
	switch v := holder.(type) {
	case *Text:
		if name == "value" {
			return v // a member of an enum
		}
	case *Func:
		if doc := m.Doc(v); doc != nil && name == "__doc__" {
			return doc
		} else if name == "__name__" {
			return Literal(v.node.Text, v.Place())
		}
	case *Type:
		if fn := v.findMethod(name); fn != nil && fn.takesClass() {
			return fn.boundTo(v)
		} else if fn != nil {
			return fn
		} else if name == "__name__" {
			return Literal(v.name, v.scope.place(v.underlying))
		}
		return m.classAttribute(s, v, name)
	case *Object:
		if cell := v.fields[name]; v.typ != nil && (cell == nil || cell.value == nil) {
			return m.classAttribute(s, v.typ, name)
		}
	}
	return nil
}

func (m *Machine) classAttribute(s *scope, class *Type, name string) Value {
	if name == enclosingClass.Text {
		return class
	}
	if statics := class.definer(name).statics; statics != nil && statics.fields[name] != nil && statics.fields[name].value != nil {
		return m.read(s, statics.fields[name], name)
	}
	return nil
}

// nextInOrder evaluates super().name, whose operand is the method's first parameter.
func (m *Machine) nextInOrder(s *scope, n *ir.Node) Value {
	self := m.eval(s, n.Kid(0))
	actual, _ := self.(*Type)
	if actual == nil {
		actual = dynamicType(self)
	}
	if written, ok := m.name(s, enclosingClass).(*Type); ok && actual != nil {
		for _, class := range actual.order[slices.Index(actual.order, written)+1:] {
			if method := class.methods[n.Text]; method != nil && class.getters[n.Text] {
				return m.Apply(method.boundTo(self))
			} else if method != nil {
				return method.boundTo(self)
			}
		}
	}
	return &Unknown{Name: n.Text, Place: s.place(n)}
}
