package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	languageName = lazy.Regexp(`^[{.\s]*([\w+-]*)`)
	// A line of --help: `  -o, --output string   what it does`.
	helpLine = lazy.Regexp(`^\s*((?:-\d, )?` + flagWord + `(?:[ =][^\s,]+)?(?:,\s*` + flagWord + `)*)\S*(?: \S+)?(?:\s{2,}\S|\t|\s*$)`)
	// Text beside a command in an unmarked block: `acme ls    lists things`.
	sideRemark = lazy.Regexp(`(?m)\S(  +[^\s\\|&#-].*| +[→←—–│].*| - \pL.*)$`)
	// How PowerShell and cmd.exe continue a line.
	windowsContinuation = lazy.Regexp("(?m) ([`^]\n)")
	// What a diff takes away, and its mark on what it adds.
	diffMarks  = lazy.Regexp(`(?m)^(-.*\n?|\+)`)
	usageLabel = lazy.Regexp(`(?i)^\s*usage: `)
)

// Fences gives the Syntax and the Trust of the code in a fence, by the name of its language. Each language adds its own.
var Fences = map[string]ir.Snippet{}

// code reads a code block, apart from the counter-examples in it, and then those.
func (s *summarizer) code(n ast.Node, info string) {
	language := strings.ToLower(languageName().FindStringSubmatch(info)[1])
	source := s.lines(n)
	if s.isOtherTime() || s.followsOld(n) {
		s.codeIn(language, source, fact.Disclaimed)
		return
	}
	wrong := counterExamples(source.String())
	s.codeIn(language, source.Rewrite(wrong, dropped), fact.Exact)
	for _, lines := range wrong {
		part := &ir.Source{}
		part.Copy(source, lines[0], lines[1])
		s.codeIn(language, part, fact.Disclaimed)
	}
}

func dropped([]int) *ir.Node { return nil }

// without drops what the pattern's first group matches.
func without(source *ir.Source, pattern *regexp.Regexp) *ir.Source {
	ranges := pattern.FindAllStringSubmatchIndex(source.String(), -1)
	for i := range ranges {
		ranges[i] = ranges[i][2:4]
	}
	return source.Rewrite(ranges, dropped)
}

// codeIn reads code by the language that it is marked with.
func (s *summarizer) codeIn(language string, source *ir.Source, trust fact.Trust) {
	add := func(syntax ir.Syntax) {
		s.Snippets = append(s.Snippets, ir.Snippet{Syntax: syntax, Source: source, Trust: trust})
	}
	lift := func(summarize func([]byte) *ir.Document) {
		for _, inner := range summarize([]byte(source.String())).Snippets {
			s.Snippets = append(s.Snippets, ir.Snippet{Syntax: inner.Syntax, Source: inner.Source.Within(source), Trust: trust})
		}
	}
	switch language {
	case "cmd", "bat", "batch", "powershell", "pwsh", "ps1":
		source = without(source, windowsContinuation())
		fallthrough
	case "sh", "bash", "zsh", "shell", "console", "shell-session", "sh-session", "shellsession", "shellscript", "terminal", "fish", "curl":
		s.commandLines(source, trust)
		s.routes(source, trust, true)
		add(ir.Example)
	case "diff":
		s.codeIn("", without(source, diffMarks()), trust)
	case "", "text", "txt", "plain", "plaintext", "none", "nohighlight", "http":
		s.commandLines(source, trust)
		trust = max(trust, fact.Loose)
		s.routes(source, trust, false)
		source = without(source, sideRemark())
		add(ir.Example)
	case "dockerfile", "docker":
		lift(shell.Dockerfile)
	case "makefile", "make":
		lift(shell.Makefile)
	default:
		if kind, known := Fences[language]; known {
			trust = max(trust, kind.Trust)
			add(kind.Syntax)
		}
	}
}

// commandLines notes each command as context, and reads pasted --help output as a list of options.
func (s *summarizer) commandLines(source *ir.Source, trust fact.Trust) {
	offset, continued, inHelp := 0, false, false
	for line := range strings.Lines(source.String()) {
		trimmed := strings.TrimSpace(line)
		switch {
		case continued || trimmed == "":
		case trimmed[0] == '-':
			if match := helpLine().FindStringSubmatchIndex(line); match != nil {
				s.flagsIn(source, offset+match[2], offset+match[3], trust, nil)
				s.current().hasOptions = true
			}
		case synopsis().MatchString(trimmed) || asksHelp().MatchString(line):
			s.usageLine(commandWords(usageLabel().ReplaceAllString(line, "")))
			inHelp = inHelp || asksHelp().MatchString(line)
		case strings.HasSuffix(trimmed, ":"):
			inHelp = inHelp || strings.EqualFold(trimmed, "usage:")
		case inHelp && trimmed[0] != '$' && s.current().synopsis != nil: // its sentences are no commands
		case !strings.HasPrefix(line, "     "):
			s.example(commandWords(line))
		}
		offset, continued = offset+len(line), strings.HasSuffix(trimmed, `\`) || strings.Contains(trimmed, ` \ `)
	}
}
