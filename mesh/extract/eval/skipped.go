package eval

import "github.com/meshcheck/meshcheck/mesh/extract/ir"

// Code that a constant switches off is still code. What is here sets it aside for a run of its own.

func endsInBranch(n *ir.Node) bool { return lastOf(n) != nil && lastOf(n).Op == ir.If }

func lastOf(n *ir.Node) *ir.Node {
	if n != nil && n.Op == ir.Sequence && len(n.Kids) > 0 {
		return n.Kids[len(n.Kids)-1]
	}
	return n
}

// skip postpones an arm that a condition has ruled out.
func (m *Machine) skip(s *scope, condition, arm *ir.Node) {
	if arm != nil && m.keepsSkipped(s) && !m.visited[arm] {
		m.postpone(pendingCode{arm: arm, scope: m.doubting(s, condition)})
	}
}

// operands evaluates an expression whose first operand decides which of the
// others run, and postpones a script's calls among those that do not.
func (m *Machine) operands(s *scope, n *ir.Node, decide func(first Value, operand func(i int) Value) Value) Value {
	var ran [3]bool
	result := decide(m.eval(s, n.Kid(0)), func(i int) Value {
		ran[i] = true
		return m.eval(s, n.Kid(i))
	})
	for i := 1; i < len(n.Kids); i++ {
		switch call := n.Kid(i); {
		case s.lang() == ir.Go || s.lang() == ir.Shell || m.frame.depth > 0 || call == nil || call.Op != ir.Call:
		case ran[i]:
			m.visited[call] = true
		default:
			m.skip(s, n.Kid(0), call)
		}
	}
	return result
}

// doubting returns a scope for code that a condition has ruled out. That code
// runs only when the condition's variables hold something else, so they are unknown there.
func (m *Machine) doubting(s *scope, condition *ir.Node) *scope {
	if s.lang() == ir.Go {
		return s
	}
	inner := s.child()
	condition.Walk(func(n *ir.Node) bool {
		if n.Op != ir.Name {
			return n.Op != ir.Func
		}
		if cell := m.lookup(s, n.Text); cell != nil {
			if _, known := Const(cell.value); known || n.Text == ir.ShellArguments {
				m.define(inner, n.Text, &Unknown{Name: n.Text})
			}
		}
		return true
	})
	return inner
}
