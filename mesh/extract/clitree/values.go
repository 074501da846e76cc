package clitree

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Word is a name, and where it is written.
type Word struct {
	Text  string
	Place fact.Place
}

// Spellings lists what a text may be. complete is false if it may be something else too.
func Spellings(v eval.Value) (words []Word, complete bool) {
	complete = true
	for _, variant := range eval.ToText(v).Variants(nil) {
		text := variant.String()
		if first, _, _ := strings.Cut(text, " "); strings.Contains(first, fact.Hole) {
			complete = false
		} else if text != "" {
			words = append(words, Word{text, variant.Place()})
		}
	}
	return words, complete
}

// Texts lists the known strings of a list.
func Texts(list eval.Value) (all []string, complete bool) {
	complete = true
	for _, it := range eval.Elements(list) {
		words, known := Spellings(it.Value)
		for _, w := range words {
			all = append(all, w.Text)
		}
		complete = complete && known
	}
	return all, complete
}

// Prose returns the first line of a help text, if it is known.
func Prose(v eval.Value) string {
	text, _ := eval.Const(v)
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// IsTrue reports whether v is true on every path.
func IsTrue(v eval.Value) bool { return v == eval.Bool(true) }

// MayBeTrue reports whether v is anything but false or unset.
func MayBeTrue(v eval.Value) bool {
	_, unset := v.(eval.Nil)
	return !unset && v != eval.Bool(false)
}

// IsSet reports whether v is anything but unset.
func IsSet(v eval.Value) bool {
	_, unset := v.(eval.Nil)
	return !unset
}

// Objects lists the objects that a value may be. complete is false if it may be an unknown.
func Objects(v eval.Value) (found []*eval.Object, complete bool) {
	complete = true
	for _, alt := range eval.Alternatives(v) {
		if o := eval.AsObject(alt); o != nil && !o.Open {
			found = append(found, o)
		} else if IsSet(alt) {
			complete = false
		}
	}
	return found, complete
}
