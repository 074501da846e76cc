package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Load runs a script's top level, unless an import already has.
func (m *Machine) Load(path string) *Module { return m.module(m.loader.Key(path)) }

// CallMember calls a member of a module, such as "App.run", with no arguments.
func (m *Machine) CallMember(mod *Module, dotted string) {
	var callee *ir.Node
	for name := range strings.SplitSeq(dotted, ".") {
		if callee == nil {
			callee = ir.Make(ir.Name, name)
		} else {
			callee = ir.Make(ir.Member, name, callee)
		}
	}
	for _, file := range mod.files {
		m.eval(file.top, ir.Make(ir.Call, "", callee))
	}
}

// Functions lists the functions that a module's top level has declared, by name.
func (m *Machine) Functions(mod *Module) []*Func {
	var functions []*Func
	for _, name := range slices.Sorted(maps.Keys(mod.vars)) {
		if fn, ok := mod.vars[name].value.(*Func); ok && fn.scope.file.module == mod {
			functions = append(functions, fn)
		}
	}
	return functions
}

// RunGuarded runs what a Python module keeps for when it is the program.
func (m *Machine) RunGuarded(mod *Module) {
	for _, file := range mod.files {
		for _, init := range file.unit.Inits {
			m.invoke(&Func{node: init, scope: file.top}, nil, &frame{parent: m.frame})
		}
	}
}

// Attribute returns a member of an object, or else a method or a variable of its class, or Nil.
func (m *Machine) Attribute(o *Object, name string) Value {
	if cell := o.fields[name]; (cell != nil && cell.value != nil) || o.typ == nil || o.typ.statics == nil {
		return o.Get(name)
	}
	if method := o.typ.findMethod(name); method != nil {
		return method
	}
	return o.typ.definer(name).statics.Get(name)
}

// IsComputedKey reports whether a key of an object stands for one that is not known.
func IsComputedKey(key string) bool { return strings.HasPrefix(key, computedKey) }

// KeyPlace is where a key of the object is written.
func (o *Object) KeyPlace(key string) fact.Place { return ToText(o.keyValue(key)).Place() }

// Method returns a method of v's own type, bound to v, or nil.
func (m *Machine) Method(v Value, name string) Value { return m.method(v, name) }
