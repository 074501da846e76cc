package eval

import (
	"strconv"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (m *Machine) eval(s *scope, n *ir.Node) Value {
	if n == nil {
		return Nil{}
	}
	m.steps++
	switch n.Op {
	case ir.Str:
		return Literal(n.Text, s.place(n))
	case ir.Num:
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return Number(number)
		}
	case ir.Bool:
		return Bool(n.Text == "true")
	case ir.Nil:
		return Nil{}
	case ir.Name:
		return m.name(s, n)
	case ir.Concat:
		return m.interpolate(s, n)
	case ir.Member:
		holder := m.eval(s, n.Kid(0))
		if url, ok := holder.(*Text); ok && n.Text == "href" {
			return url
		}
		return m.member(s, holder, n.Text, n)
	case ir.Super:
		return m.inherited(s, n)
	case ir.Index:
		return m.index(s, m.eval(s, n.Kid(0)), m.eval(s, n.Kid(1)), n)
	case ir.Has:
		return has(m.eval(s, n.Kid(0)), m.eval(s, n.Kid(1)))
	case ir.Slice:
		return m.sliceExpr(s, n)
	case ir.Call, ir.New:
		return m.callExpr(s, n)
	case ir.Command:
		return m.command(s, n)
	case ir.Builtin:
		if s.lang() == ir.Python {
			return m.pythonBuiltin(s, n)
		}
		return m.shellBuiltin(s, n)
	case ir.List:
		if s.lang() == ir.Go {
			return Tuple(m.values(s, n.Kids))
		}
		return m.NewList(m.items(s, n.Kids))
	case ir.Record:
		return m.record(s, n)
	case ir.Composite:
		return m.composite(s, n, typeRef{s, n.Kid(0)})
	case ir.Binary:
		return m.binary(s, n)
	case ir.Unary:
		return m.unary(s, n)
	case ir.Cond:
		return m.operands(s, n, func(condition Value, operand func(int) Value) Value {
			return m.conditional(condition, func(i int) Value { return operand(1 + i) })
		})
	case ir.Is:
		return m.isOfType(s, m.eval(s, n.Kid(0)), n.Kid(1))
	case ir.Func:
		fn := &Func{node: n, scope: s}
		m.postpone(pendingCode{fn: fn})
		return fn
	case ir.Class:
		if s.lang() == ir.Python {
			return m.pythonClass(s, n)
		}
		return m.class(s, n)
	case ir.Load:
		return m.require(s, n.Text)
	case ir.Quoted:
		return Quote(m.eval(s, n.Kid(0)))
	case ir.Assign:
		v := m.eval(s, n.Kid(1))
		m.bind(s, n.Kid(0), v, false)
		return v
	case ir.Subshell:
		m.isolated(func() { m.exec(s.child(), n.Kid(0)) })
	case ir.PointerTo, ir.ListOf, ir.MapOf, ir.StructOf, ir.OtherType:
		return m.typeOf(s, n)
	case ir.Opaque:
		for _, kid := range n.Kids {
			m.exec(s, kid)
		}
		return &Unknown{Name: n.Text, Place: s.place(n)}
	default:
		if n.Op >= ir.Block {
			m.exec(s, n)
		}
	}
	return &Unknown{Place: s.place(n)}
}

func (m *Machine) name(s *scope, n *ir.Node) Value {
	if cell := m.lookup(s, n.Text); cell != nil && cell.value != nil {
		// A closure sees its function's variable as that function left it, unless a closure changes it.
		if cell.birth > 0 && cell.written < m.entryEpoch && s.lang() != ir.Shell && !m.closuresAssign(s.file)[n.Text] {
			return cell.value
		}
		return m.read(s, cell, n.Text)
	}
	if s.lang() == ir.Shell {
		return &Unknown{Name: n.Text, Place: s.place(n)}
	}
	return &Unknown{Name: n.Text, Path: n.Text, Place: s.place(n)}
}

func (m *Machine) require(s *scope, spec string) Value {
	loaded := m.load(s.file, spec)
	if mod, ok := loaded.(*Module); ok && len(mod.files) > 0 && mod.files[0].unit.CommonJS {
		return mod.declare(m, ir.DefaultExport).value
	}
	return loaded
}

func (m *Machine) interpolate(s *scope, n *ir.Node) Value {
	parts := m.values(s, n.Kids)
	for i, part := range parts {
		if list, ok := part.(*List); ok && s.lang() == ir.Shell {
			parts[i] = m.nth(list, 0) // $array is its first element
		} else if s.lang() == ir.Python {
			parts[i] = str(part)
		} else if ok {
			parts[i] = joinText(list.Items(), Literal(",", s.place(n)))
		}
	}
	return Concat(parts...)
}

func (m *Machine) values(s *scope, nodes []*ir.Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(s, n)
	}
	return values
}

// items evaluates the elements of a list or the arguments of a call.
func (m *Machine) items(s *scope, nodes []*ir.Node) []Item {
	items := make([]Item, 0, len(nodes))
	for _, n := range nodes {
		if n != nil && n.Op == ir.Spread {
			items = append(items, m.spread(s, m.eval(s, n.Kid(0)))...)
			continue
		}
		v := m.eval(s, n)
		if tuple, ok := v.(Tuple); ok && len(nodes) == 1 {
			return m.ListOf(tuple...).Items()
		}
		items = append(items, Item{Value: v})
	}
	return items
}

func (m *Machine) spread(s *scope, v Value) []Item {
	if s.lang() != ir.Shell {
		return Elements(v)
	}
	switch v := v.(type) {
	case *Text:
		return []Item{{Value: v}} // "${x[@]}" of a plain variable
	case Choice:
		var items []Item
		for _, alt := range v {
			items = append(items, guarded(m.spread(s, alt.Value), alt.Guard)...)
		}
		return items
	}
	return Elements(v)
}

func (m *Machine) record(s *scope, n *ir.Node) Value {
	o := &Object{Place: s.place(n), birth: m.epoch}
	for _, entry := range n.Kids {
		if entry.Op == ir.Spread {
			m.assignAll(o, m.eval(s, entry.Kid(0)))
		} else {
			m.setKey(o, m.eval(s, entry.Kid(0)), m.eval(s, entry.Kid(1)))
		}
	}
	if watcher, ok := m.model.(RecordWatcher); ok {
		watcher.Record(o, n)
	}
	return o
}

// assignAll copies the members of from, as {...from} does.
func (m *Machine) assignAll(to *Object, from Value) {
	keys, items := m.entries(from)
	for i, it := range items {
		key, known := Const(keys[i])
		switch {
		case it.Spread || !known:
			to.Open, to.Param = true, to.Param || FromParam(it.Value)
		case len(it.Guard) > 0:
			m.Set(to, key, m.Either(it.Value, to.Get(key)))
		default:
			m.setKey(to, keys[i], it.Value)
		}
	}
}

func (m *Machine) sliceExpr(s *scope, n *ir.Node) Value {
	v := m.eval(s, n.Kid(0))
	var from, to Value = Number(0), nil
	if n.Kid(1) != nil {
		from = m.eval(s, n.Kid(1))
	}
	if n.Kid(2) != nil {
		to = m.eval(s, n.Kid(2))
	}
	return m.slice(v, from, to)
}

// conditional evaluates arm 0 if the condition holds and arm 1 if not.
func (m *Machine) conditional(condition Value, arm func(i int) Value) Value {
	holds, known := truth(condition)
	switch {
	case !known:
		return m.forkValue(m.armsOf(condition), arm)
	case holds:
		return arm(0)
	}
	return arm(1)
}
