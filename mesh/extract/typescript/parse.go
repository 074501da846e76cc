package typescript

import (
	"bytes"
	"regexp"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// gaps are valid TypeScript that the grammar rejects. Each pattern's group is overwritten with fill.
var gaps = []struct {
	pattern func() *regexp.Regexp
	fill    byte
}{
	{lazy.Regexp(`(?:typeof|\bas|[<:|=])\s*(import\(['"][^'"\n]*['"]\))(?:\.[A-Z]|\s*[>\[])`), 'T'},
	{lazy.Regexp(`\b(override|abstract|accessor|using|unique|interface)\s*(?:[.\[,)]|\??:)`), 'x'},
	{lazy.Regexp(`>(&&?)<`), 'x'},
	{lazy.Regexp(`\s[\w-]+="([^"\n]*&[^"\n]*)"`), 'x'},
	{lazy.Regexp(`(?m)(?:^|>)\s*\pL[\pL\d ,.'’-]* (&) [\pL\d ,.'’&-]*(?:$|<)`), '|'},
	{lazy.Regexp(`export (type) \*`), ' '},
	{lazy.Regexp(`[<,]\s*((?:in out|in|out) )[A-Z]\w*\s*(?:[,>=]|extends)`), ' '},
}

// Parse returns the syntax tree of a file.
func Parse(text []byte, hasJSX bool) (*cst.Tree, error) {
	if hasJSX {
		return parse(withJSX, text)
	}
	return parse(plain, text)
}

// parse tries a file that has errors again, with the grammar's known gaps papered over.
func parse(grammar cst.Grammar, text []byte) (*cst.Tree, error) {
	tree, err := grammar.Parse(text, text)
	if err != nil || tree.ErrorAt < 0 {
		return tree, err
	}
	standIn := bytes.Clone(text)
	for _, gap := range gaps {
		for _, match := range gap.pattern().FindAllSubmatchIndex(text, -1) {
			copy(standIn[match[2]:], bytes.Repeat([]byte{gap.fill}, match[3]-match[2]))
		}
	}
	if bytes.Equal(standIn, text) {
		return tree, nil
	}
	return grammar.Parse(text, standIn)
}
