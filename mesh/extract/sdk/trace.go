package sdk

import (
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// eval goes through a statement or an expression once, whichever branches would be taken.
func (s *scope) eval(n *ir.Node) value {
	if n == nil {
		return nil
	}
	switch n.Op {
	case ir.Nil:
		return null{}
	case ir.Name:
		return s.lookUp(n.Text)
	case ir.Load:
		return s.load(n.Text)
	case ir.Member:
		s.probed[n.Text] = true
		return s.selector(n, fact.MethodUse{})
	case ir.Call, ir.New:
		return s.call(n, 1)[0]
	case ir.Func:
		return s.function(n, nil)
	case ir.Class:
		return s.class(n, newObject(n.Text, s.at(n.Place)))
	case ir.Record:
		return s.record(n)
	case ir.Builtin:
		return s.builtin(n)
	case ir.Define, ir.Assign:
		return s.binding(n)
	case ir.Block:
		s.inner().each(n.Kids)
	case ir.Range:
		loop := s.inner()
		loop.bind(n.Kid(0), nil, ir.Define)
		loop.bind(n.Kid(1), element(s.eval(n.Kid(2))), ir.Define)
		loop.eval(n.Kid(3))
	case ir.TypeDecl, ir.Alias:
		s.names[n.Text] = known(nil)
	default:
		return s.operation(n)
	}
	return nil
}

func (s *scope) each(nodes []*ir.Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = s.eval(n)
	}
	return values
}

func (s *scope) operation(n *ir.Node) value {
	if n.Op == ir.Composite {
		s.each(n.Kids[1:])
		return s.valueOf(typeIn(n.Kid(0)))
	}
	operands := append(s.each(n.Kids), nil, nil, nil)
	switch {
	case n.Op == ir.Return && s.returned != nil:
		s.returned.assign(operands[0])
	case n.Op == ir.List:
		return &tuple{operands[:len(n.Kids)]}
	case n.Op == ir.Index:
		return element(operands[0])
	case n.Op == ir.Unary && (n.Text == "&" || n.Text == "*"):
		return operands[0]
	case n.Op == ir.Cond:
		return either(operands[1], operands[2])
	case n.Op == ir.Binary && (n.Text == "??" || n.Text == "||"):
		return either(operands[0], operands[1])
	case n.Op == ir.Is, n.Op == ir.Binary && n.Text == "instanceof":
		s.narrow(n.Kid(0))
	case n.Op == ir.Binary && n.Text == "in":
		s.probed[n.Kid(0).Text] = true
	}
	return nil
}

// narrow allows for a variable that has been found to be of another type than it was declared with.
func (s *scope) narrow(operand *ir.Node) {
	if operand != nil && operand.Op == ir.Name {
		if v, _ := s.find(operand.Text); v != nil {
			v.value = either(v.get(), nil)
		}
	}
}

// selector evaluates a name or a member, and notes it if it may be an SDK's.
func (s *scope) selector(n *ir.Node, use fact.MethodUse) (found value) {
	switch {
	case n == nil || (n.Op != ir.Member && (n.Op != ir.Name || !use.Called)):
		return s.eval(n)
	case n.Op == ir.Name:
		found = s.eval(n)
	case n.Annotated() != nil:
		s.eval(n.Kid(0))
		found = member(s.valueOf(n.Annotated()), n.Text)
	default:
		found = member(s.selector(n.Kid(0), fact.MethodUse{Leads: use.Called || use.Leads}), n.Text)
	}
	reach, _ := found.(*fact.Reach)
	for reach != nil && reach.Step == fact.VariableStep && reach.Of != nil {
		reach = reach.Of
	}
	// A name of the repo's own may hold a member of an SDK.
	if reach != nil && reach.Name == n.Text && n.Place.Line > 0 && (reach.Step == fact.MemberStep || reach.Step == fact.VariableStep) {
		if n.Op == ir.Name || reach == found {
			use.Reach, use.Place = reach, s.at(n.Place)
			s.uses = append(s.uses, use)
		}
	}
	return found
}

// call returns as many results as are wanted.
func (s *scope) call(n *ir.Node, wanted int) []value {
	results, target := make([]value, wanted), n.Kid(0)
	if target == nil {
		return results
	}
	callee, args := s.selector(target, fact.MethodUse{Called: true}), s.each(n.Kids[1:])
	reach, _ := callee.(*fact.Reach)
	switch isPromised := s.Lang == ir.Script && reach != nil && reach.Step == fact.MemberStep; {
	case isPromised && (reach.Name == "catch" || reach.Name == "finally"):
		results[0] = reach.Of
	case s.Lang == ir.Go && target.Text == "new" && len(args) == 1:
		results[0] = instance(args[0])
	case target.Text == "isinstance":
		s.narrow(n.Kid(1))
	case target.Text == "hasattr" && n.Kid(2) != nil:
		s.probed[n.Kid(2).Text] = true
	default:
		for i := range results {
			results[i] = result(callee, i)
		}
	}
	s.noteMixins(n)
	return results
}
