package sdk

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// function notes a function, whose body runs later. self is what a method is called on.
func (s *scope) function(n *ir.Node, self value) *function {
	signature := &ir.Type{Form: ir.FuncType, Place: n.Place}
	params := n.Kid(0).Kids
	isBound := self != nil && s.Lang == ir.Python && len(params) > 0
	for i, param := range params {
		if param.Kid(0) != nil && (i > 0 || !isBound) {
			signature.Members = append(signature.Members, ir.Property{Name: param.Kid(0).Text, Optional: param.Kid(2) != nil || param.Text == "..."})
		}
	}
	body := later(func() value {
		inner := s.inner()
		inner.returned = known(null{})
		for _, param := range slices.Concat([]*ir.Node{n.Kid(3)}, params, kidsOf(n.Kid(1))) {
			inner.parameter(param)
		}
		if isBound {
			inner.names[params[0].Kid(0).Text] = known(self)
		} else if self != nil && n.Kid(3) != nil {
			inner.names["this"] = known(self)
		}
		inner.eval(n.Kid(2))
		if self != nil && inner.returned.value == self {
			return receiver{}
		}
		return inner.returned.value
	})
	s.pending = append(s.pending, body)
	return &function{signatures: []*ir.Type{signature}, in: s, body: body}
}

func kidsOf(n *ir.Node) []*ir.Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

func (s *scope) parameter(param *ir.Node) {
	if param == nil || param.Kid(0) == nil {
		return
	}
	s.eval(param.Kid(2))
	typ := param.Annotated()
	if typ == nil && param.Text == "..." {
		typ = &ir.Type{}
	} else if typ == nil {
		typ = typeIn(param.Kid(1))
	}
	v := s.valueOf(typ)
	// A parameter with no type says nothing of what its name means elsewhere, and may be named after its class.
	if name := param.Kid(0); name.Op == ir.Name && v == nil {
		if s.names[name.Text] = known(nil); param.Kid(1) == nil && param.Annotated() == nil {
			s.names[name.Text].value = doubted(s.unbound(name.Text))
		}
	} else if s.bind(name, v, ir.Define); name.Op == ir.Name {
		s.names[name.Text].isTyped = true
	}
}

// complete adds the code of a class or a function to its outline, and reports whether the variable has one.
func (s *scope) complete(v *variable, source *ir.Node) bool {
	if !v.isTyped {
		return false
	}
	source = s.undecorated(source)
	switch declared := v.value.(type) {
	case class:
		if source.Op == ir.Class {
			s.class(source, declared.object)
			return true
		}
	case *function:
		if source.Op == ir.Func {
			declared.body = s.function(source, nil).body
			s.pending = append(s.pending, later(func() value {
				s.implementing(declared.body.get(), declared.result(0), 0)
				return nil
			}))
			return true
		}
	}
	s.eval(source)
	return true
}

func (s *scope) class(n *ir.Node, o *object) value {
	inner, isOutlined := s.inner(), o.isClass
	inner.names["this"], o.isClass = known(class{o}), true
	bases := []*ir.Node{n.Kid(0)}
	if s.Lang == ir.Python {
		bases = kidsOf(n.Kid(0))
	}
	for _, base := range bases {
		if base != nil && !isOutlined {
			o.bases = append(o.bases, later(func() value { return instance(s.eval(base)) }))
		}
	}
	var constructor *variable
	for _, part := range n.Kids[1:] {
		found := inner.classMember(part, o)
		declared := o.members[part.Text]
		if f, ok := found.value.(*function); ok && (part.Text == "constructor" || part.Text == "__init__") {
			constructor = f.body
		}
		switch {
		case strings.ContainsAny(part.Text, " (["):
		case declared == nil || (!declared.isTyped && declared.value == null{}):
			if found.place = s.at(part.Place); declared != nil {
				found.place, found.isStatic, found.isPrivate = declared.place, declared.isStatic, declared.isPrivate
			}
			o.members[part.Text] = found
		default:
			if f, ok := declared.value.(*function); ok && found.lazy == nil {
				if code, ok := found.value.(*function); ok {
					f.body = code.body
				}
			}
		}
	}
	o.isOpen = o.isOpen || isDynamic(n)
	constructor.get()
	return class{o}
}

func (s *scope) classMember(n *ir.Node, o *object) *variable {
	code := n.Kid(0)
	switch {
	case n.Op == ir.Getter:
		return later(s.function(code, o).body.get)
	case n.Op == ir.Method:
		return known(s.function(code, o))
	case n.Op == ir.Static:
		return known(s.eval(code))
	case n.Kid(1) == nil && n.Kid(0) == nil:
		return known(null{})
	}
	inner := s.inner()
	inner.names["this"] = known(o)
	initial := later(func() value { return inner.eval(n.Kid(1)) })
	if s.pending = append(s.pending, initial); n.Kid(0) != nil {
		return s.typed(nil, typeIn(n.Kid(0)))
	}
	return initial
}

// isDynamic reports whether a class makes up members as it runs.
func isDynamic(class *ir.Node) (found bool) {
	isSelf := func(n *ir.Node) bool {
		return n != nil && n.Op == ir.Name && slices.Contains([]string{"this", "self", "cls"}, n.Text)
	}
	class.Walk(func(n *ir.Node) bool {
		switch first := n.Kid(0); {
		case first == nil:
		case n.Op == ir.Method:
			found = found || n.Text == "__getattr__" || n.Text == "__getattribute__"
		case n.Op == ir.Assign:
			found = found || (first.Op == ir.Index && isSelf(first.Kid(0)))
		case n.Op == ir.Call || n.Op == ir.New:
			found = found || (slices.Contains(extenders, first.Text) && isSelf(n.Kid(1)))
		case n.Op == ir.Member:
			found = found || (n.Text == "__dict__" && isSelf(first))
		}
		return !found
	})
	return found
}

// extenders give their first argument more members.
var extenders = strings.Fields("Proxy assign defineProperty defineProperties setPrototypeOf setattr")

// noteMixins marks the class that a call may add members to.
func (s *scope) noteMixins(call *ir.Node) {
	name, first := call.Kid(0).Text, call.Kid(1)
	if first == nil || (!slices.Contains(extenders, name) && !strings.Contains(strings.ToLower(name), "mixin")) {
		return
	}
	if first.Op == ir.Member && first.Text == "prototype" {
		first = first.Kid(0)
	}
	if first.Op == ir.Name {
		s.augmented[first.Text] = true
	}
}

func (s *scope) record(n *ir.Node) value {
	o := newObject("", s.at(n.Place))
	for _, entry := range n.Kids {
		if key := entry.Kid(0); entry.Op == ir.Pair && key != nil && key.Op == ir.Str && s.Lang == ir.Script {
			o.members[key.Text] = &variable{value: s.eval(entry.Kid(1)), place: s.at(key.Place)}
		} else {
			s.eval(entry)
			o.isOpen = true
		}
	}
	if len(o.members) == 0 {
		return nil
	}
	return o
}
