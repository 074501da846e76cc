package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var (
	// ${{ expression }} of a workflow, {{ name }} and <%= code %> of a template.
	templated = regexp.MustCompile(`\$?\{\{[^\n]*?\}\}|<%[^\n]*?%>`)
	// <name>, <two words>, {name}, and an ellipsis.
	placeholder = regexp.MustCompile(`<[\pL_][^<>\n]*[^\s<>]>|<\pL>|(?:^|[^$])(\{[\pL_][\w|,-]*\})|\.\.\.|…`)
	// [options] stands for anything; [--flag VALUE] for what is inside.
	optionalName  = regexp.MustCompile(`\[(?:[\pL\x{E000}][^\[\]\n]*|--)\]\x{E000}?`)
	optionalFlags = regexp.MustCompile(`(?:^|[ \t\[])(\[)-|[^ \t\n](\]+)(?:[ \t\n]|$)`)
	alternatives  = regexp.MustCompile(`(?:^|[ \t])(\(?[\w\x{E000}-]+(?:\|[\w\x{E000}-]+)+\)?)`)
	prompt        = regexp.MustCompile(`^[ \t]*(?:[\w.@:~/()\[\]-]*\$|%|>|❯|➜|PS[^>\n]*>) `)
)

// WithoutTemplates turns the expressions of a template language into holes.
func WithoutTemplates(source *ir.Source) *ir.Source { return withHoles(source, templated, false) }

// SummarizeExample lowers command lines as a manual writes them: with prompts
// and output, <placeholders> and [optional] parts. prompted says that it had prompts.
func SummarizeExample(source *ir.Source) (summary *ir.File, prompted bool) {
	source, prompted = typedLines(source)
	source = withHoles(WithoutTemplates(source), placeholder, false)
	source = withHoles(source, optionalName, true)
	for range 2 { // two brackets side by side share the space between them
		source = source.Rewrite(groups(optionalFlags, source.String()), func([]int) *ir.Node { return nil })
	}
	return SummarizeSnippet(withHoles(source, alternatives, false)), prompted
}

// groups returns the range of each match, or of its group if one took part.
func groups(pattern *regexp.Regexp, text string) [][]int {
	matches := pattern.FindAllStringSubmatchIndex(text, -1)
	for i, match := range matches {
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				matches[i] = match[group : group+2]
			}
		}
	}
	return matches
}

func withHoles(source *ir.Source, pattern *regexp.Regexp, optional bool) *ir.Source {
	text := source.String()
	return source.Rewrite(groups(pattern, text), func(match []int) *ir.Node {
		name := strings.Trim(text[match[0]:match[1]], "$<>{}[]%= ")
		if optional {
			name = "[" + name + "]"
		}
		return &ir.Node{Op: ir.Opaque, Text: name, Place: source.At(match[0])}
	})
}

// typedLines keeps what follows a prompt, and its continuations. Text with no prompt is kept whole.
func typedLines(source *ir.Source) (typed *ir.Source, prompted bool) {
	typed = &ir.Source{}
	offset, continued := 0, false
	for line := range strings.Lines(source.String()) {
		skip := len(prompt.FindString(line))
		if continued && !strings.HasPrefix(strings.TrimSpace(line), ">") {
			skip = 0
		}
		// A lone > is a prompt only where a transcript opens with it.
		isPrompt := skip > 0 && (prompted || offset == 0 || !strings.HasPrefix(strings.TrimSpace(line), ">"))
		if isPrompt || continued {
			typed.Copy(source, offset+skip, offset+len(line))
			prompted, continued = true, strings.HasSuffix(strings.TrimRight(line, "\n"), `\`) || hasOpenQuote(typed.String())
		}
		offset += len(line)
	}
	if !prompted {
		return source, false
	}
	return typed, true
}

func hasOpenQuote(text string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return syntax.IsIncomplete(err) && !strings.Contains(text, "<")
}
