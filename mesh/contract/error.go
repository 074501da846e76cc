package contract

// Error is an error that the API answers with.
type Error struct {
	Named
}

// Kind implements Symbol.
func (*Error) Kind() Kind { return ErrorKind }

// Traits implements Symbol.
func (*Error) Traits() [][2]string { return nil }
