package fact

// Wire is what a repo does with wire types and lifecycle states.
type Wire struct{}

// Field is a member of a wire type that may be the counterpart of a flag.
type Field struct {
	Type  string
	Name  string
	Place Place
}
