// Package shell summarises shell scripts, and command lines found in other files.
package shell

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxRetries bounds how many unparsable lines of one snippet are stepped over.
const maxRetries = 200

type lowerer struct {
	source  *ir.Source
	base    int  // offset in source of the text that was parsed
	silent  bool // standard output is redirected
	inLoop  bool
	shifted bool // the current loop consumes the arguments
}

// Summarize lowers a script. The statements before a syntax error are kept.
func Summarize(text []byte) *ir.File {
	source := &ir.Source{}
	source.AddLines(string(text), fact.Place{Line: 1, Col: 1})
	language := syntax.LangBash
	if first, _, _ := strings.Cut(source.String(), "\n"); strings.HasPrefix(first, "#!") && strings.Contains(first, "zsh") {
		language = syntax.LangZsh
	}
	summary := &ir.File{Lang: ir.Shell}
	l := &lowerer{source: source}
	if _, err := l.parse(summary, language); err != nil {
		summary.Problem = &fact.Problem{Message: err.Error()}
		if parseError, ok := errors.AsType[syntax.ParseError](err); ok {
			summary.Problem = &fact.Problem{Place: l.at(parseError.Pos), Message: parseError.Text}
		}
	}
	return summary
}

// SummarizeSnippet lowers command lines. One that does not parse, such as a
// line of output, is stepped over, and no line ends the others.
func SummarizeSnippet(source *ir.Source) *ir.File {
	summary := &ir.File{Lang: ir.Shell}
	l := &lowerer{source: source}
	for range maxRetries {
		parsed, err := l.parse(summary, syntax.LangBash)
		rest := source.String()[l.base+parsed:]
		line := strings.TrimLeft(rest, " \t\n;")
		end := strings.IndexByte(line, '\n')
		if err == nil || end < 0 {
			break
		}
		l.base += parsed + len(rest) - len(line) + end + 1
	}
	for i, statement := range summary.Body {
		if statement.Op == ir.Abort || statement.Op == ir.Return {
			summary.Body[i] = statement.Kid(0)
		}
	}
	return summary
}

// parse appends statements up to the first error, and says how many bytes they took.
func (l *lowerer) parse(summary *ir.File, language syntax.LangVariant) (parsed int, err error) {
	parser := syntax.NewParser(syntax.Variant(language))
	for statement, err := range parser.StmtsSeq(shallow(l.source.String()[l.base:])) {
		if errors.Is(err, errTooDeep) || (err == nil && len(l.source.String()) > ir.MaxNesting && isTooDeep(statement)) {
			summary.Problem = ir.TooDeep(l.source.At(l.base + parsed + len(leadingSpace(l.source.String()[l.base+parsed:]))))
			return parsed, nil
		}
		if err != nil {
			return parsed, err
		}
		parsed = int(statement.End().Offset())
		if lowered := l.stmt(statement); lowered != nil {
			summary.Body = append(summary.Body, lowered)
		}
	}
	return parsed, nil
}

func leadingSpace(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t\n"))] }

func (l *lowerer) at(pos syntax.Pos) fact.Place { return l.source.At(l.base + int(pos.Offset())) }

func (l *lowerer) node(op ir.Op, text string, from syntax.Node, kids ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Text: text, Kids: kids, Place: l.at(from.Pos())}
}

// IsShell reports whether a program, given by its name or path, reads this language.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ash", "ksh"}, path.Base(program))
}

func name(variable string) *ir.Node { return ir.Make(ir.Name, variable) }

var arguments = name(ir.ShellArguments)
