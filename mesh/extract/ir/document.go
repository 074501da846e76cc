package ir

import "github.com/meshcheck/meshcheck/mesh/fact"

// Syntax says how a Snippet is to be read.
type Syntax uint8

// The syntaxes.
const (
	// Commands are shell commands as a machine runs them.
	Commands Syntax = iota + 1
	// Example is shell commands as a manual shows them.
	Example
	// Phrase is an Example inside a sentence, which may leave the program's name out.
	Phrase
	ScriptCode
	GoCode
	PythonCode
	JSON
	YAML
	TOML
)

// Snippet is code inside a document or a data file. Most never concern the
// mesh, so each is lowered only when it is found to.
type Snippet struct {
	Syntax Syntax
	Source *Source
	Trust  fact.Trust
}

// Document is the summary of a file that is not itself a program.
type Document struct {
	Snippets []Snippet
	Options  []fact.Option
	Requests []fact.Request
	Passages []*Passage
	Problem  *fact.Problem
}
