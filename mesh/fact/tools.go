package fact

// Tools is what a repo does with agent tools.
type Tools struct{}
