package usage

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// holding is one thing that a value may be.
type holding struct {
	// of is a package, a class or a method.
	of *contract.Method
	// isType tells a class from its instances.
	isType bool
	// lists counts the collections around it.
	lists int
	// on is the class that a method was taken from, and module the part of a package that was imported.
	on     *contract.Method
	module string
}

// receiver is what a value may be.
type receiver struct {
	holdings []holding
	// isUnsure says that it may also be something else, and isGuessed that a document does not bind it where it stands.
	isUnsure, isGuessed bool
	// lostAt is the last class or package on the way to a value whose own type could not be read.
	lostAt *contract.Method
}

func (r *receiver) add(holdings ...holding) {
	for _, h := range holdings {
		if !slices.Contains(r.holdings, h) {
			r.holdings = append(r.holdings, h)
		}
	}
}

// receivers works out values against one version of the SDKs.
type receivers struct {
	*contract.SDKs
	pages
	known map[*fact.Reach]receiver
}

func (r *receivers) of(reach *fact.Reach) receiver {
	found, done := r.known[reach]
	if !done {
		r.known[reach] = found // a variable may be defined by itself
		found = r.follow(reach)
		r.known[reach] = found
	}
	return found
}

func (r *receivers) follow(reach *fact.Reach) (found receiver) {
	switch reach.Step {
	case fact.ElsewhereStep:
		return found
	case fact.ImportStep:
		if pkg := r.Package(reach.Name); pkg != nil {
			found.add(holding{of: pkg, module: reach.Module})
		}
		return found
	case fact.VariableStep:
		return r.variable(reach)
	}
	from := r.of(reach.Of)
	found.isUnsure, found.isGuessed, found.lostAt = from.isUnsure, from.isGuessed, from.lostAt
	if reach.Step == fact.EitherStep {
		other := r.of(reach.Or)
		found.add(slices.Concat(from.holdings, other.holdings)...)
		found.isGuessed = found.isGuessed || other.isGuessed
		found.isUnsure = found.isUnsure || other.isUnsure || len(from.holdings) == 0 || len(other.holdings) == 0
		return found
	}
	for _, h := range from.holdings {
		next, ok := r.step(h, reach)
		if ok {
			found.add(next)
		} else {
			found.lostAt = h.of
		}
		// Of several guesses, those that lack a member drop out.
		found.isUnsure = found.isUnsure || (!ok && (reach.Step != fact.MemberStep || r.mayHave(h, reach.Name))) || (h.module != "" && ok && !isFrom(next.of, h.module))
	}
	return found
}

// isFrom reports whether a declaration lies in a module of its package. Another module may have its own of that name.
func isFrom(m *contract.Method, module string) bool {
	return strings.Contains("/"+strings.TrimSuffix(m.Place.File, path.Ext(m.Place.File))+"/", module+"/")
}

func (h holding) isHolder() bool { return h.lists == 0 && h.of.Form != contract.Callable }

func (r *receivers) mayHave(h holding, name string) bool {
	if !h.isHolder() || h.module != "" {
		return true
	}
	_, isKnown := r.Member(h.of, name)
	return isKnown || r.IsPartial(h.of)
}

func (r *receivers) step(h holding, reach *fact.Reach) (holding, bool) {
	switch {
	case reach.Step == fact.ElementStep && h.lists > 0:
		h.lists--
		return h, true
	case h.lists > 0 || reach.Step == fact.ElementStep:
	case reach.Step == fact.EnterStep:
		return r.result(h.of, 0, h.of)
	case reach.Step == fact.MemberStep && h.isHolder():
		return r.member(h, reach.Name)
	case reach.Step == fact.ResultStep && h.of.Form == contract.Callable:
		return r.result(h.of, reach.Index, h.on)
	case reach.Step != fact.MemberStep && h.isType:
		return holding{of: h.of}, reach.Index == 0
	}
	return h, false
}

func (r *receivers) member(h holding, name string) (holding, bool) {
	switch member, isKnown := r.Member(h.of, name); {
	case member == nil: // a default import of a package that has none yields the package
		return h, !isKnown && name == "default" && h.of.Form == contract.Package
	case member.Form == contract.Property:
		return r.result(member, 0, h.of)
	default:
		return holding{of: member, isType: member.Form == contract.Class, on: h.of}, true
	}
}

func (r *receivers) result(m *contract.Method, index int, on *contract.Method) (h holding, ok bool) {
	if index >= len(m.Results) {
		return h, false
	}
	name := m.Results[index]
	for strings.HasPrefix(name, contract.ListOf) {
		name, h.lists = name[len(contract.ListOf):], h.lists+1
	}
	if name, h.isType = strings.CutPrefix(name, contract.ClassOf); name == contract.Receiver && on != nil && on.Form == contract.Class {
		h.of = on
	} else {
		h.of = r.Class(m, name)
	}
	return h, h.of != nil
}
