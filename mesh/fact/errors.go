package fact

// Errors is what a repo does with the errors of the API.
type Errors struct{}
