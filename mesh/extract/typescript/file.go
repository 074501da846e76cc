// Package typescript summarises TypeScript and JavaScript.
package typescript

import (
	"strings"

	grammars "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// `<T>x` is a cast in one grammar and an element in the other.
var (
	plain   = cst.NewGrammar(grammars.LanguageTypescript)
	withJSX = cst.NewGrammar(grammars.LanguageTSX)
)

type lowerer struct {
	summary  *ir.File
	at       func(offset int) fact.Place
	isModule bool // it has export statements
	// usesArguments says that the function being lowered reads `arguments`.
	usesArguments bool
}

// Summarize lowers a file that holds no JSX.
func Summarize(text []byte) *ir.File { return summarize(plain, text, nil) }

// SummarizeJSX lowers a file that may hold JSX.
func SummarizeJSX(text []byte) *ir.File { return summarize(withJSX, text, nil) }

// SummarizeSnippet lowers an example from a document.
func SummarizeSnippet(source *ir.Source) *ir.File {
	return summarize(withJSX, []byte(source.String()), source)
}

func summarize(grammar cst.Grammar, text []byte, source *ir.Source) *ir.File {
	summary := &ir.File{Lang: ir.Script}
	tree, err := parse(grammar, text)
	if err != nil {
		summary.Problem = &fact.Problem{Message: err.Error()}
		return summary
	}
	l := &lowerer{summary: summary, at: tree.At, isModule: tree.Root.Of("export_statement") != nil}
	if source != nil {
		l.at = source.At
	}
	summary.Problem = tree.Problem(l.at)
	var sound []*cst.Node
	for _, statement := range tree.Root.Parts() {
		// Half of a function could build half of an argv, so none of it is used.
		if !statement.Broken && tree.Root.Kind != "ERROR" {
			sound, summary.Types = append(sound, statement), append(summary.Types, l.outline(statement, false)...)
		}
	}
	if summary.Body = l.statements(sound); summary.CommonJS {
		summary.Body = withExports(summary.Body)
	}
	return summary
}

func (l *lowerer) node(op ir.Op, text string, from *cst.Node, kids ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Text: text, Kids: kids, Place: l.at(from.Start)}
}

func unquoted(n *cst.Node) string { return strings.Trim(n.Text, "\"'`") }

func (l *lowerer) link(local, name string, from *cst.Node) {
	l.summary.Imports = append(l.summary.Imports, ir.Import{Local: local, Name: name, From: unquoted(from)})
}

// renamed returns the two sides of `name as alias`.
func renamed(specifier *cst.Node) (name, alias string) {
	name = unquoted(specifier.Child("name"))
	if as := specifier.Child("alias"); as != nil {
		return name, unquoted(as)
	}
	return name, name
}

func (l *lowerer) importing(n *cst.Node) {
	if clause := n.Of("import_require_clause"); clause != nil {
		l.link(clause.First().Text, ir.Whole, clause.Child("source"))
	}
	from := n.Child("source")
	if from != nil && n.Of("import_clause") == nil {
		l.link("", ir.Whole, from) // for its effects alone
	}
	for _, part := range n.Of("import_clause").Parts() {
		switch part.Kind {
		case "identifier":
			l.link(part.Text, ir.DefaultExport, from)
		case "namespace_import":
			l.link(part.First().Text, ir.Whole, from)
		case "named_imports":
			for _, specifier := range part.Parts() {
				name, alias := renamed(specifier)
				l.link(alias, name, from)
			}
		}
	}
}

// exporting lowers an export. Every top-level name can be imported, so only
// new names and those of other modules need recording.
func (l *lowerer) exporting(n *cst.Node) *ir.Node {
	from := n.Child("source")
	out := ir.Make(ir.Sequence, "")
	alias := func(name string, value *ir.Node) {
		out.Kids = append(out.Kids, ir.Make(ir.Define, "", ir.Make(ir.Name, name), value))
	}
	switch declaration := n.Child("declaration"); {
	case declaration != nil:
		out.Kids = append(out.Kids, l.stmt(declaration))
		if name := declaration.Child("name"); name != nil && n.Of("default") != nil {
			alias(ir.DefaultExport, ir.Make(ir.Name, name.Text))
		}
	case n.Child("value") != nil:
		alias(ir.DefaultExport, l.expr(n.Child("value")))
	case from != nil && n.Of("namespace_export") != nil:
		l.link(n.Of("namespace_export").First().Text, ir.Whole, from)
	case from != nil && n.Of("export_clause") == nil:
		l.link(ir.Whole, ir.Whole, from)
	}
	for _, specifier := range n.Of("export_clause").Parts() {
		if name, as := renamed(specifier); from != nil {
			l.link(as, name, from)
		} else if name != as {
			alias(as, ir.Make(ir.Name, name))
		}
	}
	return out
}
