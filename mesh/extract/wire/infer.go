package wire

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// term is what is known of a Go expression.
type term struct {
	typed
	// parts are the types of what a literal was filled with.
	parts []typed
	// results are those of a call.
	results []term
	fn      *named
	// isHTTP marks the request, the reply, and what reads or writes their bodies.
	isHTTP, isEncoded bool
}

func (t term) types() []typed { return append([]typed{t.typed}, t.parts...) }

// frame is one run through a function, which works out the types of its expressions.
type frame struct {
	*tracer
	unit     eval.Unit
	vars     map[string]term
	returned term
}

func (f *frame) typeOf(n *ir.Node) typed {
	if n == nil {
		return typed{}
	}
	t := &ir.Type{Form: ir.NamedType, Name: n.Text}
	switch n.Op {
	case ir.Name:
		if local := f.vars["type "+n.Text]; local.Type != nil {
			return local.typed
		}
	case ir.Member:
		t.Qualifier = n.Kid(0).Text
	case ir.PointerTo, ir.Index:
		return f.typeOf(n.Kid(0))
	case ir.ListOf, ir.MapOf:
		t = &ir.Type{Form: ir.ListType, Args: []*ir.Type{{}}}
		if element := f.typeOf(n.Kid(0)); element.Type != nil {
			t.Args[0] = element.Type
		}
	case ir.StructOf:
		at := slices.IndexFunc(f.unit.Types, func(decl ir.Declaration) bool {
			return decl.Name == "" && n.Kid(0) != nil && decl.Place == n.Kid(0).Place
		})
		if at < 0 {
			return typed{}
		}
		t = f.unit.Types[at].Type
	default:
		return typed{}
	}
	return typed{t, f.unit}
}

// underlying follows pointers and names to what a type is made of.
func (ts *Types) underlying(t typed) typed {
	for range maxHops {
		found := ts.declarationOf(pointee(t))
		if found == nil {
			break
		}
		t = found.typed
	}
	if t.Type == nil {
		return typed{Type: &ir.Type{}}
	}
	return pointee(t)
}

func (ts *Types) elementOf(t typed) typed {
	if t = ts.underlying(t); t.Form == ir.ListType || t.Form == ir.MapType {
		return t.with(t.Args[0])
	}
	return typed{}
}

// memberOf finds a field or a method, also of an embedded type.
func (ts *Types) memberOf(t typed, name string, hops int) term {
	if found := ts.declarationOf(pointee(t)); found != nil {
		if method := ts.moduleOf(found.unit).names[found.decl.Name+"."+name]; method != nil {
			return term{typed: method.typed, fn: method}
		}
	}
	if t = ts.underlying(t); t.Form != ir.ObjectType || hops >= maxHops {
		return term{}
	}
	if at := slices.IndexFunc(t.Members, func(member ir.Property) bool { return member.Name == name }); at >= 0 {
		return term{typed: t.with(t.Members[at].Type)}
	}
	for _, base := range t.Args {
		if pointee(t.with(base)).Name == name {
			return term{typed: t.with(base)}
		}
		if found := ts.memberOf(t.with(base), name, hops+1); found.Type != nil {
			return found
		}
	}
	return term{}
}

func (f *frame) global(qualifier, name string) term {
	found := f.lookup(f.unit, qualifier, name)
	if found == nil || found.decl.Kind != ir.DeclaresValue {
		return term{}
	}
	return term{typed: found.typed, fn: found}
}

// isPackage reports whether an expression names an import.
func (f *frame) isPackage(n *ir.Node) bool {
	_, isVariable := f.vars[n.Text]
	return n.Op == ir.Name && !isVariable && importOf(f.unit, n.Text) != ""
}

func (f *frame) eval(n *ir.Node) term {
	if f.steps++; n == nil || f.steps > maxSteps {
		return term{}
	}
	switch n.Op {
	case ir.Name:
		if variable, found := f.vars[n.Text]; found {
			return variable
		}
		return f.global("", n.Text)
	case ir.Member:
		if f.isPackage(n.Kid(0)) {
			return f.global(n.Kid(0).Text, n.Text)
		}
		return f.selected(f.eval(n.Kid(0)), n.Text)
	case ir.Unary, ir.Spread, ir.Slice:
		return f.eval(n.Kid(0))
	case ir.Pair:
		return f.eval(n.Kid(1))
	case ir.Index:
		return term{typed: f.elementOf(f.eval(n.Kid(0)).typed)}
	case ir.Composite:
		return f.composite(n)
	case ir.Call:
		return f.call(n)
	case ir.Func:
		f.enter(n, nil, f.isServing)
	case ir.TypeDecl:
		f.vars["type "+n.Text] = term{typed: f.typeOf(n.Kid(0))}
	case ir.Define, ir.Assign:
		value := f.eval(n.Kid(1))
		if declared := f.typeOf(n.Kid(2)); declared.Type != nil {
			value = term{typed: declared}
		}
		f.bind(n.Kid(0), value, n.Op == ir.Define)
	case ir.Range:
		f.bind(n.Kid(1), term{typed: f.elementOf(f.eval(n.Kid(2)).typed)}, true)
		f.eval(n.Kid(3))
	case ir.Return:
		f.returned = joined(f.returned, f.eval(n.Kid(0)))
	default:
		var all term
		for _, kid := range n.Kids {
			if value := f.eval(kid); n.Op == ir.List {
				all.results = append(all.results, value)
			}
		}
		return all
	}
	return term{}
}

// joined is a, with what b holds.
func joined(a, b term) term {
	if len(b.results) > 0 {
		b = b.results[0]
	}
	for _, part := range b.types() {
		if part.Type != nil && !slices.Contains(a.parts, part) {
			a.parts = append(slices.Clip(a.parts), part)
		}
	}
	a.isHTTP, a.isEncoded = a.isHTTP || b.isHTTP, a.isEncoded || b.isEncoded
	return a
}

func (f *frame) selected(object term, name string) term {
	member := f.memberOf(object.typed, name, 0)
	member.isHTTP = isHTTPType(member.typed) || object.isHTTP && member.Type == nil && slices.Contains(bodyWords, name)
	return member
}

func (f *frame) composite(n *ir.Node) term {
	literal := term{typed: f.typeOf(n.Kid(0))}
	var values []term
	for _, element := range n.Kids[1:] {
		value := f.eval(element)
		values = append(values, value)
		// What goes into a typed member is carried only if that member is.
		if element.Op != ir.Pair || element.Kid(0).Op != ir.Name || f.isUntyped(f.memberOf(literal.typed, element.Kid(0).Text, 0).typed) {
			literal = joined(literal, value)
		}
		literal.isHTTP = literal.isHTTP || value.isHTTP
	}
	f.noteReply(literal)
	return f.withKeys(literal, n, values)
}

// isUntyped reports whether a type is any, or a type parameter.
func (ts *Types) isUntyped(t typed) bool {
	if t = ts.underlying(t); t.Form == ir.ListType || t.Form == ir.MapType {
		t = t.with(t.Args[0])
	}
	return t.Form == ir.AnyType || t.Form == ir.NamedType && t.Qualifier == "" && ts.declarationOf(t) == nil && t.Name != "error"
}

func (f *frame) bind(target *ir.Node, value term, isNew bool) {
	switch {
	case target == nil:
	case target.Op == ir.List:
		for i, inner := range target.Kids {
			if i < len(value.results) {
				f.bind(inner, value.results[i], isNew)
			} else {
				f.bind(inner, value, isNew)
			}
			value = term{results: value.results}
		}
	case target.Op == ir.Name && isNew:
		value.results = nil
		f.vars[target.Text] = value
	case target.Op == ir.Name && (f.isUntyped(f.vars[target.Text].typed) || value.isHTTP || value.isEncoded):
		f.vars[target.Text] = joined(f.vars[target.Text], value)
	case target.Op == ir.Index: // an entry of a map that is being filled
		f.addKey(f.eval(target.Kid(0)), target.Kid(1), value)
		f.bind(target.Kid(0), f.withoutMaps(value), false)
	}
}
