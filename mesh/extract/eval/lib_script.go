package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// regexpKind is the Kind of a regular expression literal; its member "source" is the pattern.
const regexpKind = "RegExp"

var quotesForShell = regexp.MustCompile(`(?i)quote|^shellescape$|^escapeshell`)

// scriptLibrary evaluates the JavaScript functions that argvs and paths are
// built with. It returns nil for any other.
func (m *Machine) scriptLibrary(c *Call) Value {
	switch receiver := c.Receiver.(type) {
	case *List:
		return m.listMethod(receiver, c)
	case *Text:
		return m.textMethod(receiver, c)
	case *Func:
		if c.Name == "bind" && len(c.Args) == 1 {
			return receiver.boundTo(c.Arg(0))
		}
		if c.Name == "call" {
			return m.inline(receiver.boundTo(c.Arg(0)), &Call{Args: c.Rest(1), Place: c.Place})
		}
	case *Unknown:
		if v := m.unknownMethod(receiver, c); v != nil {
			return v
		}
	}
	first := c.Arg(0)
	switch strings.TrimPrefix(c.Path, "node:") {
	case "String", "encodeURIComponent", "encodeURI", "JSON.stringify", "Object.freeze", "Promise.resolve",
		"util.promisify", "structuredClone", "Bun.which", "which", "which.sync":
		return first
	case "Array.from":
		if list, ok := first.(*List); ok && len(c.Args) == 1 {
			return m.NewList(list.Items())
		}
	case "path.join", "path.resolve", "path.posix.join":
		return joinPath(c.Args)
	case "URL":
		return ToText(first)
	case "RegExp":
		pattern := m.NewObject(regexpKind)
		m.Set(pattern, "source", first)
		return pattern
	case "Object.assign":
		if target := AsObject(first); target != nil {
			for _, arg := range c.Rest(1) {
				m.assignAll(target, arg.Value)
			}
		}
		return first
	case "Object.keys", "Object.values", "Object.entries":
		return m.objectEntries(first, c.Name)
	}
	if c.Path != "" && quotesForShell.MatchString(c.Name) {
		if list, ok := first.(*List); ok {
			return joinText(list.Items(), Literal(" ", c.Place))
		}
		return first
	}
	return nil
}

// unknownMethod follows the callbacks of a list that is itself not known.
func (m *Machine) unknownMethod(receiver *Unknown, c *Call) Value {
	if receiver.Path != "" && !strings.Contains(receiver.Path, ".") {
		return nil // a module or a global, not a list
	}
	if _, ok := c.Arg(0).(*Func); ok && (c.Name == "forEach" || c.Name == "map" || c.Name == "flatMap") {
		return m.listMethod(m.NewList(Elements(receiver)), c)
	}
	if c.Name == "join" && receiver.Path == "" {
		return joinText(Elements(receiver), c.Arg(0))
	}
	return nil
}

func (m *Machine) objectEntries(v Value, part string) Value {
	if AsObject(v) == nil {
		return &Unknown{Param: FromParam(v)}
	}
	keys, items := m.entries(v)
	for i := range items {
		switch {
		case items[i].Spread:
		case part == "keys":
			items[i].Value = keys[i]
		case part == "entries":
			items[i].Value = m.ListOf(keys[i], items[i].Value)
		}
	}
	return m.NewList(items)
}

func (m *Machine) listMethod(list *List, c *Call) Value {
	items := list.Items()
	switch c.Name {
	case "push":
		m.store(list.cell, sequence(slices.Concat(items, c.Args)))
	case "unshift":
		m.store(list.cell, sequence(slices.Concat(c.Args, items)))
	case "splice", "pop", "shift", "reverse", "sort", "fill":
		m.store(list.cell, sequence(rearranged(items, c)))
		if c.Name == "sort" {
			return list
		}
	case "concat":
		return m.NewList(slices.Concat(items, flattened(c.Args)))
	case "flat":
		return m.NewList(flattened(items))
	case "join":
		if len(c.Args) == 0 {
			return joinText(items, Literal(",", c.Place))
		}
		return joinText(items, c.Arg(0))
	case "slice":
		if len(c.Args) > 1 {
			return m.slice(list, c.Arg(0), c.Arg(1))
		}
		return m.slice(list, c.Arg(0), nil)
	case "includes":
		return contains(list, c.Arg(0), ir.Script)
	case "filter":
		return m.filter(items, c.Arg(0))
	case "map", "flatMap", "forEach":
		return m.mapList(list, c)
	case "find", "at":
		return m.Either(m.anyOf(list), Nil{})
	default:
		return nil
	}
	return &Unknown{}
}

// rearranged is a list's contents after a method that moves its elements.
func rearranged(items []Item, c *Call) []Item {
	at, atKnown := asNumber(c.Arg(0))
	count, countKnown := c.Arg(1).(Number)
	end := int(at) + int(count)
	switch {
	case c.Name == "splice" && atKnown && countKnown && at >= 0 && count >= 0 && end <= len(items) && certain(items[:end]):
		return slices.Concat(items[:int(at)], c.Rest(2), items[end:])
	case c.Name == "shift" && len(items) > 0 && certain(items[:1]):
		return items[1:]
	case c.Name == "pop" && len(items) > 0 && certain(items[len(items)-1:]):
		return items[:len(items)-1]
	}
	return Elements(&Unknown{Place: c.Place})
}

func flattened(items []Item) []Item {
	var flat []Item
	for _, it := range items {
		switch v := it.Value.(type) {
		case *List:
			flat = append(flat, guarded(v.Items(), it.Guard)...)
		case Choice:
			flat = append(flat, guarded(flattened(v), it.Guard)...)
		default:
			flat = append(flat, it)
		}
	}
	return flat
}

func (m *Machine) filter(items []Item, test Value) Value {
	var kept []Item
	for _, it := range items {
		verdict := it.Value
		if _, ok := test.(*Func); ok {
			verdict = m.Apply(test, it.Value, &Unknown{})
		}
		// Dropping what may fail the test would shift the words after it.
		if holds, known := truth(verdict); holds || !known || it.Spread {
			kept = append(kept, it)
		}
	}
	return m.NewList(kept)
}

func (m *Machine) mapList(list *List, c *Call) Value {
	callback, ok := c.Arg(0).(*Func)
	if !ok {
		if u, isUnknown := c.Arg(0).(*Unknown); isUnknown && (u.Path == "String" || quotesForShell.MatchString(u.Name)) {
			return list
		}
		return nil
	}
	result := m.NewList(nil)
	m.iterate(list, func(key, element Value) flow {
		mapped := []Item{{Value: m.Apply(callback, element, key)}}
		if c.Name == "flatMap" {
			mapped = flattened(mapped)
		} else if u, ok := element.(*Unknown); ok && u.repeats {
			mapped[0] = Item{Value: &Unknown{Place: u.Place, Param: u.Param}, Spread: true}
		}
		m.store(result.cell, sequence(slices.Concat(result.Items(), mapped)))
		return proceeds
	})
	return result
}

func (m *Machine) textMethod(text *Text, c *Call) Value {
	switch c.Name {
	case "toString":
		return text
	case "trim", "trimStart", "trimEnd":
		return trimText(text, strings.TrimSpace)
	case "toLowerCase":
		return mapText(text, strings.ToLower)
	case "toUpperCase":
		return mapText(text, strings.ToUpper)
	case "concat":
		return Concat(text, joinText(c.Args, Nil{}))
	case "split":
		if pattern := compiled(c.Arg(0)); pattern != nil && pattern.MatchString(" ") {
			return m.NewList(words(text))
		}
		return m.split(text, c.Arg(0))
	case "replace", "replaceAll":
		pattern := compiled(c.Arg(0))
		if pattern == nil {
			return replace(text, c.Arg(0), c.Arg(1))
		}
		if !pattern.MatchString(text.String()) {
			return text
		}
		if with, known := Const(c.Arg(1)); known && !strings.Contains(with, "$") {
			return trimText(text, func(s string) string { return pattern.ReplaceAllLiteralString(s, with) })
		}
		return nil
	}
	return testText(c.Name, text, c.Arg(0))
}

func compiled(v Value) *regexp.Regexp {
	o := AsObject(v)
	if o == nil || o.Kind != regexpKind {
		return nil
	}
	source, known := Const(o.Get("source"))
	pattern, err := regexp.Compile(source)
	if !known || err != nil {
		return nil
	}
	return pattern
}
