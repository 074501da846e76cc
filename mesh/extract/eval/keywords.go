package eval

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Keyword returns the argument that is passed under a name, or nil. One that a `**` may hold is unknown.
func (c *Call) Keyword(name string) Value {
	if c.Keywords == nil {
		return nil
	}
	if cell := c.Keywords.fields[name]; cell != nil && cell.value != nil {
		return cell.value
	}
	if c.Keywords.Open {
		return &Unknown{Name: name, Place: c.Place, Param: c.Keywords.Param}
	}
	return nil
}

// Given returns the argument of the i'th parameter, which has the given name, or Nil.
func (c *Call) Given(i int, name string) Value {
	if c.Keywords != nil && c.Keywords.fields[name] != nil {
		return c.Keywords.Get(name)
	}
	if v := c.Keyword(name); v != nil && i >= len(c.Args) {
		return v
	}
	return c.Arg(i)
}

// All lists the arguments, those passed by name last.
func (c *Call) All() []Item {
	if c.Keywords == nil {
		return c.Args
	}
	all := slices.Clone(c.Args)
	for _, key := range c.Keywords.keys {
		all = append(all, Item{Value: c.Keywords.Get(key)})
	}
	return all
}

// Doc is the docstring of a Python function, or nil.
func (m *Machine) Doc(fn *Func) *Text {
	doc, _ := m.eval(fn.scope, fn.node.Kid(4)).(*Text)
	return doc
}

func (m *Machine) arguments(s *scope, nodes []*ir.Node) (positional []Item, keywords *Object) {
	last := len(nodes) - 1
	if last < 0 || nodes[last] == nil || nodes[last].Op != ir.Builtin || nodes[last].Text != ir.Keywords {
		return m.items(s, nodes), nil
	}
	return m.items(s, nodes[:last]), AsObject(m.record(s, nodes[last]))
}

func isPositional(param *ir.Node) bool { return param.Text == "" || param.Text == ir.ClassMethod }

// bindByName gives a Python function its arguments.
func (m *Machine) bindByName(s *scope, fn *Func, args []Item, keywords *Object) {
	if fn.this != nil {
		args = slices.Concat([]Item{{Value: fn.this}}, args)
	}
	call, params := &Call{Args: args, Keywords: keywords}, fn.node.Kid(0).Kids
	for i, param := range params {
		name := param.Kid(0).Text
		v := call.Keyword(name)
		named := v != nil && keywords.fields[name] != nil
		switch {
		case param.Text == "...":
			v = m.NewList(call.Rest(i))
		case param.Text == ir.OtherKeywords:
			v = m.otherKeywords(keywords, params)
		case !named && isPositional(param) && (i < len(args) || !certain(args)):
			v = call.Arg(i)
		case v == nil:
			v = m.eval(fn.scope, param.Kid(2))
		case !named:
			v = m.orDefault(fn, param, v)
		}
		m.bind(s, param.Kid(0), v, true)
	}
}

// otherKeywords is the dict of the arguments that name no parameter.
func (m *Machine) otherKeywords(keywords *Object, params []*ir.Node) *Object {
	others := m.NewObject("")
	if keywords == nil {
		return others
	}
	others.Open, others.Param, others.Place = keywords.Open, keywords.Param, keywords.Place
	for _, key := range keywords.keys {
		if !slices.ContainsFunc(params, func(p *ir.Node) bool { return p.Kid(0).Text == key && (isPositional(p) || p.Text == ir.KeywordOnly) }) {
			m.setKey(others, keywords.keyValue(key), keywords.Get(key))
		}
	}
	return others
}

// orDefault is an argument that may be left out. Only a default with words in it says more than the unknown does.
func (m *Machine) orDefault(fn *Func, param *ir.Node, given Value) Value {
	switch fallback := m.eval(fn.scope, param.Kid(2)); fallback.(type) {
	case *Text, *List:
		return m.Either(given, fallback)
	}
	return given
}

func (m *Machine) entryArgument(fn *Func, param *ir.Node) Value {
	u := &Unknown{Name: param.Kid(0).Text, Place: fn.scope.place(param), Param: true}
	return m.orDefault(fn, param, m.unknownOf(fn.scope, param.Kid(1), u))
}

func (m *Machine) entryPositionals(fn *Func) []Item {
	var args []Item
	for i, param := range fn.node.Kid(0).Kids {
		if param.Text == "..." || (isPositional(param) && (i > 0 || fn.this == nil)) {
			args = append(args, Item{Value: m.entryArgument(fn, param), Spread: param.Text == "..."})
		}
	}
	return args
}

// entryKeywords is what an unseen caller passes by name, or nil.
func (m *Machine) entryKeywords(fn *Func) (keywords *Object) {
	for _, param := range fn.node.Kid(0).Kids {
		if param.Text != ir.KeywordOnly && param.Text != ir.OtherKeywords {
			continue
		}
		if keywords == nil {
			keywords = m.NewObject("")
		}
		if param.Text == ir.OtherKeywords {
			keywords.Open, keywords.Param = true, true
		} else {
			m.Set(keywords, param.Kid(0).Text, m.entryArgument(fn, param))
		}
	}
	return keywords
}
