// Package fact holds what the extractors find in a repo, before any of it is
// compared with a declaration.
package fact

import (
	"cmp"
	"strconv"
	"strings"
)

// Place is a position in a file. File is relative to the repo's top.
type Place struct {
	File      string
	Line, Col int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Compare orders places by file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(strings.Compare(p.File, q.File), p.Line-q.Line, p.Col-q.Col)
}

// As says how a place relates to a surface.
type As string

// The relations, strongest first.
const (
	Declared   As = "declared"
	Used       As = "used"
	Documented As = "documented"
	Mentioned  As = "mentioned"
)

// Trust says how sure an extractor is that some text is a call at all.
type Trust uint8

// The levels of trust, highest first.
const (
	// Exact is code, or text that is marked as a command.
	Exact Trust = iota
	// Loose is text that may be a sentence starting with the program's name.
	Loose
	// Inferred is tied to its command by context alone. It counts where it
	// agrees with a declaration and is never wrong on its own.
	Inferred
	// Disclaimed stands in prose which says that it does not work.
	Disclaimed
	// Guessed looks like a call, but of a program that could not be worked out.
	Guessed
)

// Hole stands in a word or path for a part that is computed at run time.
const Hole = "\uE000"

// Word is one element of an argv.
type Word struct {
	Text   string
	Name   string // the variable or placeholder behind a computed word
	Spread bool   // stands for any number of computed words
	Place  Place
}

// Literal reports whether the whole word is known.
func (w Word) Literal() bool {
	return !w.Spread && !strings.Contains(w.Text, Hole)
}

// Call is one run of a program.
type Call struct {
	Program string
	Place   Place
	As      As
	Trust   Trust
	// Variants are the argvs, less the program, that different paths through
	// the caller build.
	Variants [][]Word
	// Relay marks a wrapper that passes on what its callers give it. Those
	// callers are calls of their own, so its gaps are not counted twice.
	Relay bool
	// Unattended says that it runs just as it is written, with no terminal to prompt on.
	Unattended bool
}

// Option is a flag that a document lists apart from any command line. With no
// text it is a heading or a row, which documents the command that it names.
type Option struct {
	Flag  Word
	Trust Trust
	// Contexts name the command that it may belong to, nearest first.
	Contexts []Context
}

// Context is a heading or an example above an Option.
type Context struct {
	Words   []string
	Heading bool
}

// Request is one HTTP call, or one route that a document names.
type Request struct {
	Method string // empty when it is computed or not given
	Host   string // empty unless it is literal
	Path   string
	Place  Place
	As     As
	Trust  Trust
	Relay  bool
	// Dedicated says that the sender exists to call the product's API.
	Dedicated bool
	// Client names the code that sends it. One client talks to one API.
	Client string
	// Chain is the calls that lead to the one that sends it, outermost first.
	Chain []Place
	// Parts spell "METHOD url" as code puts it together: each is a literal from one place, or a Hole.
	Parts []Word
}

// Problem is a file that could not be read or parsed.
type Problem struct {
	Place   Place
	Message string
	Unread  bool // its syntax is not to blame
}

// Unfollowed is the problem, if any, of code whose evaluation ended with err.
func Unfollowed(file string, err error) []Problem {
	if err == nil {
		return nil
	}
	return []Problem{{Place: Place{File: file}, Message: err.Error(), Unread: true}}
}

// In returns the problem of a summary, placed in the summary's file.
func (p Problem) In(file string) Problem {
	p.Place.File = file
	return p
}

// Uses is everything that one repo does with the surfaces of others.
type Uses struct {
	// Repo is the name of the repo in the mesh, and Role its role.
	Repo, Role string

	Calls    []Call
	Options  []Option
	Requests []Request
	Fields   []Field
	Wire     Wire
	Errors   Errors
	Limits   Limits
	Methods  Methods
	Tools    Tools
	Env      Env
	Defects  []Defect
	// Unread are the lines of code, in languages that are not read, that look like uses.
	Unread   []Word
	Mentions map[string][]Place // by the word that was looked for
	Problems []Problem
	// Skipped are files that were not read, and that are no problem unless Problems says so: they could only have mentioned.
	Skipped []Problem
}
