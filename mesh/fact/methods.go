package fact

// Methods is what a repo does with the methods of SDKs.
type Methods struct{}
