package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// passages tracks what the next passage stands under.
type passages struct {
	under, lead *ir.Passage
	groups      map[ast.Node]int
	// items holds the list items that have been opened since lead.
	items map[ast.Node]*ir.Passage
}

// Disclaims reports whether a document says that what stands at an offset of a passage does not work.
func Disclaims(p *ir.Passage, offset int) bool {
	text := p.Source.String()
	if p.Past || p.Form != ir.Fence {
		return p.Past || disclaims(text, offset)
	}
	for _, lines := range counterExamples(text) {
		if lines[0] <= offset && offset < lines[1] {
			return true
		}
	}
	return false
}

func (s *summarizer) addPassage(form ir.PassageForm, source *ir.Source) *ir.Passage {
	p := &ir.Passage{Form: form, Source: source, Under: s.under, Lead: s.lead, Past: s.amongOld || s.isOtherTime()}
	s.Passages = append(s.Passages, p)
	return p
}

func (s *summarizer) addSpan(form ir.PassageForm, n ast.Node, start, end int) *ir.Passage {
	p := s.addPassage(form, &ir.Source{})
	p.Source.Copy(s.source, start, end)
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		first, _ := n.FirstChild().(*ast.Text)
		last, _ := n.LastChild().(*ast.Text)
		if entering && n.Kind() == ast.KindCodeSpan && first != nil && last != nil {
			p.Codes = append(p.Codes, ir.Extent{Start: first.Segment.Start - start, End: last.Segment.Stop - start})
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (s *summarizer) groupOf(n ast.Node) int {
	if s.groups == nil {
		s.groups = map[ast.Node]int{}
	}
	if s.groups[n] == 0 {
		s.groups[n] = len(s.groups) + 1
	}
	return s.groups[n]
}

// prosePassage notes a heading, a paragraph or the start of a list item.
func (s *summarizer) prosePassage(n ast.Node, in *span, opensItem bool) {
	p := s.addSpan(ir.Paragraph, n, in.start, in.end)
	if heading, ok := n.(*ast.Heading); ok {
		p.Form, p.Level, s.under = ir.Heading, heading.Level, p
		for p.Under != nil && p.Under.Level >= p.Level {
			p.Under = p.Under.Under
		}
	}
	if !opensItem {
		s.lead, s.items = p, nil
		return
	}
	if s.items == nil {
		s.items = map[ast.Node]*ir.Passage{}
	}
	list := n.Parent().Parent()
	p.Form, p.Group, p.Parent, s.items[n.Parent()] = ir.Item, s.groupOf(list), s.items[list.Parent()], p
}

func (s *summarizer) rowPassage(n *east.TableRow, in *span) {
	p := s.addSpan(ir.Row, n, in.start, in.end)
	p.Group = s.groupOf(n.Parent())
	title := n.Parent().FirstChild().FirstChild()
	for cell := n.FirstChild(); cell != nil && title != nil; cell, title = cell.NextSibling(), title.NextSibling() {
		var part ir.Extent
		if cell.Lines().Len() > 0 && cell.Lines().At(0).Start < cell.Lines().At(0).Stop {
			part = ir.Extent{Start: cell.Lines().At(0).Start - in.start, End: cell.Lines().At(0).Stop - in.start}
		}
		p.Cells, p.Columns = append(p.Cells, part), append(p.Columns, strings.TrimSpace(s.plain(title)))
	}
}

func (s *summarizer) fencePassage(n ast.Node, info string) {
	p := s.addPassage(ir.Fence, s.lines(n))
	p.Language, p.Past = strings.ToLower(languageName().FindStringSubmatch(info)[1]), p.Past || s.followsOld(n)
}
