package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxEscapeDepth is how far into an argument unseen code is assumed to reach.
const maxEscapeDepth = 3

// Go packages that look at their arguments and change none.
var readOnlyPackages = []string{"fmt.", "log.", "log/slog.", "errors.", "context.", "strings.", "slices.", "sort.", "maps.", "reflect."}

// readsOnly reports whether a call that cannot be followed leaves its arguments as they are.
func readsOnly(call *Call) bool {
	if call.Lang == ir.Script || call.Lang == ir.Shell {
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
	for _, key := range o.keys {
		m.escapeWithin(o.Get(key), to, depth-1)
	}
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

// Skip is the result of a call that a model chooses not to follow. What the callee could have filled in becomes unknown.
func (m *Machine) Skip(c *Call) Value {
	for _, arg := range append([]Item{{Value: c.Receiver}}, c.Args...) {
		if o, ok := arg.Value.(*Object); ok && o.Kind == "" {
			m.forget(o, map[*Object]bool{})
		} else if AsObject(arg.Value) == nil {
			m.Unsettle(arg.Value)
		}
	}
	m.forgetGlobals(c.Func.scope.file.module)
	return &Unknown{Place: c.Place}
}

// forgetGlobals makes unknown the switches that a package's functions may set, such as its configuration.
func (m *Machine) forgetGlobals(mod *Module) {
	if mod.forgotten {
		return
	}
	mod.forgotten = true
	for _, name := range slices.Sorted(maps.Keys(mod.lazy)) {
		// What is declared with no value is there to be filled.
		if decl := mod.lazy[name][0].node; decl.Op != ir.Define || (decl.Kid(1) != nil && !mod.assigns(name)) {
			continue
		}
		// This holds on every path from here on, so it is not written in a way that a branch undoes.
		switch cell := m.declared(mod, name); held := cell.value.(type) {
		case Bool, Number, Nil:
			cell.value = &Unknown{Name: name}
		default:
			if o := AsObject(held); o != nil && o.Kind == "" && !o.isMap {
				m.forget(o, map[*Object]bool{})
			}
		}
	}
}
