// Package cst parses with tree-sitter and copies the tree into Go values, so
// that a lowerer can look at a node as often as it likes without calling C.
package cst

import (
	"sort"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The binding copies all that it is handed on each read, so it is handed little.
const readSize = 4096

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
	if n != nil {
		for _, kid := range n.Kids {
			if kid.Field == field {
				return kid
			}
		}
	}
	return nil
}

// Of returns the first child of the given kind, or nil.
func (n *Node) Of(kind string) *Node {
	if n != nil {
		for _, kid := range n.Kids {
			if kid.Kind == kind {
				return kid
			}
		}
	}
	return nil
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
	if parts := n.Parts(); len(parts) > 0 {
		return parts[0]
	}
	return nil
}

// Grammar is a tree-sitter language.
type Grammar struct {
	load func() *grammar
}

type grammar struct {
	language *sitter.Language
	kinds    []string
	named    []bool
	fields   []string
}

// NewGrammar prepares a language on its first use.
func NewGrammar(language func() unsafe.Pointer) Grammar {
	return Grammar{sync.OnceValue(func() *grammar {
		g := &grammar{language: sitter.NewLanguage(language())}
		for id := range uint16(g.language.NodeKindCount()) {
			g.kinds, g.named = append(g.kinds, g.language.NodeKindForId(id)), append(g.named, g.language.NodeKindIsNamed(id))
		}
		for id := range uint16(g.language.FieldCount() + 1) {
			g.fields = append(g.fields, g.language.FieldNameForId(id))
		}
		return g
	})}
}

// Tree is a parsed file.
type Tree struct {
	Root    *Node
	ErrorAt int // offset of the first syntax error, or -1
	lines   []int
	text    string
	grammar *grammar
}

// Parse parses text.
func (g Grammar) Parse(text []byte) (*Tree, error) {
	t := &Tree{ErrorAt: -1, text: string(text), grammar: g.load(), lines: []int{0}}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(t.grammar.language); err != nil {
		return nil, err
	}
	parsed := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return text[min(offset, len(text)):min(offset+readSize, len(text))]
	}, nil, nil)
	defer parsed.Close()
	cursor := parsed.Walk()
	defer cursor.Close()
	t.Root = t.copy(cursor, true, 0)
	for line := range strings.Lines(t.text) {
		t.lines = append(t.lines, t.lines[len(t.lines)-1]+len(line))
	}
	return t, nil
}

func (t *Tree) copy(cursor *sitter.TreeCursor, mayBeBroken bool, depth int) *Node {
	from := cursor.Node()
	n := &Node{Kind: "ERROR", Named: true, Field: t.grammar.fields[cursor.FieldId()], Start: int(from.StartByte()), End: int(from.EndByte())}
	if id := int(from.KindId()); id < len(t.grammar.kinds) {
		n.Kind, n.Named = t.grammar.kinds[id], t.grammar.named[id]
	}
	n.Text = t.text[n.Start:n.End]
	n.Broken = depth > ir.MaxNesting || (mayBeBroken && from.HasError())
	if depth <= ir.MaxNesting && cursor.GotoFirstChild() {
		for more := true; more; more = cursor.GotoNextSibling() {
			if kid := t.copy(cursor, n.Broken, depth+1); kid.Kind != "comment" {
				n.Kids, n.Broken = append(n.Kids, kid), n.Broken || kid.Broken
			}
		}
		cursor.GotoParent()
	}
	if n.Broken && t.ErrorAt < 0 {
		t.ErrorAt = n.Start
	}
	return n
}

// At returns the line and column of an offset.
func (t *Tree) At(offset int) fact.Place {
	line := max(1, min(sort.SearchInts(t.lines, offset+1), len(t.lines)-1))
	return fact.Place{Line: line, Col: offset - t.lines[line-1] + 1}
}
