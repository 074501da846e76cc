package eval

import "github.com/meshcheck/meshcheck/mesh/extract/ir"

// Outer evaluates a name, or a chain of members of one, that a function takes from the code around it.
func (m *Machine) Outer(fn *Func, name *ir.Node) Value { return m.eval(fn.scope, name) }
