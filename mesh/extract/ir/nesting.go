package ir

import (
	"fmt"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// TooDeep is the problem of a file whose syntax goes deeper than MaxNesting.
func TooDeep(at fact.Place) *fact.Problem {
	return &fact.Problem{Place: at, Message: fmt.Sprintf("it is nested more than %d levels deep", MaxNesting), Unread: true}
}
