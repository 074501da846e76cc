package members

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// language reads and writes the members of types.
type language interface {
	// read fills in a source's records and functions, and reports whether it parses.
	read(s *source) bool
	// spell words the new member's type, less what makes it optional. It returns "" if it cannot.
	spell(w *writer) string
	// declare returns the new member, or why there is none.
	declare(w *writer, typ string) (text, obstacle string)
}

// source is a parsed file.
type source struct {
	language
	file, text string
	lines      form.Lines
	records    []*record
	functions  []function
	// literals are where it names the new field's neighbours outside any type.
	literals []int
	// imports are a Python file's, and qualifier is what it puts before typing's names, such as "t.".
	imports   []*cst.Node
	qualifier string
}

// record is a struct, an interface or a class.
type record struct {
	*source
	name    string
	start   int
	members []*member
	class
}

// member is one of a record's. Its offsets leave out its comments and its separator.
type member struct {
	start, end int
	// name is written at nameAt, and wire is what it is sent as.
	name, wire string
	nameAt     int
	// It has the type typ, between wrapper's two parts.
	typ                string
	wrapper            [2]string
	optional, nullable bool
	// prefix is its modifiers, and suffix a Go tag or a separator. value is what Python sets it to.
	prefix, suffix string
	value          *cst.Node
	comment
	// field is its declaration, and holders the types that it is a field of.
	field       *contract.Field
	holders     []contract.ID
	isNeighbour bool
}

// function holds the names in its code. keys are those of members, keys and named arguments.
type function struct {
	start, end  int
	owner       string
	words, keys map[string]bool
}

// parse returns nil for a file that cannot be edited safely.
func parse(repo *propose.Repo, file string) *source {
	s := &source{file: file}
	switch path.Ext(file) {
	case ".go":
		s.language = goLanguage{}
	case ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx":
		s.language = scriptLanguage{}
	case ".py":
		s.language = pythonLanguage{}
	default:
		return nil
	}
	text, err := repo.Read(file)
	if s.text, s.lines = string(text), form.Split(text); err != nil || !s.read(s) {
		return nil
	}
	for _, r := range s.records {
		for _, m := range r.members {
			s.readComment(m)
		}
	}
	return s
}

// resolve gives the members their declarations, those of one holder first.
func (s *source) resolve(uses []*propose.Use, holder contract.ID) {
	byPlace := map[fact.Place]*member{}
	for _, r := range s.records {
		for _, m := range r.members {
			byPlace[s.placeAt(m.nameAt)] = m
		}
	}
	for _, use := range uses {
		m, own := byPlace[use.Place], holderOf(use.ID)
		if m == nil && own == holder && !use.Passing && use.Place.Line > 0 && use.Place.Line <= len(s.lines) {
			s.literals = append(s.literals, s.lines.Offset(use.Place.Line-1)+use.Place.Col-1)
		}
		if m != nil && !slices.Contains(m.holders, own) {
			if m.holders = append(m.holders, own); !m.isNeighbour {
				m.field, _ = use.Symbol.(*contract.Field)
				m.isNeighbour = own == holder
			}
		}
	}
}

func (s *source) lineAt(offset int) int { return strings.Count(s.text[:offset], "\n") }

func (s *source) placeAt(offset int) fact.Place {
	return fact.Place{File: s.file, Line: s.lineAt(offset) + 1, Col: offset - strings.LastIndexByte(s.text[:offset], '\n')}
}

func (s *source) endOfLine(offset int) int {
	return offset + strings.IndexByte(s.text[offset:]+"\n", '\n')
}

// before is what stands before an offset on its line.
func (s *source) before(offset int) string {
	return s.text[strings.LastIndexByte(s.text[:offset], '\n')+1 : offset]
}

func (r *record) place() fact.Place { return r.placeAt(r.start) }

func (r *record) title() string { return cmp.Or(r.name, "its type") }

func (r *record) neighbours() []*member {
	return form.Where(r.members, func(m *member) bool { return m.isNeighbour })
}

// walk visits a tree. Where visit returns false, it does not go further in.
func walk(n *cst.Node, visit func(*cst.Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			walk(kid, visit)
		}
	}
}

// functionOf reads a function of TypeScript or Python.
func functionOf(n *cst.Node, owner string) function {
	fn := function{start: n.Start, end: n.End, owner: owner, words: map[string]bool{}, keys: map[string]bool{}}
	walk(n, func(n *cst.Node) bool {
		if len(n.Kids) == 0 {
			fn.words[n.Text] = true
			fn.keys[n.Text] = fn.keys[n.Text] || n.Field == "attribute" || strings.Contains(n.Kind, "property_identifier") || strings.HasPrefix(n.Kind, "string_")
		} else if n.Kind == "keyword_argument" {
			fn.keys[n.Child("name").Text] = true
		}
		return n.Kind != "object_type"
	})
	return fn
}
