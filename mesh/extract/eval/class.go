package eval

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (m *Machine) class(s *scope, n *ir.Node) Value {
	class := &Type{
		name: n.Text, scope: s.child(), underlying: n, base: m.eval(s, n.Kid(0)),
		methods: map[string]*Func{}, getters: map[string]bool{}, statics: m.NewObject(""),
	}
	m.define(class.scope, "super", class.base)
	m.define(class.scope, n.Text, class)
	m.define(class.scope, "this", class)
	for _, member := range n.Kids[1:] {
		switch code := member.Kid(0); member.Op {
		case ir.Static:
			m.Set(class.statics, member.Text, m.eval(class.scope, code))
		case ir.Method, ir.Getter:
			class.methods[member.Text] = &Func{node: code, scope: class.scope}
			class.getters[member.Text] = member.Op == ir.Getter
			m.postpone(pendingCode{fn: class.methods[member.Text].boundTo(class)})
		}
	}
	return class
}

// construct evaluates `new class(args)`.
func (m *Machine) construct(class *Type, call *Call) *Object {
	o := &Object{typ: class, Place: call.Place, birth: m.epoch}
	if class.constructing {
		o.Open = true
		return o
	}
	class.constructing = true
	defer func() { class.constructing = false }()
	if class.order != nil {
		m.instantiate(class, o, call)
		return o
	}
	m.initializeFields(class, o, 0)
	if constructor := class.findMethod("constructor"); constructor != nil {
		m.inline(constructor.boundTo(o), call)
	}
	return o
}

func (m *Machine) initializeFields(class *Type, o *Object, depth int) {
	switch base := class.base.(type) {
	case *Type:
		if depth < maxEmbedding && base.statics != nil {
			m.initializeFields(base, o, depth+1)
		}
	case *Unknown:
		o.Open = true
	}
	s := class.scope.child()
	m.define(s, "this", o)
	for _, member := range class.underlying.Kids[1:] {
		if member.Op == ir.Field && member.Kid(1) != nil {
			m.Set(o, member.Text, m.eval(s, member.Kid(1)))
		}
	}
}

// anyInstance is an instance that some unseen caller made.
func (m *Machine) anyInstance(class *Type) Value {
	call := &Call{}
	if constructor := cmp.Or(class.findMethod("constructor"), class.findMethod(initializer)); constructor != nil && !class.constructing {
		class.constructing = true // a constructor may take an instance of its own class
		call.Args, call.Keywords = m.entryArguments(constructor.boundTo(class)), m.entryKeywords(constructor)
		class.constructing = false
	}
	if class.order != nil && class.findMethod(initializer) == nil {
		call.Keywords = &Object{Open: true}
	}
	o := m.construct(class, call)
	o.Open = true
	return o
}

// inherited evaluates super.name.
func (m *Machine) inherited(s *scope, n *ir.Node) Value {
	if s.lang() == ir.Python {
		return m.nextInOrder(s, n)
	}
	if base, ok := m.name(s, ir.Make(ir.Name, "super")).(*Type); ok {
		if method := base.findMethod(n.Text); method != nil {
			return method.boundTo(m.name(s, ir.Make(ir.Name, "this")))
		}
	}
	return &Unknown{Name: n.Text, Place: s.place(n)}
}
