package eval

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxEscapeDepth is how far into an argument unseen code is assumed to reach.
const maxEscapeDepth = 3

// Go packages that look at their arguments and change none.
var readOnlyPackages = []string{"fmt.", "log.", "log/slog.", "errors.", "context.", "strings.", "slices.", "sort.", "maps.", "reflect."}

// readsOnly reports whether a call that cannot be followed leaves its arguments as they are.
func readsOnly(call *Call) bool {
	if call.Lang == ir.Script || call.Lang == ir.Shell || call.Lang == ir.Python {
		return true // they have no pointers to fill, and return what they make
	}
	if strings.Contains(call.Name, "Scan") || strings.Contains(call.Name, "scan") || call.Path == "errors.As" {
		return false
	}
	for _, prefix := range readOnlyPackages {
		if strings.HasPrefix(call.Path, prefix) {
			return true
		}
	}
	return false
}

// escape accounts for unseen code that may change v: a decoder filling a
// struct must not leave its fields looking zero.
func (m *Machine) escape(v Value, to *Call) { m.escapeWithin(v, to, maxEscapeDepth) }

func (m *Machine) escapeWithin(v Value, to *Call, depth int) {
	if m.steps++; depth < 0 || m.spent() {
		return
	}
	switch v := v.(type) {
	case Tuple:
		for _, element := range v {
			m.escapeWithin(element, to, depth)
		}
	case Choice:
		m.escapeWithin(Tuple(Alternatives(v)), to, depth)
	case *List:
		for _, it := range v.Items() {
			m.escapeWithin(it.Value, to, depth-1)
		}
	case Pointer:
		if AsObject(v) == nil {
			m.Unsettle(v)
		}
		m.escapeWithin(v.cell.value, to, depth-1)
	case Struct:
		m.escapeMembers(v.Object, to, depth)
	case *Object:
		if v.Kind == "" && depth == maxEscapeDepth {
			m.forget(v, map[*Object]bool{})
		}
		m.escapeMembers(v, to, depth)
	}
}

func (m *Machine) escapeMembers(o *Object, to *Call, depth int) {
	if o.Kind != "" {
		m.model.Escape(o, to)
		return
	}
	m.escapeWithin(Tuple(Members(o)), to, depth-1)
}

// Lengthen says that a list may get more elements at run time.
func (m *Machine) Lengthen(list *List, at fact.Place) {
	m.store(list.cell, sequence(append(slices.Clone(list.Items()), Item{Value: &Unknown{Place: at}, Spread: true})))
}

// Unsettle says that the target of a pointer will be set at run time.
func (m *Machine) Unsettle(pointer Value) {
	if p, ok := pointer.(Pointer); ok {
		m.store(p.cell, &Unknown{})
	}
}

// forget makes an object's switches and unset members unknown. Names that
// were spelled out are kept: they are what a declaration is made of.
func (m *Machine) forget(o *Object, seen map[*Object]bool) {
	if seen[o] {
		return
	}
	seen[o], o.Open = true, true
	for _, key := range o.keys {
		switch held := o.fields[key].value.(type) {
		case Bool, Number, Nil:
			m.store(o.fields[key], &Unknown{Name: key})
		case Struct:
			m.forget(held.Object, seen)
		}
	}
}
