package eval

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// IsDict reports whether a value of Python code is a dict.
func IsDict(v Value) bool {
	o, ok := v.(*Object)
	return ok && o.typ == nil && o.Kind == ""
}

func (m *Machine) pythonBuiltin(s *scope, n *ir.Node) Value {
	if n.Text == ir.Let {
		inner := s.child()
		m.exec(inner, n.Kid(0))
		return m.eval(inner, n.Kid(1))
	}
	first := m.eval(s, n.Kid(0))
	switch n.Text {
	case ir.Decorate:
		return m.decorated(s, first, n.Kids[1:])
	case ir.Truth:
		return asCondition(first)
	case ir.Iterate:
		return m.iterable(first)
	case ir.Within:
		return m.within(first, m.eval(s, n.Kid(1)))
	case ir.Collect:
		if list, ok := first.(*List); ok {
			m.extend(list, appended(m.eval(s, n.Kid(1))))
		}
	case ir.Enter:
		if yielded, ok := first.(*List); ok {
			return m.anyOf(yielded)
		}
		return first
	}
	return &Unknown{}
}

func (m *Machine) extend(list *List, items []Item) {
	if items = slices.Concat(list.Items(), items); len(items) > maxItems {
		items = Elements(&Unknown{})
	}
	m.steps += len(items) / 8
	m.store(list.cell, sequence(items))
}

// appended is v as an element. What stands for each element of an unknown list is any number of them.
func appended(v Value) []Item {
	if text := ToText(v); len(text.Pieces) == 1 && text.Pieces[0].Hole != nil && text.Pieces[0].Hole.repeats {
		return []Item{{Value: v, Spread: true}}
	}
	return []Item{{Value: v}}
}

func hasSize(v Value) bool {
	return slices.ContainsFunc(Alternatives(v), func(alt Value) bool { _, ok := alt.(*List); return ok || IsDict(alt) })
}

// asCondition leaves v as it is, unless it is a collection, which is false when empty.
func asCondition(v Value) Value {
	if !hasSize(v) {
		return v
	}
	holds, known := agreed(flattenedChoice(v), func(alt Value) (bool, bool) {
		if list, ok := alt.(*List); ok {
			filled := slices.ContainsFunc(list.Items(), func(it Item) bool { return certain([]Item{it}) })
			return filled, filled || len(list.Items()) == 0
		}
		if o, ok := alt.(*Object); ok && IsDict(o) {
			filled := slices.ContainsFunc(o.keys, func(key string) bool { return has(o, Literal(key, o.Place)) == Bool(true) })
			return filled, filled || (len(o.keys) == 0 && !o.Open)
		}
		return truth(alt)
	})
	if known {
		return Bool(holds)
	}
	return &Unknown{}
}

func flattenedChoice(v Value) Choice {
	if choice, ok := v.(Choice); ok {
		return choice
	}
	return Choice{{Value: v}}
}

func (m *Machine) logicalBySize(isOr bool, left Value, right func() Value) Value {
	return m.conditional(asCondition(left), func(arm int) Value {
		if (arm == 0) == isOr {
			return left
		}
		return right()
	})
}

// iterable is what a loop goes through: a dict yields its keys.
func (m *Machine) iterable(v Value) Value {
	return m.each(v, func(v Value) Value {
		switch v.(type) {
		case *List, *Unknown, Nil:
			return v
		}
		if IsDict(v) {
			return m.objectEntries(v, "keys")
		}
		if members := m.EnumMembers(v); members != nil {
			return members
		}
		return &Unknown{Param: FromParam(v)}
	})
}

func (m *Machine) within(element, collection Value) Value {
	switch v := collection.(type) {
	case *Text:
		if found := testText("Contains", v, element); found != nil {
			return found
		}
	case *List:
		if _, ok := element.(*Unknown); !ok || !certain(v.Items()) || len(v.Items()) == 0 {
			return contains(v, element, ir.Python)
		}
		found := equals(element, v.Items()[0].Value, ir.Python)
		for _, it := range v.Items()[1:] {
			found = m.logical(true, found, func() Value { return equals(element, it.Value, ir.Python) })
		}
		return found
	}
	if IsDict(collection) {
		return has(collection, element)
	}
	return &Unknown{}
}

func fromEnd(items []Item, n int) Value {
	if at := len(items) - n; at >= 0 && certain(items[at:]) {
		return items[at].Value
	}
	return unknownAmong(items)
}

func (m *Machine) pythonOperator(op string, a, b Value) Value {
	list, extends := a.(*List)
	_, isText := a.(*Text)
	switch plain := strings.TrimSuffix(op, "="); {
	case op == "+=" && extends:
		m.extend(list, Elements(b))
		return list
	case plain == "+" && (hasSize(a) || hasSize(b)):
		return m.NewList(slices.Concat(Elements(a), Elements(b)))
	case plain == "%" && isText:
		return m.percent(a, b)
	case plain == "/" && (isText || all[*Text](Alternatives(b), false)):
		return Concat(a, Literal("/", fact.Place{}), b) // a path or a URL
	case plain == "|" && (IsDict(a) || IsDict(b)):
		merged := m.NewObject("")
		m.assignAll(merged, a)
		m.assignAll(merged, b)
		return merged
	case plain == "|" && b == (Nil{}):
		return a // an optional type
	case op == "+=":
		return arithmetic(plain, a, b)
	}
	return arithmetic(op, a, b)
}
