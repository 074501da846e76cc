package eval

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// ArgvPath is the Path of a Go program's arguments, and of any slice or element of them.
const ArgvPath = "os.Args"

var goPredeclared = setOf(`any append bool byte cap clear close comparable complex copy delete error float32 float64 int int8
	int16 int32 int64 len make max min new panic print println recover rune string uint uint8 uint16 uint32 uint64 uintptr`)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for _, name := range strings.Fields(names) {
		set[name] = true
	}
	return set
}

var goConstants = func() map[string]func(fact.Place) Value {
	constants := map[string]func(fact.Place) Value{}
	for _, method := range strings.Fields("Get Head Post Put Patch Delete Options Connect Trace") {
		for _, pkg := range []string{"net/http", "github.com/gofiber/fiber/v2", "github.com/gofiber/fiber/v3", "github.com/go-resty/resty/v2"} {
			constants[pkg+".Method"+method] = func(at fact.Place) Value { return Literal(strings.ToUpper(method), at) }
		}
		constants["github.com/labstack/echo/v4."+strings.ToUpper(method)] = constants["net/http.Method"+method]
	}
	units := map[string]time.Duration{
		"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond,
		"Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
	}
	for name, unit := range units {
		constants["time."+name] = func(fact.Place) Value { return Number(unit) }
	}
	return constants
}()

// goLibrary evaluates the functions of Go and its standard library that
// names and paths are built with. It returns nil for any other.
func (m *Machine) goLibrary(s *scope, c *Call) Value {
	first := c.Arg(0)
	switch c.Path {
	case "append":
		list := m.NewList(slices.Concat(Elements(first), m.copiedItems(c.Rest(1))))
		list.typ = dynamicType(first)
		return list
	case "len":
		return length(first)
	case "make":
		return m.makeValue(s, c)
	case "new":
		if o := m.newStruct(typeRef{s, c.Node.Kid(1)}); o != nil {
			return o
		}
		return Pointer{m.newCell(Nil{})}
	case "copy":
		if list, ok := first.(*List); ok {
			m.store(list.cell, sequence(Elements(c.Arg(1))))
		}
		return &Unknown{}
	case "string", "int", "int32", "int64", "uint", "uint32", "uint64", "float64", "any", "time.Duration", "slices.Clip",
		"net/url.PathEscape", "net/url.QueryEscape", "net/http.HandlerFunc", "os.ExpandEnv":
		return first
	case "slices.Clone", "slices.Collect", "slices.Values":
		return m.NewList(Elements(first))
	case "slices.Sorted":
		return m.sorted(Elements(first))
	case "slices.Concat":
		var items []Item
		for _, arg := range c.Args {
			items = append(items, guarded(Elements(arg.Value), arg.Guard)...)
		}
		return m.NewList(items)
	case "slices.Contains":
		return contains(first, c.Arg(1), ir.Go)
	case "cmp.Or":
		return m.logical(true, first, func() Value { return c.Arg(1) })
	case "sync.Once.Do":
		m.Apply(first)
		return Nil{}
	case "sync.OnceValue", "sync.OnceValues", "sync.OnceFunc":
		return first
	case "errors.New", "fmt.Errorf":
		return m.NewObject("error")
	case "os/exec.LookPath":
		return Tuple{first, &Unknown{}}
	case ir.TypeOf:
		if typ := dynamicType(first); typ != nil {
			return typ
		}
		return &Unknown{}
	case "maps.Keys", "maps.Values":
		keys, items := m.entries(first)
		if items = slices.Clone(items); c.Path == "maps.Keys" {
			for i := range items {
				items[i].Value = keys[i]
			}
		}
		return m.NewList(items)
	}
	if v := m.goReflect(s, c); v != nil {
		return v
	}
	return m.goStrings(c)
}

func (m *Machine) sorted(items []Item) *List {
	return m.NewList(slices.SortedStableFunc(slices.Values(items), func(a, b Item) int {
		return strings.Compare(ToText(a.Value).String(), ToText(b.Value).String())
	}))
}

func (m *Machine) copiedItems(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Value = m.copied(items[i].Value)
	}
	return items
}

func (m *Machine) makeValue(s *scope, c *Call) Value {
	typ := typeRef{s, c.Node.Kid(1)}
	named, _ := m.typeOf(s, typ.node).(*Type)
	switch shape := m.underlying(typ); {
	case shape.is(ir.MapOf):
		return &Object{typ: named, isMap: true, birth: m.epoch}
	case shape.is(ir.ListOf):
		size, _ := asNumber(c.Arg(1))
		list := m.ListOf(slices.Repeat([]Value{Nil{}}, int(max(0, min(size, maxTurns))))...)
		list.typ = named
		return list
	}
	return &Unknown{}
}

func (m *Machine) goStrings(c *Call) Value {
	first := c.Arg(0)
	other, otherKnown := Const(c.Arg(1))
	switch c.Path {
	case "fmt.Sprintf":
		return sprintf(first, c)
	case "fmt.Sprint", "strconv.Itoa":
		return joinText(c.Args, Nil{})
	case "strings.Join":
		return joinText(Elements(first), c.Arg(1))
	case "path.Join", "path/filepath.Join":
		return joinPath(c.Args)
	case "net/url.JoinPath":
		return Tuple{joinPath(c.Args), Nil{}}
	case "strings.Fields":
		return m.NewList(words(first))
	case "strings.Split":
		return m.split(first, c.Arg(1))
	case "strings.ToLower":
		return mapText(first, strings.ToLower)
	case "strings.ToUpper":
		return mapText(first, strings.ToUpper)
	case "strings.TrimSpace":
		return trimText(first, strings.TrimSpace)
	case "strings.ReplaceAll", "strings.Replace":
		return replace(first, c.Arg(1), c.Arg(2))
	case "strings.Cut":
		if text, known := Const(first); known && otherKnown {
			before, after, found := strings.Cut(text, other)
			at := ToText(first).Place()
			return Tuple{Literal(before, at), Literal(after, at), Bool(found)}
		}
	}
	if trim := goTrims[c.Path]; trim != nil && otherKnown {
		return trimText(first, func(s string) string { return trim(s, other) })
	}
	return testText(strings.TrimPrefix(c.Path, "strings."), first, c.Arg(1))
}

var goTrims = map[string]func(string, string) string{
	"strings.TrimPrefix": strings.TrimPrefix, "strings.TrimSuffix": strings.TrimSuffix,
	"strings.Trim": strings.Trim, "strings.TrimLeft": strings.TrimLeft, "strings.TrimRight": strings.TrimRight,
}

var formatVerb = lazy.Regexp(`%[-+# 0-9.]*(?:\[(\d+)\])?[-+# 0-9.]*[a-zA-Z%]`)

func sprintf(format Value, c *Call) Value {
	out := &Text{}
	next := 1
	for _, p := range ToText(format).Pieces {
		done := 0
		for _, match := range formatVerb().FindAllStringSubmatchIndex(p.Text, -1) {
			head := p
			head.Text, head.Place.Col = p.Text[done:match[0]], p.Place.Col+done
			done = match[1]
			if p.Text[done-1] == '%' {
				head.Text += "%"
				out.Pieces = append(out.Pieces, head)
				continue
			}
			if match[2] >= 0 {
				next, _ = strconv.Atoi(p.Text[match[2]:match[3]])
			}
			arg := c.Arg(next)
			if _, zero := arg.(Nil); zero && p.Text[done-1] != 's' {
				arg = &Unknown{}
			}
			out.Pieces = appendGuarded(append(out.Pieces, head), ToText(arg).Pieces, p.Guard)
			next++
		}
		p.Text, p.Place.Col = p.Text[done:], p.Place.Col+done
		out.Pieces = append(out.Pieces, p)
	}
	return Concat(out)
}
