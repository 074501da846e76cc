package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	// ${{ expression }} of a workflow, {{ name }} and <%= code %> of a template.
	templated = lazy.Regexp(`\$?\{\{[^\n]*?\}\}|<%[^\n]*?%>`)
	// <name>, <two words>, {name}, and an ellipsis.
	placeholder = lazy.Regexp(`<(?:\.\.\.)?[\pL_][^<>\n]*[^\s<>]>|<\pL>|(?:^|[^$])(\{[\pL_][\w|,-]*\})|\.\.\.|…`)
	// [options] stands for anything; [--flag VALUE] for what is inside.
	optionalName = lazy.Regexp(`\[(?:[\pL\x{E000}][^\[\]\n]*|--)\]\x{E000}?| ([({][\w\x{E000}-]*\x{E000} \|[\w\x{E000} |-]*[)}])`)
	// [--a | --b VALUE], (--a | --b), --a|--b and --a[=VALUE].
	flagGroup = lazy.Regexp(`[ \t][\[({]+--?\pL[^\n]*[\])}]|[ \t]--?\pL[\w-]*(?:(?:\|--?\pL[\w-]*)+|\[=[^\]\n]*\])`)
	groupMark = lazy.Regexp(`\[=[^\]\n]*\]|[\[\]]|(\|) ?-|[ \t]([({])-|[\w\x{E000}]([)}])(?:[ \t]|$)`)
	// A shell would end the line there, but a reader goes on.
	afterBackslash = lazy.Regexp(`(?m) \\([ \t]+(?:#.*)?)$`)
	// What follows the bar of a pipe that is written without spaces.
	filter       = lazy.Regexp(`\|(?:jq|yq|grep|head|tail|less|more|wc|sort|uniq|awk|sed|cut|tr|tee|xargs|cat|sh|bash|base64|pbcopy)\b`)
	alternatives = lazy.Regexp(`(?:^|[ \t])(\(?[\w\x{E000}-]+(?:\|[\w\x{E000}-]+)+\)?)`)
	prompt       = lazy.Regexp(`^[ \t]*(?:(?:\([\w.-]+\) |\[[^\]\n]*\]|[\w.@:~/-]+ ?)?\$|[\w.-]+@[\w.:~/ -]+[#%]|%|>|❯|➜|PS[^>\n]*>) `)
)

// WithoutTemplates turns the expressions of a template language into holes.
func WithoutTemplates(source *ir.Source) *ir.Source { return withHoles(source, templated(), false) }

// SummarizeExample lowers command lines as a manual writes them: with prompts
// and output, <placeholders> and [optional] parts. prompted says that it had prompts.
func SummarizeExample(source *ir.Source) (summary *ir.File, prompted bool) {
	source, prompted = typedLines(replaced(source, groups(afterBackslash(), source.String()), blank))
	source = withHoles(WithoutTemplates(source), placeholder(), false)
	source = withHoles(source, optionalName(), true)
	source = withoutFlagGroups(source)
	source = replaced(source, groups(filter(), source.String()), func(pipe string) string { return " " + pipe })
	return SummarizeSnippet(withHoles(source, alternatives(), false)), prompted
}

// withoutFlagGroups lists optional and alternative flags one after another.
func withoutFlagGroups(source *ir.Source) *ir.Source {
	var marks [][]int
	for _, group := range flagGroup().FindAllStringIndex(source.String(), -1) {
		for _, mark := range groups(groupMark(), source.String()[group[0]:group[1]]) {
			marks = append(marks, []int{group[0] + mark[0], group[0] + mark[1]})
		}
	}
	return replaced(source, marks, space)
}

func blank(string) string { return "" }
func space(string) string { return " " }

// replaced returns a copy with other text in the place of each range.
func replaced(source *ir.Source, ranges [][]int, with func(old string) string) *ir.Source {
	out, done := &ir.Source{}, 0
	for _, span := range ranges {
		out.Copy(source, done, span[0])
		out.Add(with(source.String()[span[0]:span[1]]), source.At(span[0]))
		done = span[1]
	}
	out.Copy(source, done, len(source.String()))
	return out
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
	offset, command, continued := 0, 0, false
	for line := range strings.Lines(source.String()) {
		skip := len(prompt().FindString(line))
		if opener := strings.TrimSpace(line[:skip]); opener == "$" || !continued {
			command = len(typed.String())
		} else if opener != ">" {
			skip = 0
		}
		// A lone > is a prompt only where a transcript opens with it.
		isPrompt := skip > 0 && (prompted || offset == 0 || !strings.HasPrefix(strings.TrimSpace(line), ">"))
		if isPrompt || continued {
			typed.Copy(source, offset+skip, offset+len(line))
			prompted, continued = true, strings.HasSuffix(strings.TrimRight(line, "\n"), `\`) || isUnfinished(typed.String()[command:])
		}
		offset += len(line)
	}
	if !prompted {
		return source, false
	}
	return typed, true
}

// isUnfinished reports whether a command line ends inside a quote, a here-document or a pipe.
func isUnfinished(text string) bool {
	const longest = 16 << 10
	if len(text) > longest {
		return false
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(placeholder().ReplaceAllString(text, "x")), "")
	return syntax.IsIncomplete(err) || (err != nil && strings.Contains(err.Error(), "unclosed here-document"))
}
