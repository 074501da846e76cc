package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Field is a member of a wire type.
type Field struct {
	Named
	// Holds is its JSON type, and Items that of its elements.
	Holds fact.Values `json:"holds,omitempty"`
	Items fact.Values `json:"items,omitempty"`
	// Of is the wire type or the lifecycle of its value, or of its elements.
	Of string `json:"of,omitempty"`
	// In is the way that it travels. A type that does not say so may have more fields than are listed.
	In fact.Direction `json:"in,omitempty"`
	// Required says that a request must have it, and Optional that a response may lack it.
	Required bool `json:"required,omitempty"`
	Optional bool `json:"optional,omitempty"`
	Nullable bool `json:"nullable,omitempty"`
	// BodyOf lists the endpoints whose request has it at the top.
	BodyOf []string `json:"body_of,omitempty"`
	// Alias is what the server's code calls a type that its OpenAPI document calls otherwise.
	Alias string `json:"type_alias,omitempty"`
	// OtherResources carry it too.
	OtherResources []string `json:"other_resources,omitempty"`
	// InCode says that the server's code has it, and not just a document. CodeHolds and CodePlace are its type and its place there.
	InCode    bool        `json:"-"`
	CodeHolds fact.Values `json:"-"`
	CodePlace fact.Place  `json:"-"`
	// Carriers are the Keys of the endpoints that carry it.
	Carriers []string `json:"-"`
	Detail   `json:"-"`
}

// Detail is what it takes to write a field anew. No check goes by it, and no surface file holds it.
type Detail struct {
	fact.Help
	Default, Format string
	Choices         []string
	// Mapped is what it holds if it is a map.
	Mapped fact.Values
	// Omitted says that its declaration lets it be left out, and Promised that it does not, whichever way it travels.
	Omitted, Promised bool
	// Pointer says that the server's code tells its absence from its zero value.
	Pointer bool
}

// Body is a type that an endpoint takes or gives.
type Body struct {
	Endpoint  Endpoint
	Direction fact.Direction
	Shape     *fact.Shape
	// IsQuery marks the parameters of its URL.
	IsQuery bool
	// IsGuessed says that it is only named after the endpoint's resource.
	IsGuessed bool
}

// QueryOf names the type that holds an endpoint's parameters.
func QueryOf(endpoint string) string { return "the query of " + endpoint }

// Kind implements Symbol.
func (*Field) Kind() Kind { return FieldKind }

// Traits implements Symbol.
func (f *Field) Traits() [][2]string {
	var presence []string
	for word, holds := range map[string]bool{"required": f.Required, "optional": f.Optional, "nullable": f.Nullable} {
		if holds {
			presence = append(presence, word)
		}
	}
	slices.Sort(presence)
	return [][2]string{{"type", Spell(f.Holds, f.Items)}, {"presence", strings.Join(presence, ", ")}}
}

// Spell words a JSON type.
func Spell(holds, items fact.Values) string {
	if holds == fact.Lists && items != 0 {
		return "array of " + items.String()
	}
	return holds.String()
}
