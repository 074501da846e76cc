package fact

// Limits is what a repo does with limits and defaults.
type Limits struct{}
