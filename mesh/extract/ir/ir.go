// Package ir is the syntax summary that every programming language is lowered
// to. A summary is plain data and depends on its file's bytes alone, so it can
// be cached by content. Anything that needs a second file is left to package eval.
package ir

import "github.com/meshcheck/meshcheck/mesh/fact"

// Lang picks the built-in functions and scoping rules that apply to a file.
type Lang uint8

// The languages.
const (
	Go Lang = iota + 1
	Script
	Shell
	Python
)

// Op is the kind of a Node. The comment on each gives its Kids; any may be nil.
type Op uint8

// Expressions.
const (
	Opaque    Op = iota // operands, evaluated for their effects; the value is unknown
	Str                 // a literal within one source line
	Num                 //
	Bool                //
	Nil                 //
	Name                //
	Concat              // parts
	Member              // object
	Index               // object, key
	Has                 // object, key
	Slice               // object, from, to
	Call                // callee, arguments...
	New                 // class, arguments...
	Super               // the member Text of the base class
	Command             // words...
	Builtin             // arguments... of the language's own function Text
	Spread              // list
	List                // elements...
	Record              // Pair or Spread...
	Composite           // type, then Pair or element...
	Pair                // key, value
	Binary              // left, right
	Unary               // operand
	Cond                // condition, then, else
	Is                  // value, type
	Func                // List of Param, List of result Param, body, receiver Param
	Param               // pattern, type, default; Text is "..." when variadic
	Class               // base, then Field, Static, Method or Getter...
	Load                // the module Text
	Quoted              // value; a shell will take it, or each of its elements, as one word
	Subshell            // body; its assignments do not last
)

// Types and their members. A named type is a Name or a Member.
const (
	TypeDecl  Op = iota + 64 // underlying type
	Alias                    // type
	PointerTo                // type
	ListOf                   // element type
	MapOf                    // element type
	StructOf                 // Field or Embedded...
	Field                    // type, initial value
	Embedded                 // type
	Static                   // value
	Method                   // Func; at a Go file's top, Text is the receiver's type
	Getter                   // Func
	OtherType                //
)

// Statements.
const (
	Block     Op = iota + 96 // statements, in a scope of their own
	Sequence                 // statements, in the enclosing scope
	Define                   // pattern, value, type
	Assign                   // pattern, value
	If                       // condition, then, else
	Loop                     // condition, body, step
	Range                    // key pattern, value pattern, collection, body
	Breakable                // body
	Try                      // body, catch, finally
	Return                   // value
	Abort                    // value; throws, panics or exits
	Break                    //
	Continue                 //
)

// Node is an expression, a type or a statement.
type Node struct {
	Op   Op
	Text string
	Kids []*Node
	// Place.File is empty, unless the code was itself built from strings.
	Place fact.Place
}

// Make builds a node that needs no position.
func Make(op Op, text string, kids ...*Node) *Node {
	return &Node{Op: op, Text: text, Kids: kids}
}

// Kid returns the i'th child, or nil.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Walk visits n and, while visit returns true, what lies below it.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// Any reports whether n, or anything below it, passes a test.
func (n *Node) Any(test func(*Node) bool) bool {
	return n != nil && (test(n) || anyAmong(n.Kids, test))
}

func anyAmong(nodes []*Node, test func(*Node) bool) bool {
	for _, n := range nodes {
		if n.Any(test) {
			return true
		}
	}
	return false
}

// Whole is the Import.Name that stands for a module itself.
const Whole = "*"

// DefaultExport is the name under which a script keeps `export default` or module.exports.
const DefaultExport = "default"

// Import binds Local to the member Name of the module From. With Local set to
// Whole it brings in every member.
type Import struct {
	Local, Name, From string
}

// File is the summary of one source file.
type File struct {
	Lang    Lang
	Package string
	// CommonJS says that to require the file yields its DefaultExport, and not the module.
	CommonJS bool
	Imports  []Import
	// Decls are visible throughout the module and evaluated on first use:
	// Define, TypeDecl, Alias and Method.
	Decls []*Node
	// Body runs, in order, when the module is loaded.
	Body []*Node
	// Inits are functions that run before a program's main.
	Inits []*Node
	// Types outlines what the file declares at its top level.
	Types []Declaration
	// Problem is the first syntax error. What parsed cleanly is still here.
	Problem *fact.Problem
}

// Walk visits every node of the file.
func (f *File) Walk(visit func(*Node) bool) {
	for _, nodes := range [][]*Node{f.Decls, f.Body, f.Inits} {
		for _, n := range nodes {
			n.Walk(visit)
		}
	}
}

// Any reports whether a node of the file passes a test.
func (f *File) Any(test func(*Node) bool) bool {
	return anyAmong(f.Decls, test) || anyAmong(f.Body, test) || anyAmong(f.Inits, test)
}

// Tagged is the Text of a Call that is a tagged template, such as $`ls`.
const Tagged = "(tagged)"
