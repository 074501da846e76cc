// Package markdown summarises Markdown and MDX: fenced and inline code, tables
// and lists of options, and the routes that the text names.
package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// newParser leaves HTML blocks out: fences and tables inside a component or <details> are shown too.
func newParser() parser.Parser {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(v util.PrioritizedValue) bool { return v.Value == parser.NewHTMLBlockParser() })
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200)),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
}

type summarizer struct {
	ir.Document
	source *ir.Source
	text   []byte
	outline
	passages
	// amongOld is set within a list or a table that was announced as no longer working.
	amongOld bool
}

// dialect is how a page departs from Markdown.
type dialect struct {
	// isFlat says that indentation makes no code block, and isTemplate that {{ opens a tag wherever it stands.
	isFlat, isTemplate, isHTML bool
}

// Summarize reads Markdown.
func Summarize(raw []byte) *ir.Document { return summarize(raw, dialect{}) }

// SummarizeMDX reads MDX.
func SummarizeMDX(raw []byte) *ir.Document { return summarize(raw, dialect{isFlat: true}) }

// SummarizeTemplate reads a template of Markdown.
func SummarizeTemplate(raw []byte) *ir.Document { return summarize(raw, dialect{isTemplate: true}) }

// SummarizeHTMLTemplate reads a template of HTML, or of HTML and Markdown mixed.
func SummarizeHTMLTemplate(raw []byte) *ir.Document {
	return summarize(raw, dialect{isFlat: true, isTemplate: true, isHTML: true})
}

func summarize(raw []byte, d dialect) *ir.Document {
	s := &summarizer{}
	s.prepare(string(raw), d)
	root, problem := Parse(newParser(), s.text)
	s.block(root)
	s.Problem = cmp.Or(s.Problem, problem)
	return &s.Document
}

var (
	frontMatter = lazy.Regexp(`(?s)\A(?:---\n.*?\n---|\+\+\+\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)
	title       = lazy.Regexp(`(?m)^title\s*[:=]\s*["']?(.*?)["']?\s*$`)
	fenceMarker = lazy.Regexp("^(?:```+|~~~+)")
	// A list item that opens with a fence.
	bulletBeforeFence = lazy.Regexp("^((?:[-*+]|\\d+[.)]) +)(?:```|~~~)")
)

// prepare blanks template tags, front matter and comments, and pulls indented fences to the margin.
func (s *summarizer) prepare(raw string, d dialect) {
	page := &ir.Source{}
	page.AddLines(raw, fact.Place{Line: 1, Col: 1})
	if page = withoutTags(page, d.isTemplate); d.isHTML {
		page = asMarkdown(page)
	}
	s.source, raw = &ir.Source{}, page.String()
	front := frontMatter().FindString(raw)
	if match := title().FindStringSubmatch(front); match != nil {
		s.enter(0, match[1])
		s.titled(nil, page.At(title().FindStringIndex(front)[0]))
	}
	offset, indent, fence, commentEnd := 0, 0, "", ""
	for line := range strings.Lines(raw) {
		start, isBlanked := offset, false
		offset += len(line)
		trimmed := strings.TrimLeft(line, " \t")
		marker := ""
		if strings.Contains(trimmed, "```") || strings.Contains(trimmed, "~~~") {
			if bullet := bulletBeforeFence().FindStringSubmatch(trimmed); bullet != nil && fence == "" {
				trimmed = trimmed[len(bullet[1]):]
			}
			marker = fenceMarker().FindString(trimmed)
		}
		switch {
		case offset <= len(front):
			s.routesIn(line, page.At(start), func(int) fact.Trust { return fact.Loose })
			isBlanked = true
		case fence != "" && (!strings.HasPrefix(marker, fence) || strings.TrimSpace(trimmed) != marker):
			line = line[min(indent, len(line)-len(trimmed)):]
		case commentEnd == "" && marker != "" && !strings.Contains(trimmed[len(marker):], "`"):
			if fence == "" {
				fence, indent = marker, len(line)-len(trimmed)
			} else {
				fence = ""
			}
			line = trimmed
		case commentEnd != "" || strings.HasPrefix(trimmed, "<!--") || strings.HasPrefix(trimmed, "{/*"):
			if commentEnd == "" {
				commentEnd = map[byte]string{'<': "-->", '{': "*/}"}[trimmed[0]]
			}
			if strings.Contains(line, commentEnd) {
				commentEnd = ""
			}
			isBlanked = true
		case d.isFlat:
			line = trimmed
		}
		if isBlanked {
			s.source.Add("\n", page.At(start))
		} else {
			s.source.Copy(page, offset-len(line), offset)
		}
	}
	s.text = []byte(s.source.String())
}

func (s *summarizer) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.FencedCodeBlock:
		language := ""
		if n.Info != nil {
			language = string(n.Info.Segment.Value(s.text))
		}
		s.fencePassage(n, language)
		s.code(n, language)
	case *ast.CodeBlock:
		s.fencePassage(n, "")
		s.code(n, "")
	case *ast.Heading:
		s.enter(n.Level, s.plain(n))
		if n.Lines().Len() > 0 && !divider().MatchString(s.plain(n)) {
			s.titled(nil, s.source.At(n.Lines().At(0).Start))
		}
		s.prose(n, false)
	case *east.TableRow:
		s.row(n)
	case *ast.Paragraph, *ast.TextBlock:
		_, inItem := n.Parent().(*ast.ListItem)
		s.prose(n, inItem && n.PreviousSibling() == nil)
	case *ast.List, *east.Table:
		outer := s.amongOld
		s.amongOld = outer || s.followsOld(n)
		s.children(n)
		s.amongOld = outer
	default:
		s.children(n)
	}
}

func (s *summarizer) children(n ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		s.block(child)
	}
}

// followsOld reports whether the text above a block announces something that does not work.
func (s *summarizer) followsOld(n ast.Node) bool {
	above := n.PreviousSibling()
	if list, ok := above.(*ast.List); ok && list.LastChild() != nil {
		above = list.LastChild().LastChild() // the fence was pulled out of that item
	}
	return above != nil && introducesOld(s.plain(above))
}

// lines returns the source of a block.
func (s *summarizer) lines(n ast.Node) *ir.Source {
	lines := &ir.Source{}
	for i := range n.Lines().Len() {
		segment := n.Lines().At(i)
		lines.Copy(s.source, segment.Start, segment.Stop)
	}
	return lines
}

// plain returns the words that a block shows.
func (s *summarizer) plain(n ast.Node) string {
	if leaf, ok := n.(*ast.Text); ok {
		words := string(bytes.ReplaceAll(leaf.Segment.Value(s.text), []byte("*"), nil))
		if leaf.SoftLineBreak() {
			words += " "
		}
		return words
	}
	var words strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		words.WriteString(s.plain(child))
	}
	return words.String()
}
