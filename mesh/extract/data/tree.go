// Package data summarises JSON, YAML and TOML as one kind of tree, and finds the commands in it.
package data

import (
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Kind is the shape of a Node.
type Kind uint8

// The shapes.
const (
	Scalar Kind = iota
	List
	Map
)

// Node is a value. A Map's Kids carry their keys.
type Node struct {
	Kind     Kind
	Key      string
	KeyPlace fact.Place
	Text     string
	Place    fact.Place
	// Bare marks a number, a boolean or a null of JSON or TOML.
	Bare bool
	// Raw is the source of a string that is written over several lines, or with escapes.
	Raw  string
	Kids []*Node
}

// Get returns a member of a map, or nil.
func (n *Node) Get(key string) *Node {
	for _, kid := range n.All() {
		if kid.Key == key {
			return kid
		}
	}
	return nil
}

// All returns the members or elements of a node that may be nil.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// String returns the text of a scalar that may be nil.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// File is the summary of a data file: its documents, or why it has none.
type File struct {
	Documents []*Node
	Problem   *fact.Problem
}
