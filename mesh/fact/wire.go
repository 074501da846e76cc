package fact

import (
	"fmt"
	"slices"
	"strings"
)

// Wire is what a repo does with wire types and lifecycle states.
type Wire struct {
	Shapes []*Shape
	Enums  []*Enum
	Spots  []Spot
}

// Field is a member of a wire type that may be the counterpart of a flag.
type Field struct {
	Type  string
	Name  string
	Place Place
}

// Values is a set of JSON types. The empty one is a type that is not known.
type Values uint8

// The JSON types, less null.
const (
	Strings Values = 1 << iota
	Integers
	Numbers
	Booleans
	Lists
	Objects
)

var valueNames = []string{"string", "integer", "number", "boolean", "array", "object"}

// ValuesNamed returns the type that JSON Schema calls name, or none.
func ValuesNamed(name string) Values { return Values(1 << (slices.Index(valueNames, name) + 1) >> 1) }

func (v Values) String() string {
	var names []string
	for i, name := range valueNames {
		if v&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// MarshalText implements encoding.TextMarshaler.
func (v Values) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Values) UnmarshalText(text []byte) error {
	for name := range strings.SplitSeq(string(text), " or ") {
		if *v |= ValuesNamed(name); ValuesNamed(name) == 0 {
			return fmt.Errorf(`a field cannot hold %q; use one of %q, or several joined by " or "`, name, valueNames)
		}
	}
	return nil
}

// Or is the type of what may be either.
func (v Values) Or(other Values) Values {
	if v == 0 || other == 0 {
		return 0
	}
	return v | other
}

// Excludes reports whether no value has both types. Many languages do not tell integers from other numbers.
func (v Values) Excludes(other Values) bool {
	if v&(Integers|Numbers) != 0 {
		v |= Integers | Numbers
	}
	return v != 0 && other != 0 && v&other == 0
}

// Direction is the way that a type travels.
type Direction string

// The directions. The empty one is not known.
const (
	InRequests  Direction = "request"
	InResponses Direction = "response"
	InBoth      Direction = "both"
)

// Or is the direction of what travels in either.
func (d Direction) Or(other Direction) Direction {
	if d != "" && other != "" && d != other {
		return InBoth
	}
	return max(d, other)
}

// Opposes reports whether one is only sent and the other only received.
func (d Direction) Opposes(other Direction) bool {
	return d != InBoth && other != InBoth && d.Or(other) == InBoth
}

// Form says what a Shape is written as.
type Form uint8

// The forms.
const (
	// Schema is a schema of an OpenAPI document, and Tagged a Go struct. Both spell names as the wire does.
	Schema Form = iota
	Tagged
	// Typed is a type of TypeScript or Python, which its client may translate on the way.
	Typed
	// Listed is a table or a list of fields.
	Listed
	// Sample is a value.
	Sample
)

// Shape is an object with named members. Shapes may hold each other in a cycle.
type Shape struct {
	// Name is empty for one that goes by its holder or its route.
	Name    string
	Form    Form
	Members []Member
	// Variants are the named shapes of which it is one, if it has no members of its own.
	Variants []*Shape
	// Open says that it has members which are not listed.
	Open bool
	// Route is the request that it belongs to, if that is known.
	Route     *Request
	Direction Direction
	// IsBody says that it is sure to be the body of its route's request.
	IsBody bool
	Place  Place
	As     As
	Trust  Trust
}

// Member is one key of a Shape.
type Member struct {
	Name string
	// SentAs is another spelling of its name that its file's code uses, as a converter does.
	SentAs string
	Value
	// Required and Optional are both unset where the source does not say.
	Required, Optional bool
	// Only is set for a member that travels one way, whichever way its shape does.
	Only       Direction
	Deprecated bool
	// Internal marks a member that is no shared surface.
	Internal bool
	Place    Place
	Help
	Default string
	// Pointer says that it is one in Go.
	Pointer bool
}

// Help is what a declaration says of itself. It is private where its repo is.
type Help struct {
	Usage string
	// IsPredicate says that it opens with a verb whose subject is what it describes.
	IsPredicate bool
}

// Value is what a member holds. Object and Enum describe it or, if it is a list or a map, its elements.
type Value struct {
	Holds, Items Values
	Nullable     bool
	Object       *Shape
	Enum         *Enum
	// Mapped is what a map holds. Format, such as int64 or date-time, narrows it or its elements.
	Mapped Values
	Format string
}

// Enum is a set of strings that may be the states of a lifecycle.
type Enum struct {
	Name   string
	Values []Word
	// Open says that it has values which are not listed.
	Open bool
	// Field is the member that the values are compared with, and Holder the name or type of what has that member.
	Field, Holder string
	// Context is the nouns of the declarations that stand around it.
	Context []string
	// IsCompared marks values that code tests a member for.
	IsCompared bool
	As         As
	Trust      Trust
}

// Spot is a declared name that stands alone: a code span, a key, or a member that is read.
type Spot struct {
	Name string
	// IsValue marks a string, as opposed to a key.
	IsValue bool
	// Near and Context are the nouns of the declarations that stand beside it, and elsewhere in its file.
	Near, Context []string
	Place         Place
	As            As
}
