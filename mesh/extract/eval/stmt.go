package eval

import (
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (m *Machine) statements(s *scope, nodes []*ir.Node) flow {
	for i, n := range nodes {
		f := m.exec(s, n)
		// A constant that exits early, such as a switch that is off, must not hide the code after it.
		if i+1 < len(nodes) && s.lang() != ir.Go && m.keepsSkipped(s) && endsInBranch(n) {
			if next := nodes[i+1]; f == proceeds {
				m.visited[next] = true
			} else if !m.visited[next] {
				m.postpone(pendingCode{arm: next, rest: nodes[i+2:], scope: m.doubting(s, lastOf(n).Kid(0))})
			}
		}
		if f != proceeds {
			return f
		}
	}
	return proceeds
}

func (m *Machine) exec(s *scope, n *ir.Node) flow {
	if n == nil {
		return proceeds
	}
	m.steps++
	switch n.Op {
	case ir.Block:
		return m.statements(s.child(), n.Kids)
	case ir.Sequence:
		return m.statements(s, n.Kids)
	case ir.Define:
		m.bind(s, n.Kid(0), m.initialValue(s, n), true)
	case ir.TypeDecl:
		m.define(s, n.Text, &Type{name: n.Text, scope: s, underlying: n.Kid(0)})
	case ir.Alias:
		m.define(s, n.Text, m.typeOf(s, n.Kid(0)))
	case ir.If:
		return m.branch(s, n)
	case ir.Loop:
		return m.loop(s, n)
	case ir.Range:
		return m.rangeOver(s, n)
	case ir.Breakable:
		if f := m.exec(s, n.Kid(0)); f != breaks {
			return f
		}
	case ir.Try:
		return m.try(s, n)
	case ir.Return:
		result := m.eval(s, n.Kid(0))
		m.frame.results = append(m.frame.results, result)
		return returns
	case ir.Abort:
		m.eval(s, n.Kid(0))
		return aborts
	case ir.Break:
		return breaks
	case ir.Continue:
		return continues
	default:
		m.eval(s, n)
	}
	return proceeds
}

func (m *Machine) initialValue(s *scope, define *ir.Node) Value {
	value, typ := define.Kid(1), define.Kid(2)
	switch {
	case value == nil:
		return m.zeroOf(s, typ)
	case typ == nil:
		return m.eval(s, value)
	}
	return m.convert(s, m.eval(s, value), typ)
}

func (m *Machine) branch(s *scope, n *ir.Node) flow {
	condition := m.eval(s, n.Kid(0))
	run := func(i int) flow {
		if m.keepsSkipped(s) {
			m.visited[n.Kid(1+i)] = true
		}
		return m.exec(s, n.Kid(1+i))
	}
	if holds, known := truth(condition); known {
		taken := 0
		if !holds {
			taken = 1
		}
		m.skip(s, n.Kid(0), n.Kid(2-taken))
		return run(taken)
	}
	return m.fork(m.armsOf(condition), func(i int) (f flow) {
		assumer, watching := m.model.(Assumer)
		if u, ok := condition.(*Unknown); ok && watching && i == 0 && u.Subject != nil {
			assumer.Assume(u, func() { f = run(i) })
			return f
		}
		return run(i)
	})
}

// armsOf labels the true and the false arm. Testing one unknown twice gives
// the same labels, which keeps what was done under each test together.
func (m *Machine) armsOf(condition Value) []Arm {
	u, ok := condition.(*Unknown)
	if !ok {
		return m.newArms(2)
	}
	if u.inverse != nil {
		arms := m.armsOf(u.inverse)
		return []Arm{arms[1], arms[0]}
	}
	if u.branch == 0 {
		u.branch = m.newArms(2)[0].Branch
	}
	return []Arm{{u.branch, 0, 2}, {u.branch, 1, 2}}
}

func (m *Machine) try(s *scope, n *ir.Node) flow {
	arms := m.newArms(1)
	if n.Kid(1) != nil {
		arms = m.newArms(2)
	}
	outcome := m.fork(arms, func(i int) flow { return m.exec(s, n.Kid(i)) })
	return max(outcome, m.exec(s, n.Kid(2)))
}
