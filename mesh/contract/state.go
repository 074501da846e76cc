package contract

// State is a stage in the lifecycle of a resource.
type State struct {
	Named
	// InCode says that the server's code has it, and not just a document.
	InCode bool `json:"-"`
}

// Kind implements Symbol.
func (*State) Kind() Kind { return StateKind }

// Traits implements Symbol.
func (*State) Traits() [][2]string { return nil }
