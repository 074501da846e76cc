package eval

import (
	"slices"
	"strings"
)

// Python's lists and dicts. A tuple or a set is a list.

func (m *Machine) pythonCollections(s *scope, c *Call) Value {
	first := c.Arg(0)
	switch c.Path {
	case "list", "tuple", "set", "frozenset", "copy.copy", "copy.deepcopy":
		if IsDict(first) && strings.HasPrefix(c.Path, "copy.") {
			return m.dictMethod(AsObject(first), &Call{Name: "copy"})
		} else if hasSize(first) || !strings.HasPrefix(c.Path, "copy.") {
			return m.NewList(Elements(m.iterable(first)))
		}
		return first
	case "sorted":
		return m.sorted(Elements(m.iterable(first)))
	case "reversed":
		items := slices.Clone(Elements(first))
		slices.Reverse(items)
		return m.NewList(items)
	case "len":
		if !IsDict(first) {
			return length(first)
		}
	case "dict":
		made := m.NewObject("")
		m.dictMethod(made, &Call{Name: "update", Args: c.Args, Keywords: c.Keywords})
		return made
	case "enumerate":
		keys, items := m.entries(m.iterable(first))
		items = slices.Clone(items)
		for i, it := range items {
			if !it.Spread {
				items[i].Value = m.ListOf(arithmetic("+", keys[i], c.Given(1, "start")), it.Value)
			}
		}
		return m.NewList(items)
	case "filter":
		return m.filter(Elements(m.iterable(c.Arg(1))), first)
	case "map":
		mapped := m.NewList(nil)
		m.iterate(m.iterable(c.Arg(1)), func(_, element Value) flow {
			m.extend(mapped, appended(m.callWith(s, first, []Item{{Value: element}}, c)))
			return proceeds
		})
		return mapped
	}
	return nil
}

func (m *Machine) pythonListMethod(list *List, c *Call) Value {
	switch c.Name {
	case "append", "add":
		m.extend(list, appended(c.Arg(0)))
	case "extend", "update":
		m.extend(list, Elements(m.iterable(c.Arg(0))))
	case "insert":
		return m.listMethod(list, &Call{Name: "splice", Args: m.ListOf(c.Arg(0), Number(0), c.Arg(1)).Items(), Place: c.Place})
	case "copy":
		return m.NewList(list.Items())
	case "clear":
		m.store(list.cell, sequence(nil))
	case "pop":
		if c.Arg(0) == Number(0) {
			defer m.listMethod(list, &Call{Name: "shift", Place: c.Place})
			return itemAt(list.Items(), 0)
		} else if len(c.Args) == 0 {
			defer m.listMethod(list, c)
			return fromEnd(list.Items(), 1)
		}
		fallthrough
	case "remove", "reverse", "sort":
		m.store(list.cell, sequence(Elements(&Unknown{Place: c.Place})))
	default:
		return nil
	}
	return &Unknown{}
}

func (m *Machine) dictMethod(dict *Object, c *Call) Value {
	switch c.Name {
	case "keys", "values":
		return m.objectEntries(dict, c.Name)
	case "items":
		return m.objectEntries(dict, "entries")
	case "copy":
		clone := m.NewObject("")
		m.assignAll(clone, dict)
		return clone
	case "update":
		if len(c.Args) > 0 && hasSize(c.Arg(0)) && !IsDict(c.Arg(0)) {
			dict.Open = true
		} else if len(c.Args) > 0 {
			m.assignAll(dict, c.Arg(0))
		}
		if c.Keywords != nil {
			m.assignAll(dict, c.Keywords)
		}
		return Nil{}
	case "get", "pop", "setdefault":
		return m.dictEntry(dict, c)
	}
	return nil
}

func (m *Machine) dictEntry(dict *Object, c *Call) Value {
	key, known := Const(c.Arg(0))
	if !known {
		return m.Either(m.anyOf(dict), c.Arg(1))
	}
	held := (&Call{Keywords: dict, Place: c.Place}).Keyword(key)
	if held == nil {
		held = Nil{}
	}
	if _, isText := c.Arg(1).(*Text); isText || !dict.Open {
		held = m.coalesce(held, func() Value { return c.Arg(1) })
	}
	if cell := dict.fields[key]; c.Name == "pop" && cell != nil {
		m.store(cell, Nil{})
	} else if c.Name == "setdefault" {
		m.setKey(dict, c.Arg(0), held)
	}
	return held
}
