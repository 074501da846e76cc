package contract

// Field is a member of a wire type.
type Field struct {
	Named
	Endpoint string `json:"-"` // the Key of an endpoint that carries it
}

// Kind implements Symbol.
func (*Field) Kind() Kind { return FieldKind }

// Traits implements Symbol.
func (*Field) Traits() [][2]string { return nil }
