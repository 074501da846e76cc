package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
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
