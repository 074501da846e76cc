package contract

// State is a stage in the lifecycle of a resource.
type State struct {
	Named
}

// Kind implements Symbol.
func (*State) Kind() Kind { return StateKind }

// Traits implements Symbol.
func (*State) Traits() [][2]string { return nil }
