package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	languageName = regexp.MustCompile(`^[{.\s]*([\w+-]*)`)
	// A line of --help: `  -o, --output string   what it does`.
	helpLine = regexp.MustCompile(`^\s*(--?\pL[\w-]*(?:[ =][^\s,]+)?(?:,\s*--?\pL[\w-]*)*)\S*(?: \S+)?(?:\s{2,}\S|\t|\s*$)`)
	// Text beside a command in an unmarked block: `acme ls    lists things`.
	sideRemark = regexp.MustCompile(`(?m)\S(  +[^\s\\|&#-].*| +[→←—–│].*)$`)
	// A comment that marks the lines after it as a counter-example.
	counterExample = regexp.MustCompile(`(?im)^\s*(?:#|//)\s*(?:❌|✗|wrong|bad\b|incorrect|old\b|before\s*(?:[:(]|$)|don'?t\b|deprecated|removed|no longer)`)
)

// code reads a code block by the language that it is marked with.
func (s *summarizer) code(n ast.Node, info string) {
	source, trust := s.lines(n), fact.Exact
	if previous := n.PreviousSibling(); counterExample.MatchString(source.String()) || (previous != nil && introducesOld(s.plain(previous))) {
		trust = fact.Disclaimed
	}
	add := func(syntax ir.Syntax) {
		s.Snippets = append(s.Snippets, ir.Snippet{Syntax: syntax, Source: source, Trust: trust})
	}
	switch strings.ToLower(languageName.FindStringSubmatch(info)[1]) {
	case "sh", "bash", "zsh", "shell", "console", "shell-session", "sh-session", "shellsession", "shellscript", "terminal", "cmd", "fish", "curl":
		s.commandLines(source, trust)
		add(ir.Example)
	case "", "text", "txt", "plain", "plaintext", "none", "nohighlight", "http":
		trust = max(trust, fact.Loose)
		s.commandLines(source, trust)
		s.routes(source, trust)
		var remarks [][]int
		for _, match := range sideRemark.FindAllStringSubmatchIndex(source.String(), -1) {
			remarks = append(remarks, match[2:4])
		}
		source = source.Rewrite(remarks, func([]int) *ir.Node { return nil })
		add(ir.Example)
	case "ts", "typescript", "tsx", "js", "javascript", "jsx", "mjs":
		add(ir.ScriptCode)
	case "go", "golang":
		add(ir.GoCode)
	case "yaml", "yml":
		add(ir.YAML)
	case "json", "jsonc":
		add(ir.JSON)
	case "toml":
		add(ir.TOML)
	}
}

// commandLines notes each command as context, and reads pasted --help output as a list of options.
func (s *summarizer) commandLines(source *ir.Source, trust fact.Trust) {
	offset, continued := 0, false
	for line := range strings.Lines(source.String()) {
		if match := helpLine.FindStringSubmatchIndex(line); match != nil && !continued {
			if trust == fact.Loose {
				trust = fact.Exact
			}
			s.flagsIn(source, offset+match[2], offset+match[3], trust, nil)
		} else if !continued && !strings.HasSuffix(strings.TrimSpace(line), ":") && !strings.HasPrefix(line, "     ") {
			s.example(strings.TrimPrefix(line, "Usage:"))
		}
		offset, continued = offset+len(line), strings.HasSuffix(strings.TrimSpace(line), `\`)
	}
}
