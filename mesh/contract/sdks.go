package contract

import (
	"slices"
	"strings"
)

// SDKs is the methods of a mesh, ready for following a chain of calls.
type SDKs struct {
	symbols *Symbols
	// Holders are the classes and the packages.
	Holders  []*Method
	packages map[string]*Method
	members  map[ID][]*Method // by an ID that has no name
	named    map[string][]*Method
}

// NewSDKs indexes the methods among some symbols.
func NewSDKs(symbols *Symbols) *SDKs {
	s := &SDKs{symbols: symbols, packages: map[string]*Method{}, members: map[ID][]*Method{}, named: map[string][]*Method{}}
	for _, m := range All[*Method](symbols) {
		if m.Form == Package || m.Form == Class {
			s.Holders = append(s.Holders, m)
		}
		if m.Form == Package {
			s.packages[m.Package] = m
			continue
		}
		holder := ID{Kind: MethodKind, Owner: m.Owner, Package: m.Package, Type: m.Type}
		s.members[holder], s.named[m.Name] = append(s.members[holder], m), append(s.named[m.Name], m)
	}
	return s
}

// Package returns the package of that language and name, or nil.
func (s *SDKs) Package(name string) *Method { return s.packages[name] }

// Named lists the members of any class or package that have a name.
func (s *SDKs) Named(name string) []*Method { return s.named[name] }

// Class returns the class that a result or a base of a method names, or nil.
func (s *SDKs) Class(of *Method, name string) *Method {
	id := ID{Kind: MethodKind, Owner: of.Owner, Package: of.Package, Name: name}
	if other, class, isOther := strings.Cut(name, InPackage); isOther {
		id.Package, id.Name = other, class
	}
	if class, ok := s.symbols.Symbol(id).(*Method); ok && class.Form == Class {
		return class
	}
	return nil
}

// Lineage lists a class or a package, and then what it inherits from.
func (s *SDKs) Lineage(holder *Method) []*Method {
	all := []*Method{holder}
	for i := 0; i < len(all); i++ {
		for _, name := range all[i].Bases {
			if base := s.Class(all[i], name); base != nil && !slices.Contains(all, base) {
				all = append(all, base)
			}
		}
	}
	return all
}

// Within identifies a member of a class or a package, whether that has it or not.
func (m *Method) Within(name string) ID {
	return ID{Kind: MethodKind, Owner: m.Owner, Package: m.Package, Type: m.Holds(), Name: name}
}

// Member looks a name up. One that leads to no method is known, and has no declaration.
func (s *SDKs) Member(holder *Method, name string) (member *Method, isKnown bool) {
	for _, each := range s.Lineage(holder) {
		if member, ok := s.symbols.Symbol(each.Within(name)).(*Method); ok && member.Form != Package {
			return member, true
		}
		if slices.Contains(each.Others, name) {
			return nil, true
		}
	}
	return nil, IsStock(holder.Language(), name)
}

// Members lists what a class or a package declares and inherits.
func (s *SDKs) Members(holder *Method) (all []*Method) {
	for _, each := range s.Lineage(holder) {
		all = append(all, s.members[each.Within("")]...)
	}
	return all
}

// IsPartial reports whether a class or a package may have members that are not listed.
func (s *SDKs) IsPartial(holder *Method) bool {
	return slices.ContainsFunc(s.Lineage(holder), func(each *Method) bool {
		return s.symbols.MayHaveMore(ID{Kind: MethodKind, Owner: each.Owner, Package: each.Package, Type: each.Name})
	})
}

// CalledOn lists the methods of a name as code writes them, on a variable or a property: client.list or client.volumes.attach.
func (s *SDKs) CalledOn(receiver, name string) (found []Symbol) {
	last := strings.TrimSuffix(receiver[strings.LastIndexByte(receiver, '.')+1:], "()")
	var classes []*Method
	for _, holder := range s.Holders {
		if words := Words(holder.Holds()); len(words) > 0 && (words[len(words)-1] == strings.ToLower(last) || Fold(holder.Name) == Fold(last)) {
			classes = append(classes, holder)
		}
	}
	for _, m := range All[*Method](s.symbols) {
		if Fold(m.Name) == Fold(last) && len(m.Results) > 0 && s.Class(m, m.Results[0]) != nil {
			classes = append(classes, s.Class(m, m.Results[0]))
		}
	}
	for _, class := range classes {
		for _, m := range s.Members(class) {
			if Fold(m.Name) == Fold(name) && !slices.Contains(found, Symbol(m)) {
				found = append(found, m)
			}
		}
	}
	return found
}
