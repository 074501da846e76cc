// Package sdk follows the types of values through Go, TypeScript and Python. In an SDK that
// shows what its users can reach, and in any other code or document what it asks of an SDK.
package sdk

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// A value is nil if nothing is known of it, a *fact.Reach if it comes from an imported SDK, a *scope
// for a module, an *object for an instance, or one of the types below.
type value any

type (
	// null gives way to whatever else a variable is set to.
	null struct{}
	// receiver is the result of a method that returns what it is called on.
	receiver struct{}
	// class is a type itself.
	class struct{ *object }
	list  struct{ element value }
	tuple struct{ parts []value }
)

type function struct {
	// signatures are its overloads.
	signatures []*ir.Type
	in         *scope
	// body holds what it returns.
	body *variable
	// on is the value that it was taken from.
	on value
}

type object struct {
	name    string
	place   fact.Place
	members map[string]*variable
	bases   []*variable
	// isOpen says that it has members that are not listed, and isClass that it is more than a description of values.
	isOpen, isClass bool
}

// A variable, or a member, is worked out when it is first asked for.
type variable struct {
	value value
	lazy  func() value
	// isTyped says that what is assigned to it does not matter.
	isTyped bool
	place   fact.Place
	// These describe a member.
	isPrivate, isStatic, isOptional bool
}

func known(v value) *variable { return &variable{value: v} }

func later(work func() value) *variable { return &variable{lazy: work} }

// get returns nil to a variable that asks for itself.
func (v *variable) get() value {
	if v == nil {
		return nil
	}
	if work := v.lazy; work != nil {
		v.lazy = nil
		v.value = work()
	}
	return v.value
}

func (v *variable) assign(to value) {
	if !v.isTyped {
		v.value = either(v.get(), to)
	}
}

func either(a, b value) value {
	x, _ := a.(*fact.Reach)
	y, _ := b.(*fact.Reach)
	switch {
	case a == null{}:
		return b
	case b == null{}:
		return a
	case x != nil && y == nil:
		return doubted(x)
	case x == nil && y != nil:
		return doubted(y)
	case x != y:
		return &fact.Reach{Step: fact.EitherStep, Of: x, Or: y}
	case isSame(a, b):
		return a
	}
	return nil
}

func isSame(a, b value) bool {
	x, isList := a.(*list)
	y, isAlsoList := b.(*list)
	return a == b || (isList && isAlsoList && isSame(x.element, y.element))
}

// doubted is a value that may come from an SDK, and may not.
func doubted(reach *fact.Reach) *fact.Reach {
	return &fact.Reach{Step: fact.EitherStep, Of: reach, Or: &fact.Reach{}}
}

func step(kind fact.Step, of *fact.Reach) *fact.Reach { return &fact.Reach{Step: kind, Of: of} }

func newObject(name string, at fact.Place) *object {
	return &object{name: name, place: at, members: map[string]*variable{}}
}

// lineage lists an object and what it inherits from, and apart from those the bases that are not the repo's own.
func (o *object) lineage() (own []*object, foreign []value) {
	own = []*object{o}
	for i := 0; i < len(own); i++ {
		for _, base := range own[i].bases {
			if next, isOwn := base.get().(*object); !isOwn {
				foreign = append(foreign, base.get())
			} else if !slices.Contains(own, next) {
				own = append(own, next)
			}
		}
	}
	return own, foreign
}

func (o *object) member(name string) value {
	own, foreign := o.lineage()
	var found value = null{}
	for _, each := range own {
		if member := each.members[name]; member != nil {
			return member.get()
		}
		if each.isOpen {
			found = nil
		}
	}
	for _, base := range foreign {
		found = either(found, base)
	}
	if reach, ok := found.(*fact.Reach); ok {
		return member(reach, name)
	}
	return nil
}

func member(of value, name string) (found value) {
	switch of := of.(type) {
	case *fact.Reach:
		return &fact.Reach{Step: fact.MemberStep, Name: name, Of: of}
	case *scope:
		return of.export(name).get()
	case class:
		found = of.member(name)
	case *object:
		found = of.member(name)
	}
	if method, ok := found.(*function); ok {
		bound := *method
		bound.on = of
		return &bound
	}
	return found
}

func instance(of value) value {
	switch of := of.(type) {
	case *fact.Reach:
		return step(fact.InstanceStep, of)
	case class:
		return of.object
	}
	return nil
}

func element(of value) value {
	switch of := of.(type) {
	case *fact.Reach:
		return step(fact.ElementStep, of)
	case *list:
		return of.element
	}
	return nil
}

func result(of value, index int) value {
	switch of := of.(type) {
	case *fact.Reach:
		return &fact.Reach{Step: fact.ResultStep, Index: index, Of: of}
	case class:
		return of.object
	case *function:
		found := of.result(index)
		if _, isInstance := of.on.(*object); found == (receiver{}) && isInstance {
			return of.on
		} else if found == (receiver{}) {
			return instance(of.on)
		}
		return found
	}
	return nil
}

// result is what all overloads say that they return or, if they do not say, what the body does.
func (f *function) result(index int) value {
	var found value = null{}
	for _, signature := range f.signatures {
		if index < len(signature.Args) && !isUnsaid(signature.Args[index]) {
			found = either(found, f.in.valueOf(signature.Args[index]))
		}
	}
	if found == (null{}) && index == 0 && f.in.Lang != ir.Go {
		found = f.body.get()
	}
	return found
}
