package eval

import (
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxTurns is how often a loop with a known condition runs before the rest is taken as unknown.
const maxTurns = 256

func (m *Machine) loop(s *scope, n *ir.Node) flow {
	condition, body, step := n.Kid(0), n.Kid(1), n.Kid(2)
	for turn, turns := 0, turnsFor(s, n); turn < turns && !m.spent() && !m.hurried(); turn++ {
		holds, known := truth(m.eval(s, condition))
		if !known {
			break
		}
		if !holds {
			return proceeds
		}
		if f, done := m.turn(func() flow { return m.exec(s, body) }); done {
			return f
		}
		m.exec(s, step)
	}
	m.unsettle(s, n)
	m.eval(s, condition)
	m.maybe(func() flow { return m.exec(s, body) })
	return proceeds
}

// turnsFor bounds the unrolling of a loop. Only one that counts, or that works
// through a list until it is empty, is sure to end by what can be seen here.
func turnsFor(s *scope, loop *ir.Node) int {
	condition, step := loop.Kid(0), loop.Kid(2)
	switch measured := condition.Kid(0); {
	case condition == nil:
	case step != nil:
		return maxTurns
	case s.lang() == ir.Go && measured != nil && measured.Op == ir.Call && measured.Kid(0).Text == "len":
		return maxItems
	}
	return 0
}

// turn runs a loop's body once and says whether, and how, the loop ends.
func (m *Machine) turn(body func() flow) (f flow, done bool) {
	depth := len(m.path)
	f = body()
	m.path = m.path[:depth]
	if f == breaks {
		return proceeds, true
	}
	return f, f > breaks
}

// unsettle prepares for one turn that stands for all: a counter or a switch
// that the loop changes can no longer be relied on.
func (m *Machine) unsettle(s *scope, loop *ir.Node) {
	loop.Walk(func(n *ir.Node) bool {
		if n.Op != ir.Assign || n.Kid(0) == nil || n.Kid(0).Op != ir.Name {
			return n.Op != ir.Func
		}
		name := n.Kid(0).Text
		if cell := m.lookup(s, name); cell != nil {
			_, isText := cell.value.(*Text)
			_, isNil := cell.value.(Nil)
			if _, known := Const(cell.value); known && ((!isText && !isNil) || !extends(n)) {
				m.store(cell, m.Either(cell.value, &Unknown{Name: name}))
			}
		}
		return true
	})
}

// extends reports whether an assignment builds on the variable's old value.
func extends(assign *ir.Node) bool {
	found := false
	assign.Kid(1).Walk(func(n *ir.Node) bool {
		found = found || (n.Op == ir.Name && n.Text == assign.Kid(0).Text)
		return n.Op != ir.Binary || n.Kid(1) == nil || n.Kid(1).Op != ir.Num
	})
	return found
}

func (m *Machine) rangeOver(s *scope, n *ir.Node) flow {
	collection := m.eval(s, n.Kid(2))
	if _, unknown := collection.(*Unknown); unknown {
		m.unsettle(s, n.Kid(3))
	}
	ran := false
	f := m.iterate(collection, func(key, value Value) flow {
		ran = true
		inner := s.child()
		m.bind(inner, n.Kid(0), key, true)
		m.bind(inner, n.Kid(1), value, true)
		return m.exec(inner, n.Kid(3))
	})
	if !ran && !m.visited[n] {
		inner := s.child()
		m.bind(inner, n.Kid(0), &Unknown{}, true)
		m.bind(inner, n.Kid(1), &Unknown{}, true)
		m.postpone(pendingCode{arm: n.Kid(3), scope: inner})
	}
	if ran && m.frame.depth == 0 {
		m.visited[n], m.visited[n.Kid(3)] = true, true
	}
	return f
}

// iterate unrolls what is known of a collection, and runs body once for what is not.
func (m *Machine) iterate(collection Value, body func(key, value Value) flow) flow {
	keys, items := m.entries(collection)
	for i, it := range items {
		if m.spent() {
			m.escape(collection, &Call{})
			break
		}
		if m.hurried() {
			m.maybe(func() flow { return body(&Unknown{}, elementOf(collection)) })
			break
		}
		if it.Spread {
			it.Guard = append(m.newArms(2)[:1], it.Guard...)
			it.Value = elementOf(it.Value)
		}
		if f, done := m.turn(func() flow { return m.under(it.Guard, func() flow { return body(keys[i], it.Value) }) }); done {
			return f
		}
	}
	return proceeds
}

func elementOf(list Value) *Unknown {
	element := &Unknown{Param: FromParam(list), repeats: true}
	if u, ok := list.(*Unknown); ok {
		element.Place = u.Place
	}
	return element
}

// entries lists a collection's keys and values.
func (m *Machine) entries(collection Value) (keys []Value, items []Item) {
	if choice, ok := collection.(Choice); ok {
		for _, alt := range choice {
			altKeys, altItems := m.entries(alt.Value)
			keys, items = append(keys, altKeys...), append(items, guarded(altItems, alt.Guard)...)
		}
		return keys, items
	}
	if o := AsObject(collection); o != nil {
		for _, key := range o.keys {
			if held := o.fields[key].value; held != nil {
				keys, items = append(keys, o.keyValue(key)), append(items, Item{Value: held})
			}
		}
		if o.Open {
			keys, items = append(keys, &Unknown{}), append(items, Item{Value: &Unknown{Param: o.Param}, Spread: true})
		}
		return keys, items
	}
	if count, ok := collection.(Number); ok && count >= 0 && count <= maxTurns {
		items = make([]Item, int(count))
		for i := range items {
			items[i].Value = Number(i)
		}
	} else {
		items = Elements(collection)
	}
	counted := true
	for i, it := range items {
		counted = counted && !it.Spread
		if counted {
			keys = append(keys, Number(i))
		} else {
			keys = append(keys, &Unknown{})
		}
		counted = counted && len(it.Guard) == 0
	}
	return keys, items
}
