package fact

// Env is what a repo does with environment variables.
type Env struct{}
