package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// computedKey starts the stand-in name of a map entry whose key is not known.
const computedKey = "\x00"

func length(v Value) Value {
	if _, ok := v.(Nil); ok {
		return Number(0)
	}
	if list, ok := v.(*List); ok && certain(list.Items()) {
		return Number(len(list.Items()))
	}
	if text, ok := Const(v); ok {
		return Number(len(text))
	}
	return &Unknown{}
}

func (m *Machine) index(s *scope, holder, key Value, at *ir.Node) Value {
	return m.each(holder, func(holder Value) Value {
		name, known := Const(key)
		switch v := holder.(type) {
		case *Func, *Type:
			return v // an instantiation of something generic
		case *List:
			if i, ok := asNumber(key); ok {
				if i < 0 && s.lang() == ir.Python {
					return fromEnd(v.Items(), int(-i))
				}
				return m.nth(v, int(i))
			}
			return m.anyOf(v)
		case *Unknown:
			if s.lang() == ir.Python && isGeneric(v) {
				return m.generic(v, key)
			}
			if strings.HasPrefix(v.Path, ArgvPath) {
				word := v.derive("["+name, "", s.place(at))
				word.Path = ArgvPath
				return word
			}
		case *Text:
			if i, ok := key.(Number); ok && s.lang() == ir.Go {
				return m.slice(v, i, i+1)
			}
		case Nil:
			return v
		}
		if o := AsObject(holder); o != nil && !known {
			m.announceLookup(o, key)
			return m.Either(m.anyOf(o), Nil{})
		} else if o != nil && o.isMap && o.hasComputedKeys() && o.fields[name] == nil {
			return &Unknown{}
		}
		if !known {
			return &Unknown{Place: s.place(at), Param: FromParam(holder)}
		}
		return m.member(s, holder, name, at)
	})
}

// ComparedWith lists the words that the unknown has been tested against, in the order of the source.
func (u *Unknown) ComparedWith() []Piece {
	var all []Piece
	for test := u.derived; test != nil; test = test.next {
		all = append(all, test.Equals...)
	}
	slices.SortFunc(all, func(a, b Piece) int { return cmp.Or(a.Place.Compare(b.Place), strings.Compare(a.Text, b.Text)) })
	return all
}

// Selector is a Model that wants to know when an unknown picks among the entries of a map.
type Selector interface {
	Select(key *Unknown, names []Value, entries []Item)
}

func (m *Machine) announceLookup(table *Object, key Value) {
	selector, watching := m.model.(Selector)
	for _, alt := range Alternatives(key) {
		if u, ok := alt.(*Unknown); ok && watching {
			names, entries := m.entries(table)
			selector.Select(u, names, entries)
		}
	}
}

// Members lists the values of an object's members that have been set.
func Members(o *Object) []Value {
	members := make([]Value, len(o.keys))
	for i, key := range o.keys {
		members[i] = o.Get(key)
	}
	return members
}

// anyOf is the value of an element whose position is not known.
func (m *Machine) anyOf(collection Value) Value {
	_, items := m.entries(collection)
	var values []Value
	for _, it := range items {
		if it.Spread {
			it.Value = elementOf(it.Value)
		}
		values = append(values, it.Value)
	}
	if len(values) == 0 {
		return &Unknown{}
	}
	return m.Either(values...)
}

// nth returns an element of a list or one result of a call.
func (m *Machine) nth(v Value, i int) Value {
	switch v := v.(type) {
	case Tuple:
		if i < len(v) {
			return v[i]
		}
	case *List:
		return itemAt(v.Items(), i)
	case Choice:
		return m.each(v, func(alt Value) Value { return m.nth(alt, i) })
	case *Unknown:
		return v.derive("["+strconv.Itoa(i), "", v.Place)
	default:
		// A model answers a call with the first of its results alone.
		if i == 0 {
			return v
		}
	}
	return &Unknown{}
}

func itemAt(items []Item, i int) Value {
	switch {
	case i >= 0 && i < len(items) && certain(items[:i+1]):
		return items[i].Value
	case certain(items):
		return Nil{}
	}
	return unknownAmong(items)
}

// unknownAmong is a part of a list that cannot be told from the rest.
func unknownAmong(items []Item) *Unknown {
	return &Unknown{Param: slices.ContainsFunc(items, func(it Item) bool { return FromParam(it.Value) })}
}

// slice cuts a list or a text. A nil end is the end.
func (m *Machine) slice(v, from, to Value) Value {
	start, startKnown := asNumber(from)
	end, endKnown := asNumber(to)
	bounds := func(size int) (int, int, bool) {
		i, j := int(start), size
		if endKnown {
			j = min(int(end), size)
		}
		return min(i, j), j, startKnown && (endKnown || to == nil) && i >= 0 && j >= 0
	}
	return m.each(v, func(v Value) Value {
		switch v := v.(type) {
		case *List:
			items := v.Items()
			if i, j, ok := bounds(len(items)); ok && certain(items[:i]) && (to == nil || certain(items[:j])) {
				return m.NewList(items[i:j:j])
			}
			return unknownAmong(items)
		case *Unknown:
			return &Unknown{Name: v.Name, Place: v.Place, Param: v.Param, Path: v.Path}
		case Nil:
			return v
		}
		if text, known := Const(v); known {
			if i, j, ok := bounds(len(text)); ok {
				return mapText(v, func(string) string { return text[i:j] })
			}
		}
		return &Unknown{}
	})
}

func has(holder, key Value) Value {
	name, known := Const(key)
	if _, ok := holder.(Nil); ok {
		return Bool(false)
	}
	if o := AsObject(holder); o != nil && known && !o.Open && !o.hasComputedKeys() {
		cell := o.fields[name]
		if cell == nil || cell.value == nil {
			return Bool(false)
		}
		if _, sometimes := cell.value.(Choice); !sometimes {
			return Bool(true)
		}
	}
	return &Unknown{}
}

func (o *Object) hasComputedKeys() bool { return o.fields[computedKey] != nil }

func (o *Object) keyValue(key string) Value {
	if strings.HasPrefix(key, computedKey) {
		return &Unknown{}
	}
	if at, ok := o.keyPlaces[key]; ok {
		return Literal(key, at)
	}
	return Literal(key, o.Place)
}

func (m *Machine) setKey(o *Object, key, v Value) {
	name, known := Const(key)
	if !known {
		name = computedKey
		if o.hasComputedKeys() {
			name += strconv.Itoa(len(o.keys))
		}
		o.Open = o.Open || !o.isMap
	} else if text, ok := key.(*Text); ok {
		if o.keyPlaces == nil {
			o.keyPlaces = map[string]fact.Place{}
		}
		o.keyPlaces[name] = text.Place()
	}
	m.Set(o, name, v)
}

func (m *Machine) setElement(list *List, key, v Value) {
	items := slices.Clone(list.Items())
	if i, ok := asNumber(key); ok && i >= 0 && int(i) < len(items) && certain(items[:int(i)+1]) {
		items[int(i)].Value = m.copied(v)
	} else {
		items = append(items, Item{Value: v, Guard: m.newArms(2)[:1]})
	}
	m.store(list.cell, sequence(items))
}
