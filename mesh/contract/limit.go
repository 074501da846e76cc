package contract

// Limit is a maximum, a minimum or a default.
type Limit struct {
	Named
}

// Kind implements Symbol.
func (*Limit) Kind() Kind { return LimitKind }

// Traits implements Symbol.
func (*Limit) Traits() [][2]string { return nil }
