package ir

import (
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// TooDeep is the problem of a file whose syntax goes deeper than MaxNesting.
func TooDeep(at fact.Place) *fact.Problem {
	return &fact.Problem{Place: at, Message: fmt.Sprintf("it is nested more than %d levels deep", MaxNesting), Unread: true}
}

// maxChain bounds the lowered code, in which each arm of a switch, and each label of an arm, lies one level below the last.
const maxChain = 10 * MaxNesting

// Bounded drops what would overflow the stack of those who walk the file, which was lowered from size bytes.
func (f *File) Bounded(size int) *File {
	if size < maxChain {
		return f
	}
	for _, nodes := range []*[]*Node{&f.Decls, &f.Body, &f.Inits} {
		*nodes = slices.DeleteFunc(*nodes, func(n *Node) bool {
			tooDeep := n.isDeeper(maxChain)
			if tooDeep {
				f.Problem = &fact.Problem{Place: n.Place, Message: fmt.Sprintf("it has a chain of more than %d branches", maxChain), Unread: true}
			}
			return tooDeep
		})
	}
	return f
}

func (n *Node) isDeeper(than int) bool {
	return n != nil && (than == 0 || slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.isDeeper(than - 1) }))
}
