package contract

import "slices"

// Symbols is the declarations of the named kinds across a mesh, ready for look-ups. The zero value is empty.
type Symbols struct {
	byKind  map[Kind][]Symbol
	byID    map[ID]Symbol
	partial []Partial
}

// Add takes in declarations, whose Owner must be set.
func (s *Symbols) Add(symbols []Symbol, partial ...Partial) {
	if s.byID == nil {
		s.byKind, s.byID = map[Kind][]Symbol{}, map[ID]Symbol{}
	}
	for _, symbol := range symbols {
		s.byKind[symbol.Kind()] = append(s.byKind[symbol.Kind()], symbol)
		if id := IDOf(symbol); s.byID[id] == nil {
			s.byID[id] = symbol
		}
	}
	s.partial = append(s.partial, partial...)
}

// Of lists the declarations of a kind. The list must not be changed.
func (s *Symbols) Of(kind Kind) []Symbol { return s.byKind[kind] }

// Lists returns all that the set holds. Neither may be changed.
func (s *Symbols) Lists() (map[Kind][]Symbol, []Partial) { return s.byKind, s.partial }

// Symbol returns the declaration with that ID, or nil.
func (s *Symbols) Symbol(id ID) Symbol { return s.byID[id] }

// MayHaveMore reports whether the owner, package and type of an ID may have declarations of its kind that are not listed.
func (s *Symbols) MayHaveMore(id ID) bool {
	return slices.ContainsFunc(s.partial, func(part Partial) bool {
		return part.Kind == id.Kind && part.Owner == id.Owner && (part.Package == "" || part.Package == id.Package) && (part.Type == "" || part.Type == id.Type)
	})
}

// IsPartial reports whether any repo may have declarations of a kind that are not listed.
func (s *Symbols) IsPartial(kind Kind) bool {
	return slices.ContainsFunc(s.partial, func(part Partial) bool { return part.Kind == kind })
}

// All lists the declarations of one kind by their own type, as in All[*Field].
func All[P Symbol](s *Symbols) []P {
	var none P
	all := make([]P, len(s.byKind[none.Kind()]))
	for i, symbol := range s.byKind[none.Kind()] {
		all[i] = symbol.(P)
	}
	return all
}
