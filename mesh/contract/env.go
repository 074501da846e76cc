package contract

// Env is an environment variable that a repo reads.
type Env struct {
	Named
}

// Kind implements Symbol.
func (*Env) Kind() Kind { return EnvKind }

// Traits implements Symbol.
func (*Env) Traits() [][2]string { return nil }
