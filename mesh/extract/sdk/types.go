package sdk

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	// These stand for their first argument, and for a collection of it.
	wrappers    = strings.Fields("Promise PromiseLike Awaited Readonly NonNullable Awaitable Optional ClassVar Final Annotated ContextManager AsyncContextManager")
	collections = strings.Fields("Iterable Iterator IterableIterator Generator AsyncIterable AsyncIterator AsyncIterableIterator AsyncGenerator Sequence")
	// plainBases give a class no methods that a user would call.
	plainBases = strings.Fields("Error Exception error Disposable AsyncDisposable")
)

// outline binds the types and the typed values that a file declares.
func (s *scope) outline() {
	for _, d := range s.Types {
		v := s.names[d.Name]
		switch {
		case d.Kind == ir.Augments:
			s.augmented[d.Name] = true
		case d.Kind == ir.ListsExports, d.Kind == ir.DeclaresValue && (isUnsaid(d.Type) || (s.Lang != ir.Go && d.Type.Form != ir.FuncType)):
		case d.Kind == ir.DeclaresValue:
			s.names[d.Name] = s.typed(v, d.Type)
			s.names[d.Name].place = s.at(d.Place)
		case d.Type.Form != ir.ObjectType && s.Lang != ir.Go:
			s.names[d.Name] = later(func() value { return asClass(s.valueOf(d.Type)) })
		default:
			o := s.classNamed(d.Name)
			if d.Kind != ir.DeclaresMethods {
				o.place, o.isClass = s.at(d.Place), o.isClass || d.Kind == ir.DeclaresClass
			}
			s.describe(o, d.Type)
			s.names[d.Name].place = o.place
		}
	}
}

// isUnsaid tells a type that is left out from one that cannot be read.
func isUnsaid(t *ir.Type) bool { return t == nil || (t.Form == ir.AnyType && t.Place.Line == 0) }

func asClass(v value) value {
	if o, ok := v.(*object); ok {
		return class{o}
	}
	if reach, ok := v.(*fact.Reach); ok && reach.Step == fact.InstanceStep {
		return reach.Of
	}
	return nil
}

// classNamed returns the class that the scope has under a name, making it if need be.
func (s *scope) classNamed(name string) *object {
	if v := s.names[name]; v != nil {
		if found, ok := v.value.(class); ok {
			return found.object
		}
	}
	o := newObject(name, fact.Place{})
	s.names[name] = &variable{value: class{o}, isTyped: true}
	return o
}

// typed makes a variable of a type. A function is one more overload of an earlier one.
func (s *scope) typed(earlier *variable, t *ir.Type) *variable {
	if t.Form != ir.FuncType {
		return &variable{lazy: func() value { return s.valueOf(t) }, isTyped: true}
	}
	if earlier != nil {
		if f, ok := earlier.value.(*function); ok {
			f.signatures = append(f.signatures, t)
			return earlier
		}
	}
	return &variable{value: s.valueOf(t), isTyped: true}
}

// describe adds the members and the bases of a type to an object.
func (s *scope) describe(o *object, t *ir.Type) {
	bases := t.Args
	if t.Form != ir.ObjectType {
		bases = nil
		if t.Form == ir.NamedType {
			bases = []*ir.Type{t}
		}
	}
	for _, base := range bases {
		if base = base.Required(); base.Qualifier == "" && slices.Contains(plainBases, base.Name) && s.names[base.Name] == nil {
			continue
		}
		v := later(func() value { return s.valueOf(base) })
		if o.bases = append(o.bases, v); s.Lang == ir.Go && base.Name != "" && base != t {
			o.members[base.Name] = &variable{lazy: v.get, isTyped: true, isPrivate: !isExported(base.Name), place: s.at(base.Place)}
		}
	}
	if o.isOpen = o.isOpen || t.Open; t.Form != ir.ObjectType {
		return
	}
	for _, p := range t.Members {
		earlier := o.members[p.Name]
		v := known(null{})
		if !isUnsaid(p.Type) {
			v = s.typed(earlier, p.Type)
		} else if earlier != nil {
			continue
		}
		if v != earlier {
			v.place, v.isStatic, v.isPrivate, v.isOptional = s.at(p.Place), p.Static, p.Private, p.Optional
		}
		v.isStatic, o.members[p.Name] = v.isStatic && p.Static, v
	}
}

func isExported(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// valueOf is a value of a type.
func (s *scope) valueOf(t *ir.Type) value {
	switch t = t.Required(); t.Form {
	case ir.ListType, ir.MapType:
		if t.Form == ir.MapType && s.Lang == ir.Python {
			return nil // a loop takes its keys
		}
		return &list{s.valueOf(t.Args[0])}
	case ir.FuncType:
		return &function{signatures: []*ir.Type{t}, in: s}
	case ir.ObjectType:
		o := newObject("", s.at(t.Place))
		s.describe(o, t)
		return o
	case ir.NamedType:
		return s.valueOfNamed(t)
	}
	return nil
}

func (s *scope) valueOfNamed(t *ir.Type) value {
	switch {
	case t.Name == "this" || t.Name == "Self" || t.Name == "InstanceType":
		return receiver{}
	case len(t.Args) > 0 && slices.Contains(wrappers, t.Name):
		return s.valueOf(t.Args[0])
	case len(t.Args) > 0 && slices.Contains(collections, t.Name):
		return &list{s.valueOf(t.Args[0])}
	}
	path := strings.Split(strings.TrimPrefix(t.Qualifier+"."+t.Name, "."), ".")
	found := s.lookUp(path[0])
	for _, name := range path[1:] {
		found = member(found, name)
	}
	return instance(found)
}

// typeIn reads a type that was lowered for evaluation.
func typeIn(n *ir.Node) *ir.Type {
	t := &ir.Type{}
	switch {
	case n == nil:
	case n.Op == ir.PointerTo:
		return typeIn(n.Kid(0))
	case n.Op == ir.Name:
		t.Form, t.Name = ir.NamedType, n.Text
	case n.Op == ir.Member:
		outer := typeIn(n.Kid(0))
		t.Form, t.Name, t.Qualifier = ir.NamedType, n.Text, strings.TrimPrefix(outer.Qualifier+"."+outer.Name, ".")
	case n.Op == ir.ListOf || n.Op == ir.MapOf:
		t.Form, t.Args = ir.ListType, []*ir.Type{typeIn(n.Kid(0))}
	case n.Op == ir.StructOf:
		t.Form, t.Open = ir.ObjectType, true
		for _, field := range n.Kids {
			t.Members = append(t.Members, ir.Property{Name: field.Text, Type: typeIn(field.Kid(0))})
		}
	}
	return t
}
