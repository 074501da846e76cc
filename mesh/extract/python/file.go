// Package python summarises Python.
package python

import (
	"strings"

	grammars "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var grammar = cst.NewGrammar(grammars.Language)

type lowerer struct {
	summary *ir.File
	at      func(offset int) fact.Place
	// body is the function being lowered, or nil at the top level.
	body *body
	// nested counts the loops and main guards around the top-level code being lowered.
	nested int
}

// Parse returns the syntax tree of a file.
func Parse(text []byte) (*cst.Tree, error) { return grammar.Parse(text, text) }

// Summarize lowers a file.
func Summarize(text []byte) *ir.File { return summarize(text, nil) }

// SummarizeSnippet lowers an example from a document.
func SummarizeSnippet(source *ir.Source) *ir.File {
	source = typed(source)
	return summarize([]byte(source.String()), source)
}

// typed keeps what follows the prompts of an interactive session, and drops its output.
func typed(source *ir.Source) *ir.Source {
	text, out, offset := source.String(), &ir.Source{}, 0
	if !strings.HasPrefix(text, ">>> ") && !strings.Contains(text, "\n>>> ") {
		return source
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, ">>> ") || strings.HasPrefix(line, "... ") {
			out.Copy(source, offset+len(">>> "), offset+len(line))
		}
		offset += len(line)
	}
	return out
}

func summarize(text []byte, source *ir.Source) *ir.File {
	summary := &ir.File{Lang: ir.Python}
	tree, err := grammar.Parse(text, text)
	if err != nil {
		summary.Problem = &fact.Problem{Message: err.Error()}
		return summary
	}
	l := &lowerer{summary: summary, at: tree.At}
	if source != nil {
		l.at = source.At
	}
	summary.Problem = tree.Problem(l.at)
	for _, statement := range tree.Root.Parts() {
		switch {
		// Half of a function could build half of an argv, so none of it is used.
		case statement.Broken || tree.Root.Kind == "ERROR":
		case isMainGuard(statement):
			l.nested++
			summary.Inits = append(summary.Inits, l.node(ir.Func, "__main__", statement, ir.Make(ir.List, ""), nil, l.stmt(statement.Child("consequence"))))
			l.nested--
		default:
			if lowered := l.stmt(statement); lowered != nil {
				summary.Body = append(summary.Body, lowered)
			}
		}
	}
	if tree.Root.Kind != "ERROR" {
		summary.Types = l.outline(tree.Root)
	}
	return summary
}

func isMainGuard(n *cst.Node) bool {
	if n.Kind != "if_statement" || n.Child("alternative") != nil {
		return false
	}
	test := strings.NewReplacer(" ", "", "'", `"`).Replace(n.Child("condition").Text)
	return test == `__name__=="__main__"` || test == `"__main__"==__name__`
}

func (l *lowerer) node(op ir.Op, text string, from *cst.Node, kids ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Text: text, Kids: kids, Place: l.at(from.Start)}
}

// importing lowers `import a.b as c` and `from a import b as c`.
func (l *lowerer) importing(n *cst.Node) *ir.Node {
	out, module := ir.Make(ir.Sequence, ""), n.Child("module_name")
	if n.Of("wildcard_import") != nil {
		l.summary.Imports = append(l.summary.Imports, ir.Import{Local: ir.Whole, Name: ir.Whole, From: module.Text})
	}
	for _, item := range n.Children("name") {
		imported := ir.Import{Local: item.Text, Name: item.Text}
		if alias := item.Child("alias"); alias != nil {
			imported = ir.Import{Local: alias.Text, Name: item.Child("name").Text}
		}
		if module != nil {
			imported.From = module.Text
		} else {
			imported.From, imported.Name = imported.Name, ir.Whole
		}
		if top, _, dotted := strings.Cut(imported.Local, "."); dotted {
			l.summary.Imports = append(l.summary.Imports, ir.Import{Name: ir.Whole, From: imported.From})
			imported.Local, imported.From = top, top
		}
		if l.body != nil {
			value := l.node(ir.Load, imported.From, item)
			if imported.Name != ir.Whole {
				value = l.node(ir.Member, imported.Name, item, value)
			}
			out.Kids = append(out.Kids, l.assign(ir.Make(ir.Name, imported.Local), value))
			imported.Local = "" // it is the function's own
		}
		l.summary.Imports = append(l.summary.Imports, imported)
	}
	return out
}
