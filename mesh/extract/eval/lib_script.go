package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// regexpKind is the Kind of a regular expression literal; its member "source" is the pattern.
const regexpKind = "RegExp"

// iterators are the methods whose callbacks are followed, also on a list that is not known.
var iterators = []string{"forEach", "map", "flatMap", "reduce"}

var quotesForShell = lazy.Regexp(`(?i)quote|^shellescape$|^escapeshell`)

// scriptLibrary evaluates the JavaScript functions that argvs and paths are
// built with. It returns nil for any other.
func (m *Machine) scriptLibrary(c *Call) Value {
	switch receiver := c.Receiver.(type) {
	case *List:
		return m.listMethod(receiver, c)
	case *Text:
		return m.textMethod(receiver, c)
	case *Func:
		return m.functionMethod(receiver, c)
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
		return ResolveURL(c.Arg(1), first)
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
	if c.Path != "" && quotesForShell().MatchString(c.Name) {
		return Quote(first)
	}
	return nil
}

// partial is `(...rest) => fn(...given, ...rest)`.
var partial = ir.Make(ir.Func, "", ir.Make(ir.List, "", ir.Make(ir.Param, "...", ir.Make(ir.Name, "rest"))), nil,
	ir.Make(ir.Return, "", ir.Make(ir.Call, "", ir.Make(ir.Name, "fn"),
		ir.Make(ir.Spread, "", ir.Make(ir.Name, "given")), ir.Make(ir.Spread, "", ir.Make(ir.Name, "rest")))))

func (m *Machine) functionMethod(fn *Func, c *Call) Value {
	bound := fn.boundTo(c.Arg(0))
	switch c.Name {
	case "call":
		return m.inline(bound, &Call{Args: c.Rest(1), Place: c.Place})
	case "apply":
		return m.inline(bound, &Call{Args: Elements(c.Arg(1)), Place: c.Place})
	case "bind":
		if len(c.Args) <= 1 {
			return bound
		}
		s := fn.scope.child()
		m.define(s, "fn", bound)
		m.define(s, "given", m.NewList(c.Rest(1)))
		return &Func{node: partial, scope: s}
	}
	return nil
}

// unknownMethod follows the callbacks of a list that is itself not known.
func (m *Machine) unknownMethod(receiver *Unknown, c *Call) Value {
	if list, ok := c.Arg(0).(*List); ok && receiver.Name == "push" && c.Name == "apply" {
		return m.listMethod(list, &Call{Name: "push", Args: Elements(c.Arg(1))})
	}
	if receiver.Path != "" && !strings.Contains(receiver.Path, ".") {
		return nil // a module or a global, not a list
	}
	if _, ok := c.Arg(0).(*Func); ok && slices.Contains(iterators, c.Name) {
		return m.listMethod(m.NewList(Elements(receiver)), c)
	}
	if strings.HasPrefix(c.Name, "replace") && receiver.Path == "" && matchesQuote(c.Arg(0)) {
		return receiver // escaped for a shell, it is still that word
	}
	if c.Name == "join" && receiver.Path == "" {
		return joinText(Elements(receiver), c.Arg(0))
	}
	return nil
}

func matchesQuote(sought Value) bool {
	if pattern := compiled(sought); pattern != nil {
		return !pattern.MatchString("a") && (pattern.MatchString("'") || pattern.MatchString(`"`))
	}
	text, _ := Const(sought)
	return text == "'" || text == `"`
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
	case "reduce":
		return m.reduce(list, c)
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
		switch u, isUnknown := c.Arg(0).(*Unknown); {
		case isUnknown && u.Path == "String":
			return list
		case isUnknown && quotesForShell().MatchString(u.Name):
			return m.NewList(quoteEach(list.Items()))
		}
		return nil
	}
	result := m.NewList(nil)
	m.iterate(list, func(key, element Value) flow {
		mapped := []Item{{Value: m.Apply(callback, element, key)}}
		if c.Name == "flatMap" {
			mapped = flattened(mapped)
		} else if u, ok := element.(*Unknown); ok && u.repeats && !strings.HasPrefix(ToText(mapped[0].Value).String(), "-") {
			mapped[0] = Item{Value: &Unknown{Place: u.Place, Param: u.Param}, Spread: true}
		}
		m.store(result.cell, sequence(slices.Concat(result.Items(), mapped)))
		return proceeds
	})
	return result
}

func (m *Machine) reduce(list *List, c *Call) Value {
	if len(c.Args) != 2 {
		return nil
	}
	total := m.newCell(c.Arg(1))
	m.iterate(list, func(key, element Value) flow {
		m.store(total, m.Apply(c.Arg(0), total.value, element, key))
		return proceeds
	})
	return total.value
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
