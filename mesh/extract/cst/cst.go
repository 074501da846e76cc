// Package cst parses with tree-sitter and copies the tree into Go values, so
// that a lowerer can look at a node as often as it likes without calling C.
package cst

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Node is a node of a concrete syntax tree. Comments are left out.
type Node struct {
	Kind       string
	Field      string // its role in its parent
	Named      bool
	Broken     bool // holds a syntax error
	Start, End int
	Text       string
	Kids       []*Node
}

// Child returns the first child with the given role, or nil.
func (n *Node) Child(field string) *Node {
	return n.find(func(kid *Node) bool { return kid.Field == field })
}

// Children returns every child with the given role.
func (n *Node) Children(field string) []*Node {
	return slices.DeleteFunc(n.Parts(), func(kid *Node) bool { return kid.Field != field })
}

// Of returns the first child of the given kind, or nil.
func (n *Node) Of(kind string) *Node {
	return n.find(func(kid *Node) bool { return kid.Kind == kind })
}

// Parts returns the children that are not punctuation or keywords.
func (n *Node) Parts() []*Node {
	var parts []*Node
	if n != nil {
		for _, kid := range n.Kids {
			if kid.Named {
				parts = append(parts, kid)
			}
		}
	}
	return parts
}

// First returns the first of Parts, or nil.
func (n *Node) First() *Node {
	return n.find(func(kid *Node) bool { return kid.Named })
}

func (n *Node) find(wanted func(*Node) bool) *Node {
	if n != nil {
		if at := slices.IndexFunc(n.Kids, wanted); at >= 0 {
			return n.Kids[at]
		}
	}
	return nil
}

// Grammar is a tree-sitter language.
type Grammar struct {
	load func() *grammar
}

type grammar struct {
	language unsafe.Pointer
	kinds    []string
	named    []bool
	fields   []string
}

// NewGrammar prepares a language on its first use.
func NewGrammar(language func() unsafe.Pointer) Grammar {
	return Grammar{sync.OnceValue(func() *grammar {
		g, names := &grammar{language: language()}, sitter.NewLanguage(language())
		for id := range uint16(names.NodeKindCount()) {
			g.kinds, g.named = append(g.kinds, names.NodeKindForId(id)), append(g.named, names.NodeKindIsNamed(id))
		}
		for id := range uint16(names.FieldCount() + 1) {
			g.fields = append(g.fields, names.FieldNameForId(id))
		}
		return g
	})}
}

// Tree is a parsed file.
type Tree struct {
	Root    *Node
	ErrorAt int  // offset of the first syntax error, or -1
	tooDeep bool // that error is only the limit on nesting
	tooLong bool // or the limit on work, and the tree is empty
	lines   []int
}

// Problem describes the first syntax error, or is nil. at gives the place of an offset.
func (t *Tree) Problem(at func(offset int) fact.Place) *fact.Problem {
	switch {
	case t.tooDeep:
		return ir.TooDeep(at(t.ErrorAt))
	case t.tooLong:
		return &fact.Problem{Place: at(t.ErrorAt), Message: "it has over a million tokens or so, or thousands of syntax errors", Unread: true}
	case t.ErrorAt >= 0:
		return &fact.Problem{Place: at(t.ErrorAt), Message: "syntax error"}
	}
	return nil
}

// Parse parses source. The grammar reads standIn, which is source itself or a respelling of the same length.
func (g Grammar) Parse(source, standIn []byte) (*Tree, error) {
	text := string(source)
	t := &Tree{ErrorAt: -1, lines: []int{0}}
	for line := range strings.Lines(text) {
		t.lines = append(t.lines, t.lines[len(t.lines)-1]+len(line))
	}
	return t, t.parse(g.load(), text, string(standIn))
}

// At returns the line and column of an offset.
func (t *Tree) At(offset int) fact.Place {
	line := max(1, min(sort.SearchInts(t.lines, offset+1), len(t.lines)-1))
	return fact.Place{Line: line, Col: offset - t.lines[line-1] + 1}
}
