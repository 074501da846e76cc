package eval

import (
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// asideSteps is work enough to build a name, a path or a table, and not to start a database.
const asideSteps = 5000

// Hurrier is a Model that at times cares too little about the running code to have its loops unrolled.
type Hurrier interface {
	Hurried(m *Machine) bool
}

func (m *Machine) hurried() bool {
	hurrier, ok := m.model.(Hurrier)
	return ok && hurrier.Hurried(m)
}

// Asides rations the work spent on calls that do not look as if they matter. A Model that embeds it is a Hurrier.
type Asides struct {
	until int // the step at which the current aside stops entering functions, or zero
}

// Hurried reports whether the current aside has used up its allowance.
func (a *Asides) Hurried(m *Machine) bool { return a.until != 0 && m.steps > a.until }

// Follow evaluates a call of one of the repo's functions: in full if it matters, and else as part of an aside.
func (a *Asides) Follow(m *Machine, c *Call, matters bool) Value {
	defer func(outer int) { a.until = outer }(a.until)
	switch {
	case matters:
		a.until = 0
	case a.until == 0:
		a.until = m.steps + asideSteps
	case a.Hurried(m):
		return m.passOver(c)
	}
	return m.Follow(c)
}

// passOver is the result of a call that is not worth following. What the callee could have filled in becomes unknown.
func (m *Machine) passOver(c *Call) Value {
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
