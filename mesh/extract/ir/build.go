package ir

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// MaxNesting is how deep a file's syntax may go before the rest is taken as unknown.
const MaxNesting = 2000

// Lines lowers literal text that may span source lines, so that each line
// keeps its own position.
func Lines(text string, at fact.Place) *Node {
	if !strings.Contains(text, "\n") {
		return &Node{Op: Str, Text: text, Place: at}
	}
	joined := &Node{Op: Concat, Place: at}
	for line := range strings.Lines(text) {
		joined.Kids = append(joined.Kids, &Node{Op: Str, Text: line, Place: at})
		at.Line, at.Col = at.Line+1, 1
	}
	return joined
}

// Update lowers x += y and its like.
func Update(target *Node, operator string, operand *Node) *Node {
	return Make(Assign, "", target, Make(Binary, operator, target, operand))
}

// Case is one arm of a switch. One with no Tests is the default.
type Case struct {
	Tests []*Node
	Body  *Node
}

// Switch lowers cases to a chain of If.
func Switch(cases []Case) *Node {
	var chain *Node
	for _, c := range cases {
		if len(c.Tests) == 0 {
			chain = c.Body
		}
	}
	for i := len(cases) - 1; i >= 0; i-- {
		var test *Node
		for _, t := range cases[i].Tests {
			if test != nil {
				t = Make(Binary, "||", test, t)
			}
			test = t
		}
		if test != nil {
			chain = Make(If, "", test, cases[i].Body, chain)
		}
	}
	return chain
}
