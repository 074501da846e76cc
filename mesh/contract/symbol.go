package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// NamedKinds are the kinds whose declarations are a Symbol each.
var NamedKinds = []Kind{FieldKind, ErrorKind, StateKind, LimitKind, MethodKind, ToolKind, EnvKind}

// IsNamed reports whether the kind is one of NamedKinds.
func (k Kind) IsNamed() bool { return slices.Contains(NamedKinds, k) }

// IsOfWire reports whether the kind describes what crosses the API.
func (k Kind) IsOfWire() bool {
	return k == EndpointKind || k == FieldKind || k == ErrorKind || k == StateKind || k == LimitKind
}

// Plural is the kind's key in a surface file.
func (k Kind) Plural() string {
	if k == EnvKind {
		return string(k)
	}
	return string(k) + "s"
}

// Noun is what a sentence calls surfaces of the kind.
func (k Kind) Noun() string {
	if k == EnvKind {
		return "variables"
	}
	return k.Plural()
}

// Named is what the declarations of all named kinds have.
type Named struct {
	// Package is the part of its repo that declares it, where a repo may hold several.
	Package string `json:"package,omitempty"`
	// Type holds it: a field's type, a method's class, a state's lifecycle.
	Type string `json:"type,omitempty"`
	Name string `json:"name"`
	// Resource is the first segment of the endpoints that it belongs to.
	Resource   string `json:"resource,omitempty"`
	Deprecated bool   `json:"deprecated,omitempty"`
	// Hidden marks what may be used and need not be followed.
	Hidden bool       `json:"hidden,omitempty"`
	Owner  string     `json:"-"`
	Place  fact.Place `json:"-"`
}

// Symbol is a pointer to a declaration of a named kind.
type Symbol interface {
	Base() *Named
	Kind() Kind
	// Traits are the properties that its users depend on, each as a name and a value, in a fixed order.
	Traits() [][2]string
}

// Base implements Symbol.
func (n *Named) Base() *Named { return n }

// Title names the declaration in a message. A type with no name of its own goes by its endpoint.
func (n *Named) Title() string {
	switch {
	case n.Type == "":
		return n.Name
	case strings.Contains(n.Type, " "):
		return n.Name + " of " + n.Type
	}
	return n.Type + "." + n.Name
}

// IDOf identifies a symbol.
func IDOf(symbol Symbol) ID {
	n := symbol.Base()
	return ID{Kind: symbol.Kind(), Owner: n.Owner, Package: n.Package, Type: n.Type, Name: n.Name}
}

// Partial says that a package or a type, or with neither the whole repo, may have more of a kind than is listed.
type Partial struct {
	Kind    Kind   `json:"kind"`
	Package string `json:"package,omitempty"`
	Type    string `json:"type,omitempty"`
	Owner   string `json:"-"`
}

// Symbols returns the surface's declarations of a named kind.
func (s *Surface) Symbols(kind Kind) []Symbol { return s.listOf(kind).all() }

// Adopt takes another surface's declarations of a named kind in place of its own, as far as keep accepts them.
func (s *Surface) Adopt(from *Surface, kind Kind, keep func(Symbol) bool) {
	s.Take(from, kind)
	s.listOf(kind).set(slices.DeleteFunc(s.Symbols(kind), func(symbol Symbol) bool { return !keep(symbol) }))
}

// Take is Adopt for all of them, which it does not copy.
func (s *Surface) Take(from *Surface, kind Kind) {
	partial := slices.DeleteFunc(slices.Clone(from.Partial), func(part Partial) bool { return part.Kind != kind })
	s.listOf(kind).share(from.listOf(kind).list)
	s.Partial = append(slices.DeleteFunc(slices.Clone(s.Partial), func(part Partial) bool { return part.Kind == kind }), partial...)
}

// symbolList is one of a surface's lists, whatever its kind.
type symbolList struct {
	all func() []Symbol
	set func([]Symbol)
	// list points to it, and share makes it the same as another of its kind.
	list  any
	share func(other any)
}

func (s *Surface) listOf(kind Kind) symbolList {
	switch kind {
	case FieldKind:
		return listIn(&s.Fields)
	case ErrorKind:
		return listIn(&s.Errors)
	case StateKind:
		return listIn(&s.States)
	case LimitKind:
		return listIn(&s.Limits)
	case MethodKind:
		return listIn(&s.Methods)
	case ToolKind:
		return listIn(&s.Tools)
	case EnvKind:
		return listIn(&s.Env)
	}
	return symbolList{}
}

func listIn[T any, P interface {
	*T
	Symbol
}](list *[]T) symbolList {
	return symbolList{
		list:  list,
		share: func(other any) { *list = *other.(*[]T) },
		all: func() []Symbol {
			all := make([]Symbol, len(*list))
			for i := range all {
				all[i] = P(&(*list)[i])
			}
			return all
		},
		set: func(all []Symbol) {
			*list = make([]T, len(all))
			for i, symbol := range all {
				(*list)[i] = *symbol.(P)
			}
		},
	}
}
