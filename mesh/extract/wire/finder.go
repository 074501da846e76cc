package wire

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The text without which a program holds no wire type, no body and no test of a state.
var (
	testMarks   = []string{"tatus ==", "tatus !=", "tate ==", "tate !=", "hase ==", "hase !=", `tatus"]`, `tatus']`, `tate"]`, `tate']`, `tatus")`, `tate")`}
	goMarks     = append([]string{`json:"`, "Status string", "State string", "Phase string", "Status {", "State {", "Phase {", "map[string]any{", "map[string]interface{}{"}, testMarks...)
	scriptMarks = append([]string{
		"interface ", "\ntype ", "export type ", "enum ", "\nclass ", "Literal[", "curl ", "POST", "PUT", "PATCH", ".post", ".put", ".patch", "tatus)", "tate)", "hase)", "tatus in ", "tate in ", "tatus not in ", "tate not in ",
	}, testMarks...)
)

// Skimmed is what a file's bytes show.
type Skimmed struct {
	// nouns are the declared ones that it holds.
	nouns []string
	// attributes are the asked names that are the value of an attribute, as in <ParamField body="name">.
	attributes []fact.Word
	// IsKnown says that a Finder which asks for no names reads the file too, so that only its spots are new.
	IsKnown bool
}

// Finder collects what one repo does with wire types and states.
type Finder struct {
	fact.Wire
	types *Types
	nouns *Nouns
	// asked are the folded names of a matrix.
	asked     map[string]bool
	askedKeys Keys
	spellings []string
	names     []Asked
	kept      map[any]bool

	// What is being read.
	file    string
	context []string
	as      fact.As
	isKnown bool
	keys    Keys
	// lastRoute is that of the last curl command in the section.
	lastRoute *fact.Request
}

// NewFinder prepares to look for wire types. If it is asked for names, it notes where they stand alone,
// and leaves out what a Finder that is not asked would find.
func NewFinder(loader eval.Loader, nouns *Nouns, asked []Asked) *Finder {
	f := &Finder{types: NewTypes(loader), nouns: nouns, asked: map[string]bool{}, names: asked, kept: map[any]bool{}}
	for _, name := range asked {
		f.asked[contract.Fold(name.Declared[0])], f.spellings = true, append(f.spellings, name.Spellings...)
		f.askedKeys.add(contract.Fold(name.Declared[0]))
	}
	return f
}

// Skim returns nil for a file that is not worth parsing. It may be called in parallel.
func (f *Finder) Skim(file string, text []byte, isDocument bool) *Skimmed {
	holds := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	marks := scriptMarks
	if strings.HasSuffix(file, ".go") {
		marks = goMarks
	}
	isMarked := sync.OnceValue(func() bool { return isDocument || slices.ContainsFunc(marks, holds) })
	isRelated := sync.OnceValue(func() bool { return f.nouns.anyIn([]byte(file)) || f.nouns.anyIn(text) || holds("curl ") })
	nouns := sync.OnceValue(func() []string { return f.nounsIn(f.nounsIn(nil, []byte(file)), text) })
	mayHoldTypes := func() bool { return isRelated() && isMarked() }
	isAsked, mayStand := slices.ContainsFunc(f.spellings, holds), func(name Asked) bool { return name.mayStandIn(text, isDocument, nouns) }
	switch {
	case len(f.names) == 0 && isMarked() && isRelated():
	case slices.ContainsFunc(f.names, mayStand) && (isAsked || mayHoldTypes()):
	case isAsked && !isRelated() && isMarked(): // a type may still pair by its members
	default:
		return nil
	}
	found := &Skimmed{nouns: nouns(), IsKnown: len(f.names) > 0 && mayHoldTypes()}
	for _, name := range f.spellings {
		if at := bytes.Index(text, []byte(`="`+name+`"`)); at >= 0 && isDocument {
			found.attributes = append(found.attributes, fact.Word{Text: name, Place: fact.Place{Line: 1 + bytes.Count(text[:at], []byte("\n"))}})
		}
	}
	return found
}

// nounsIn adds the declared nouns of a text.
func (f *Finder) nounsIn(nouns []string, text []byte) []string {
	for noun := range f.nouns.in(text) {
		if !slices.Contains(nouns, noun) {
			nouns = append(nouns, noun)
		}
	}
	return nouns
}

// keep notes a value's shape and enum, and those within them.
func (f *Finder) keep(v fact.Value) {
	if f.isKnown {
		return
	}
	if v.Enum != nil && !f.kept[v.Enum] && contract.ParseTypeName(v.Enum.Name).IsState {
		f.keepEnum(v.Enum)
	}
	if v.Object == nil || f.kept[v.Object] {
		return
	}
	f.kept[v.Object], v.Object.As = true, f.as
	f.Shapes = append(f.Shapes, v.Object)
	for _, variant := range v.Object.Variants {
		f.keep(fact.Value{Object: variant})
	}
	for _, member := range v.Object.Members {
		// Generated code lists the schemas as the members of one type.
		if inner := member.Object; inner != nil && inner.Name == "" && inner.Form == fact.Typed && member.Name[0] <= 'Z' {
			inner.Name = member.Name
		}
		f.keep(member.Value)
	}
}

func (f *Finder) keepEnum(enum *fact.Enum) {
	if !f.kept[enum] && !f.isKnown {
		if enum.As = f.as; enum.Context == nil {
			enum.Context = f.context
		}
		f.kept[enum], f.Enums = true, append(f.Enums, enum)
	}
}

// noteKey adds a name to the program's keys, and reports whether it may be asked about.
func (f *Finder) noteKey(name string) bool {
	f.keys.add(name)
	return f.askedKeys.mayHold(name)
}

// spot notes a name if it is asked about. near is the text that stands beside it.
func (f *Finder) spot(name string, isValue bool, at fact.Place, near string) {
	if len(f.asked) > 0 && len(name) < 80 && f.asked[contract.Fold(name)] && isIdentifier(name) {
		at.File = f.file
		f.Spots = append(f.Spots, fact.Spot{Name: name, IsValue: isValue, Near: f.nounsIn(nil, []byte(near)), Context: f.context, Place: at, As: f.as})
	}
}

func isIdentifier(text string) bool {
	for i, c := range []byte(text) {
		if !(c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '$' || i > 0 && (c == '-' || c >= '0' && c <= '9')) {
			return false
		}
	}
	return text != ""
}

// Description reads the bodies of a copy of the API's OpenAPI document.
func (f *Finder) Description(bodies []contract.Body) {
	f.as, f.context, f.isKnown = fact.Documented, nil, false
	for _, body := range bodies {
		shapes := append([]*fact.Shape{body.Shape}, body.Shape.Variants...)
		for _, shape := range slices.DeleteFunc(shapes, func(*fact.Shape) bool { return body.IsQuery }) {
			shape.Route = cmp.Or(shape.Route, &fact.Request{Method: body.Endpoint.Method, Path: body.Endpoint.Path})
			shape.Direction = shape.Direction.Or(body.Direction)
			f.keep(fact.Value{Object: shape})
		}
	}
}
