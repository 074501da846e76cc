package sdk

import (
	"slices"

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

func (s *scope) binding(n *ir.Node) (assigned value) {
	target, source, typ := n.Kid(0), n.Kid(1), n.Annotated()
	if typ == nil && n.Op == ir.Define && n.Kid(2) != nil {
		typ = typeIn(n.Kid(2))
	}
	isSeveral := s.Lang == ir.Go && target != nil && target.Op == ir.List
	switch {
	case target == nil:
		return s.eval(source)
	case source == nil:
		assigned = null{}
	case isSeveral && source.Op == ir.Call:
		assigned = &tuple{s.call(source, len(target.Kids))}
	case n.Op == ir.Define && target.Op == ir.Name && s.names[target.Text] != nil && s.names[target.Text].place.Line > 0 && s.complete(s.names[target.Text], source):
		return nil
	default:
		assigned = s.eval(source)
	}
	if typ != nil {
		if !isSeveral && n.Op == ir.Define {
			s.implementing(either(assigned, nil), s.valueOf(typ), 0)
		}
		if assigned = s.valueOf(typ); isSeveral {
			assigned = &tuple{[]value{assigned}}
		}
	}
	if s.bind(target, assigned, n.Op); typ != nil && n.Op == ir.Define && target.Op == ir.Name {
		s.names[target.Text].isTyped = true
	}
	return assigned
}

// bind gives a value to a pattern, in a new variable if how is Define.
func (s *scope) bind(pattern *ir.Node, to value, how ir.Op) {
	switch {
	case pattern == nil:
	case pattern.Op == ir.Name:
		s.bindName(pattern, to, how)
	case pattern.Op == ir.Member:
		s.bindMember(pattern, to)
	case pattern.Op == ir.List:
		for i, part := range pattern.Kids {
			if several, ok := to.(*tuple); ok && i < len(several.parts) {
				s.bind(part, several.parts[i], how)
			} else {
				s.bind(part, nil, how)
			}
		}
	case pattern.Op == ir.Record:
		for _, entry := range pattern.Kids {
			if entry.Op == ir.Pair && entry.Kid(0) != nil && entry.Kid(0).Op == ir.Str {
				s.bind(entry.Kid(1), member(to, entry.Kid(0).Text), how)
			} else {
				s.bind(entry.Kid(len(entry.Kids)-1), nil, how)
			}
		}
	case pattern.Op == ir.Param:
		s.bind(pattern.Kid(0), to, how)
	case pattern.Op == ir.Spread:
		s.bind(pattern.Kid(0), nil, how)
	default:
		s.eval(pattern)
	}
}

func (s *scope) bindName(name *ir.Node, to value, how ir.Op) {
	v, in := s.find(name.Text)
	isRedefined := s.isPython() && s.page == nil && in == s
	switch {
	case v == nil || in.file != s.file && s.page != nil || how == ir.Define && !isRedefined:
		s.names[name.Text] = &variable{value: to, place: s.at(name.Place)}
	case s.Lang != ir.Go:
		v.assign(to)
	}
	if s.page != nil {
		s.page.noteBinding(s, name.Text, to)
	}
}

func (s *scope) bindMember(target *ir.Node, to value) {
	s.probed[target.Text] = true
	holder := s.eval(target.Kid(0))
	if found, ok := holder.(class); ok {
		holder = found.object
	}
	o, ok := holder.(*object)
	if !ok || s.Lang == ir.Go {
		return
	}
	own, _ := o.lineage()
	if at := slices.IndexFunc(own, func(each *object) bool { return each.members[target.Text] != nil }); at >= 0 {
		own[at].members[target.Text].assign(to)
	} else {
		o.members[target.Text] = &variable{value: to, place: s.at(target.Place)}
	}
}
