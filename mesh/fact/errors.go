package fact

// Errors is what a repo does with the errors of the API.
type Errors struct {
	// Lists holds the codes that stand together: in a table, a switch, a union or a block of constants.
	Lists [][]ErrorCode
}

// ErrorCode is a string in the place of an error's code.
type ErrorCode struct {
	Name  string
	Place Place
	As    As
	// Status is the HTTP status that it is said to come with, or 0.
	Status int
	// Trust is Exact where it cannot be a code of the repo's own.
	Trust Trust
}
