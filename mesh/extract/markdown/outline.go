package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxExamples is how many examples above an option are remembered.
const maxExamples = 8

// outline tracks what stands above the current block.
type outline struct {
	sections []section
}

type section struct {
	level    int
	words    []string
	examples [][]string
}

// Headings that divide the page of one command.
var divider = regexp.MustCompile(`(?i)^(?:(?:global|command|available|optional|required|common|inherited|persistent) )?(?:options?|flags?|arguments|parameters|usage|synopsis|examples?|description|syntax)\b`)

func (o *outline) enter(level int, heading string) {
	o.sections = slices.DeleteFunc(o.sections, func(s section) bool { return s.level > level || (s.level == level && !divider.MatchString(heading)) })
	if !divider.MatchString(heading) {
		o.sections = append(o.sections, section{level: level, words: commandWords(strings.ReplaceAll(heading, "_", " "))})
	}
}

var commandWord = regexp.MustCompile(`^[\pL./][\w.:/-]*$`)

// commandWords returns the words before the first flag, placeholder or remark.
func commandWords(line string) []string {
	words := strings.Fields(strings.TrimLeft(strings.TrimSpace(line), "$>%"))
	if end := slices.IndexFunc(words, func(word string) bool { return !commandWord.MatchString(word) }); end >= 0 {
		words = words[:end]
	}
	return words
}

// example notes a command line.
func (o *outline) example(line string) {
	words := commandWords(line)
	if len(o.sections) == 0 {
		o.sections = []section{{}}
	}
	if last := &o.sections[len(o.sections)-1]; len(words) > 0 {
		last.examples = append(last.examples[max(0, len(last.examples)-maxExamples):], words)
	}
}

// contexts lists the phrases that are given, then the examples and headings above, nearest first.
func (o *outline) contexts(phrases [][]string) []fact.Context {
	var contexts []fact.Context
	for _, words := range slices.Backward(phrases) {
		contexts = append(contexts, fact.Context{Words: words})
	}
	for i, above := range slices.Backward(o.sections) {
		for _, words := range slices.Backward(above.examples) {
			if i == len(o.sections)-1 {
				contexts = append(contexts, fact.Context{Words: words})
			}
		}
		contexts = append(contexts, fact.Context{Words: above.words, Heading: true})
	}
	return contexts
}
