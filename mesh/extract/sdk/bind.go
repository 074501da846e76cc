package sdk

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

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
	isRedefined := s.Lang == ir.Python && s.page == nil && in == s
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
