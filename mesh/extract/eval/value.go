// Package eval resolves summaries across files by running them abstractly:
// what is constant is computed, both arms of an undecidable branch are taken,
// and everything else is an Unknown. A Model watches the calls, and so learns
// which commands are declared or which argv reaches a process.
package eval

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Value is one of *Unknown, Nil, Bool, Number, *Text, *List, Tuple, *Object,
// Struct, Pointer, Choice, *Func, *Type or *Module.
type Value interface{ value() }

// Unknown is a value that only running the program would reveal.
type Unknown struct {
	Name  string
	Path  string // set for what lies outside the repo: "os/exec.Command"
	Place fact.Place
	Param bool // derives from a parameter of the entry function
	// Subject and Equals are set on a condition that holds when Subject is one of these words.
	Subject *Unknown
	Equals  []Piece

	derived *derivation // so that asking twice gives the same value
	inverse *Unknown    // the condition that this one negates
	branch  int32
	repeats bool // stands for each element of an unknown list
}

// derivation is one of a list of them, which is as a rule short.
type derivation struct {
	Unknown
	key  string
	next *derivation
}

// Nil is null, undefined, and Go's zero value of every type but a struct.
type Nil struct {
	// A member that was never set on a library's object may be one of its methods.
	owner  *Object
	member string
}

// Bool is a known truth value.
type Bool bool

// Number is a known number.
type Number float64

// Item is an element of a list, or one of the alternatives of a Choice.
type Item struct {
	Value  Value
	Guard  Guard
	Spread bool // Value is an unknown list
}

// Choice is a value that depends on the path taken.
type Choice []Item

// Tuple is the results of a Go function.
type Tuple []Value

// List is an array or slice.
type List struct {
	cell *Cell // holds a sequence
	typ  *Type
}

type sequence []Item

// Items returns the elements, which must not be changed.
func (l *List) Items() []Item {
	items, _ := l.cell.value.(sequence)
	return items
}

// Object is a reference to a struct, a map or a script's object.
type Object struct {
	Kind  string // the type's path, if a library declares it
	Place fact.Place
	Open  bool // members that were never set are unknown, not zero
	Param bool // derives from a parameter of the entry function
	Data  any  // the Model's own

	typ       *Type
	isMap     bool
	keys      []string
	keyPlaces map[string]fact.Place
	fields    map[string]*Cell
	birth     int
}

// Struct is a Go struct held by value: storing it copies it.
type Struct struct{ *Object }

// Pointer is the address of a variable that holds no struct.
type Pointer struct{ cell *Cell }

// Func is a closure.
type Func struct {
	node  *ir.Node
	scope *scope
	this  Value
	typ   *Type
}

// Node identifies the function's source.
func (f *Func) Node() *ir.Node { return f.node }

// Place is where the function is written.
func (f *Func) Place() fact.Place { return f.scope.place(f.node) }

func (*Unknown) value() {}
func (Nil) value()      {}
func (Bool) value()     {}
func (Number) value()   {}
func (*Text) value()    {}
func (*List) value()    {}
func (sequence) value() {}
func (Tuple) value()    {}
func (*Object) value()  {}
func (Pointer) value()  {}
func (Choice) value()   {}
func (*Func) value()    {}
func (*Type) value()    {}
func (*Module) value()  {}

// Alternatives lists the values that v may have.
func Alternatives(v Value) []Value {
	choice, ok := v.(Choice)
	if !ok {
		return []Value{v}
	}
	values := make([]Value, len(choice))
	for i, alt := range choice {
		values[i] = alt.Value
	}
	return values
}

// AsObject returns the object that v is or points to, or nil.
func AsObject(v Value) *Object {
	switch v := v.(type) {
	case *Object:
		return v
	case Struct:
		return v.Object
	case Pointer:
		return AsObject(v.cell.value)
	}
	return nil
}

// Get returns a member that has been set, or Nil.
func (o *Object) Get(name string) Value {
	if cell := o.fields[name]; cell != nil && cell.value != nil {
		return cell.value
	}
	return Nil{}
}

// Keys lists the members that have been set, and must not be changed.
func (o *Object) Keys() []string { return o.keys }

// TypeName is the name of the object's type, if the repo declares it.
func (o *Object) TypeName() string {
	if o.typ == nil {
		return ""
	}
	return o.typ.name
}

// Elements returns what v holds when it is used as a list.
func Elements(v Value) []Item {
	switch v := v.(type) {
	case *List:
		return v.Items()
	case Nil, Bool:
		return nil
	case Choice:
		var items []Item
		for _, alt := range v {
			items = append(items, guarded(Elements(alt.Value), alt.Guard)...)
		}
		return items
	}
	return []Item{{Value: v, Spread: true}}
}

// certain reports whether every item is one element that is always there.
func certain(items []Item) bool {
	return !slices.ContainsFunc(items, func(it Item) bool { return it.Spread || len(it.Guard) > 0 })
}

func guarded(items []Item, guard Guard) []Item {
	out := make([]Item, len(items))
	for i, it := range items {
		it.Guard = guard.then(it.Guard)
		out[i] = it
	}
	return out
}

// derive returns the unknown that results from doing the same thing to u.
func (u *Unknown) derive(key, name string, at fact.Place) *Unknown {
	for known := u.derived; known != nil; known = known.next {
		if known.key == key {
			return &known.Unknown
		}
	}
	u.derived = &derivation{Unknown{Name: name, Place: at, Param: u.Param}, key, u.derived}
	return &u.derived.Unknown
}

// FromParam reports whether part of v is whatever the entry's caller passes.
func FromParam(v Value) bool {
	fromParam := func(it Item) bool { return FromParam(it.Value) }
	switch v := v.(type) {
	case *Unknown:
		return v.Param
	case *Object:
		return v.Param
	case *Text:
		return slices.ContainsFunc(v.Pieces, func(p Piece) bool { return p.Hole != nil && p.Hole.Param })
	case Choice:
		return slices.ContainsFunc(v, fromParam)
	}
	return false
}
