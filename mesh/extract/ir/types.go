package ir

import "github.com/meshcheck/meshcheck/mesh/fact"

// TypeForm is the shape of a Type.
type TypeForm uint8

// The forms. The comment on each gives the members of Type that it uses.
const (
	AnyType     TypeForm = iota // also what cannot be read
	NamedType                   // Name, Qualifier; Args if it is generic
	StringType                  //
	NumberType                  //
	IntegerType                 //
	BooleanType                 //
	NullType                    // null, undefined or None
	LiteralType                 // Name is the value; Args[0] its own type
	ListType                    // Args[0] is the element
	MapType                     // Args[0] is the value
	UnionType                   // Args; a Go pointer is a union with NullType
	ObjectType                  // Members; Args are the types that it extends or embeds; Open
	FuncType                    // Members are the parameters, Args the results
)

// Type is a type as any language writes it. Evaluation does not use it.
type Type struct {
	Form TypeForm
	// Name is called Qualifier.Name where it comes from another module.
	Name, Qualifier string
	Args            []*Type
	Members         []Property
	// Open says that an object has members which are not listed.
	Open bool
	// Format is a Go number's own type.
	Format string
	Place  fact.Place
}

// Property is a member of an object, or a parameter. A method is one of FuncType.
type Property struct {
	Name string
	// Wire is its name in JSON, or "" if it is not known to be sent.
	Wire                      string
	Type                      *Type
	Optional, Static, Private bool
	// Required says that a Go tag has a validator refuse its absence.
	Required bool
	Help     fact.Help
	Place    fact.Place
}

// DeclarationKind says what a Declaration gives a name to.
type DeclarationKind uint8

// The kinds of declaration.
const (
	// DeclaresType is an interface, a struct, an alias or an enum.
	DeclaresType DeclarationKind = iota
	DeclaresClass
	// DeclaresMethods adds members to a Go type, which another file may declare.
	DeclaresMethods
	// DeclaresValue is a function, a constant or a variable.
	DeclaresValue
	// ListsExports has no name. Its type's members are the names that a script exports apart from their declarations.
	ListsExports
	// Augments says that the type of that name has members beyond those that its declaration lists.
	Augments
)

// Declaration is a top-level name of a file, with its type.
type Declaration struct {
	Kind DeclarationKind
	Name string
	Type *Type
	// Value is the literal that a constant is set to, if any.
	Value    string
	Exported bool
	// Help is that of a Go function.
	Help  fact.Help
	Place fact.Place
}

// Literal is the type that holds one value of the given form.
func Literal(value string, form TypeForm, at fact.Place) *Type {
	return &Type{Form: LiteralType, Name: value, Args: []*Type{{Form: form}}, Place: at}
}
