package eval

import (
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

type scope struct {
	parent *scope
	file   *fileScope
	vars   []variable
}

type variable struct {
	name string
	cell *Cell
}

func (s *scope) child() *scope { return &scope{parent: s, file: s.file} }

func (s *scope) lang() ir.Lang { return s.file.unit.Lang }

func (s *scope) place(n *ir.Node) fact.Place {
	at := n.Place
	if at.File == "" {
		at.File = s.file.unit.Path
	}
	return at
}

func (s *scope) own(name string) *Cell {
	for i := len(s.vars) - 1; i >= 0; i-- {
		if s.vars[i].name == name {
			return s.vars[i].cell
		}
	}
	return nil
}

func (m *Machine) define(s *scope, name string, v Value) {
	v = m.copied(v)
	switch cell := s.own(name); {
	case s.parent == nil:
		m.store(s.file.module.declare(m, name), v)
	case cell != nil:
		m.store(cell, v)
	default:
		s.vars = append(s.vars, variable{name, m.newCell(v)})
	}
}

// lookup finds a variable, or returns nil.
func (m *Machine) lookup(s *scope, name string) *Cell {
	for inner := s; inner != nil; inner = inner.parent {
		if cell := inner.own(name); cell != nil {
			return cell
		}
	}
	return m.global(s.file, name)
}

// read returns a cell's value. If the cell is older than the entry and some
// function assigns to its name, it may hold something else by now.
func (m *Machine) read(s *scope, cell *Cell, name string) Value {
	v := cell.value
	if cell.written >= m.entryEpoch || !s.file.module.assigns(name) {
		return v
	}
	later := &Unknown{Name: name}
	if list, ok := v.(*List); ok {
		if list.cell.written >= m.entryEpoch {
			return v
		}
		later.Param = true // it is for the entry's callers to fill the list
		m.store(list.cell, sequence(append(guarded(list.Items(), nil), Item{Value: later, Spread: true})))
		return v
	}
	return m.Either(v, later)
}

// closuresAssign lists the names that a file's functions within functions change.
func (m *Machine) closuresAssign(file *fileScope) map[string]bool {
	if m.captured[file] == nil {
		m.captured[file] = map[string]bool{}
		file.unit.Walk(func(outer *ir.Node) bool {
			if outer.Op == ir.Func {
				outer.Kid(2).Walk(func(n *ir.Node) bool {
					if n.Op == ir.Func {
						noteAssigned(n, m.captured[file])
					}
					return n.Op != ir.Func
				})
			}
			return outer.Op != ir.Func
		})
	}
	return m.captured[file]
}

// bind gives the names in a pattern their parts of v.
func (m *Machine) bind(s *scope, pattern *ir.Node, v Value, declare bool) {
	if pattern == nil {
		return
	}
	switch pattern.Op {
	case ir.Name:
		m.bindName(s, pattern, v, declare)
	case ir.Param:
		m.bind(s, pattern.Kid(0), m.withDefault(s, v, pattern.Kid(2)), declare)
	case ir.List:
		for i, element := range pattern.Kids {
			if element != nil && element.Op == ir.Spread {
				m.bind(s, element.Kid(0), m.slice(v, Number(i), nil), declare)
			} else {
				m.bind(s, element, m.nth(v, i), declare)
			}
		}
	case ir.Record:
		for _, entry := range pattern.Kids {
			if entry.Op == ir.Spread {
				m.bind(s, entry.Kid(0), v, declare)
			} else {
				m.bind(s, entry.Kid(1), m.index(s, v, m.eval(s, entry.Kid(0)), entry), declare)
			}
		}
	default:
		m.assignThrough(s, pattern, v)
	}
}

func (m *Machine) bindName(s *scope, pattern *ir.Node, v Value, declare bool) {
	name := pattern.Text
	if u, ok := v.(*Unknown); ok && u.Name == "" {
		u.Name = name
	}
	if name == "_" && s.lang() == ir.Go {
		return
	}
	if declare {
		m.define(s, name, v)
		return
	}
	cell := m.lookup(s, name)
	if cell == nil {
		cell = s.file.module.declare(m, name)
		cell.value = &Unknown{Name: name, Place: s.place(pattern)}
	}
	m.store(cell, m.copied(v))
}

func (m *Machine) withDefault(s *scope, v Value, fallback *ir.Node) Value {
	if fallback == nil {
		return v
	}
	return m.coalesce(v, func() Value { return m.eval(s, fallback) })
}

// assignThrough writes to a member, an element or a pointer's target.
func (m *Machine) assignThrough(s *scope, target *ir.Node, v Value) {
	holder := m.eval(s, target.Kid(0))
	var key Value
	if target.Op == ir.Index {
		key = m.eval(s, target.Kid(1))
	}
	m.each(holder, func(holder Value) Value {
		pointer, isPointer := holder.(Pointer)
		list, isList := holder.(*List)
		object := AsObject(holder)
		switch {
		case target.Op == ir.Unary && isPointer:
			m.store(pointer.cell, m.copied(v))
		case target.Op == ir.Unary && isList:
			m.store(list.cell, sequence(Elements(v)))
		case target.Op == ir.Unary && object != nil:
			m.overwrite(object, v)
		case target.Op == ir.Member && isList && target.Text == "length" && s.lang() == ir.Script:
			m.store(list.cell, sequence(Elements(m.slice(list, Number(0), v))))
		case target.Op == ir.Member && object == nil && target.Text == "pathname" && target.Kid(0).Op == ir.Name:
			m.bindName(s, target.Kid(0), ResolveURL(holder, v), false)
		case target.Op == ir.Slice && isList:
			m.store(list.cell, sequence(Elements(&Unknown{Place: s.place(target)})))
		case target.Op == ir.Index && isList:
			m.setElement(list, key, v)
		case target.Op == ir.Index && object != nil:
			m.setKey(object, key, v)
		case target.Op == ir.Member && object != nil:
			m.Set(m.owner(object, target.Text), target.Text, v)
		default:
			if module, ok := holder.(*Module); ok && target.Op == ir.Member {
				m.export(module, target.Text, askedFor{})
				m.store(module.declare(m, target.Text), v)
			}
		}
		return Nil{}
	})
}

func (m *Machine) overwrite(target *Object, v Value) {
	from := AsObject(v)
	if from == nil {
		m.forget(target, map[*Object]bool{})
		return
	}
	for _, key := range target.keys {
		m.store(target.fields[key], from.Get(key))
	}
	for _, key := range from.keys {
		m.Set(target, key, from.Get(key))
	}
	target.Open, target.Data = from.Open, from.Data
}
