package markdown

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// maxExamples is how many examples above an option are remembered.
const maxExamples = 8

// outline tracks what stands above the current block.
type outline struct {
	sections []section
	// listsOptions says that the last heading or paragraph announced a list of options.
	listsOptions bool
}

type section struct {
	level    int
	words    []string
	examples [][]string
	// hasSibling says that a section of the same level came before it.
	hasSibling bool
	// isOtherTime marks a section about what was, or will be.
	isOtherTime bool
	// synopsis is the usage line that the next options belong to; later holds the examples after it.
	synopsis []string
	later    int
	// shared says that several usage lines stand above the same options.
	shared, hasOptions bool
}

var (
	// Headings that divide the page of one command.
	divider      = lazy.Regexp(`(?i)^(?:(?:global|command|available|optional|required|common|inherited|persistent) )?(?:options?|flags?|arguments|parameters|usage|synopsis|examples?|description|syntax|(?:sub)?commands|aliases)(?: inherited .*| (?:and|&) \w+)?\W*$`)
	optionsTitle = lazy.Regexp(`(?i)^(?:(?:command|available|optional|required) )?(?:options|flags)\W*$`)
	commandWord  = lazy.Regexp(`^\d*[\pL./][\w.:/-]*$`)
	// A usage line, or the command that prints one.
	synopsis = lazy.Regexp(`(?i)^usage: +\S|\[(?:command )?(?:flags|options)(?:\.\.\.)?\]`)
	asksHelp = lazy.Regexp(`^\s*[$>%] .* (?:--help|-h)\s*$`)
)

func (o *outline) enter(level int, heading string) {
	divides := divider().MatchString(heading)
	o.listsOptions = optionsTitle().MatchString(heading)
	hasSibling := slices.ContainsFunc(o.sections, func(s section) bool { return s.level == level })
	o.sections = slices.DeleteFunc(o.sections, func(s section) bool {
		return s.level > level || (s.level == level && (!divides || s.isOtherTime))
	})
	if !divides {
		words := commandWords(strings.ReplaceAll(heading, "_", " "))
		o.sections = append(o.sections, section{level: level, words: words, hasSibling: hasSibling, isOtherTime: otherTime().MatchString(heading)})
	} else if in := o.current(); in.level == level && in.hasSibling {
		// "Options" after the last of several commands may serve them all. As an
		// example that names no command, it keeps them from being wrong for that one.
		o.example([]string{heading})
	}
}

func (o *outline) isOtherTime() bool {
	return slices.ContainsFunc(o.sections, func(s section) bool { return s.isOtherTime })
}

func (o *outline) current() *section {
	if len(o.sections) == 0 {
		o.sections = []section{{}}
	}
	return &o.sections[len(o.sections)-1]
}

// commandWords returns the words before the first flag, placeholder or remark.
func commandWords(line string) []string {
	var words []string
	for word := range strings.FieldsSeq(strings.TrimLeft(strings.TrimSpace(line), "$>%")) {
		if !commandWord().MatchString(word) || (len(words) > 0 && word == strings.ToUpper(word)) {
			break
		}
		words = append(words, word)
	}
	return words
}

// example notes the words of a command line.
func (o *outline) example(words []string) {
	if in := o.current(); len(words) > 0 {
		in.examples = append(in.examples[max(0, len(in.examples)-maxExamples):], words)
		in.later++
	}
}

// usageLine notes the words of a line that heads a command's options.
func (o *outline) usageLine(words []string) {
	if len(words) == 0 {
		return
	}
	o.example(words)
	in := o.current()
	in.shared = !in.hasOptions && (in.shared || (in.synopsis != nil && !slices.Equal(in.synopsis, words)))
	in.synopsis, in.later, in.hasOptions = words, 0, false
}

// contexts lists the phrases that are given, then the examples and headings above, nearest first.
// A usage line counts as a heading, and hides all that is above it.
func (o *outline) contexts(phrases [][]string) []fact.Context {
	var contexts []fact.Context
	add := func(examples [][]string) {
		for _, words := range slices.Backward(examples) {
			contexts = append(contexts, fact.Context{Words: words})
		}
	}
	add(phrases)
	in := o.current()
	if in.synopsis != nil && !in.shared {
		add(in.examples[max(0, len(in.examples)-in.later):])
		return append(contexts, fact.Context{Words: in.synopsis, Heading: true})
	}
	add(in.examples)
	for _, above := range slices.Backward(o.sections) {
		contexts = append(contexts, fact.Context{Words: above.words, Heading: true})
	}
	return contexts
}
