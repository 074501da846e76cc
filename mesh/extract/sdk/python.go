package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func (s *scope) builtin(n *ir.Node) value {
	if n.Text == ir.Let {
		s.inner().each(n.Kids)
		return nil
	}
	switch operands := s.each(n.Kids); n.Text {
	case ir.Iterate, ir.Decorate:
		return operands[0]
	case ir.Enter:
		if reach, ok := operands[0].(*fact.Reach); ok {
			return step(fact.EnterStep, reach)
		}
		return result(enterOf(operands[0]), 0)
	}
	return nil
}

// enterOf returns the method whose result `with` binds, or nil.
func enterOf(v value) value { return cmp.Or(member(v, "__enter__"), member(v, "__aenter__")) }

// plainDecorators give a class no methods that a user would call.
var plainDecorators = strings.Fields("dataclass define frozen final runtime_checkable total_ordering deprecated")

// undecorated goes through the decorators of a definition, and returns that.
func (s *scope) undecorated(n *ir.Node) *ir.Node {
	if n.Op != ir.Builtin || n.Text != ir.Decorate {
		return n
	}
	for _, decorator := range n.Kids[1:] {
		if s.eval(decorator); decorator.Op == ir.Call {
			decorator = decorator.Kid(0)
		}
		if n.Kid(0).Op == ir.Class && !slices.Contains(plainDecorators, decorator.Text) {
			s.augmented[n.Kid(0).Text] = true
		}
	}
	return n.Kid(0)
}
