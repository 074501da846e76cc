package config

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var guideNames = []string{"CLAUDE.md", "AGENTS.md"}

// A document is a Markdown guide without its decoration. Code spans keep their
// backticks, because they are how authors mark a name or a path.
type document struct {
	title      string
	tables     [][]tableRow // the first row of each is its header
	paragraphs []string
	excess     *fact.Problem // why it was not read, if it is past a limit
}

type tableRow struct {
	line  int
	cells []string
}

func parseDocument(src []byte) *document {
	root, excess := markdown.Parse(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser(), src)
	doc := &document{excess: excess}
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			if n.Level == 1 && doc.title == "" {
				doc.title = plainText(n, src)
			}
		case *ast.Paragraph, *ast.TextBlock:
			doc.paragraphs = append(doc.paragraphs, plainText(n, src))
		case *tableast.Table:
			doc.tables = append(doc.tables, tableRows(n, src))
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return doc
}

func tableRows(table ast.Node, src []byte) (rows []tableRow) {
	for n := table.FirstChild(); n != nil; n = n.NextSibling() {
		var row tableRow
		for cell := n.FirstChild(); cell != nil; cell = cell.NextSibling() {
			row.line = max(row.line, blockLine(cell, src))
			row.cells = append(row.cells, plainText(cell, src))
		}
		rows = append(rows, row)
	}
	return rows
}

func blockLine(n ast.Node, src []byte) int {
	if n.Lines().Len() == 0 {
		return 0
	}
	return lineAt(src, n.Lines().At(0).Start)
}

var htmlAsText = map[string]string{
	"<code>": "`", "</code>": "`", "<br>": " ", "<br/>": " ", "<br />": " ", "<del>": "~~", "</del>": "~~", "<s>": "~~", "</s>": "~~",
}

func plainText(block ast.Node, src []byte) string {
	var out strings.Builder
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if n.Kind() == ast.KindCodeSpan {
			out.WriteByte('`')
		}
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			value := n.Segment.Value(src)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			out.Write(value)
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.AutoLink:
			out.Write(n.URL(src))
		case *ast.RawHTML:
			out.WriteString(htmlAsText[strings.ToLower(string(n.Segments.Value(src)))])
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(out.String()), " ")
}

var codeSpan = lazy.Regexp("`([^`]+)`")

// codeOrText returns the first code span of s, or else all of s.
func codeOrText(s string) string {
	if match := codeSpan().FindStringSubmatch(s); match != nil {
		s = match[1]
	}
	return strings.TrimSpace(s)
}

var wordPattern = lazy.Regexp(`[\pL\pN]+`)

// words returns the words of s in lower case, joined by single spaces.
func words(s string) string {
	return strings.Join(wordPattern().FindAllString(strings.ToLower(s), -1), " ")
}
