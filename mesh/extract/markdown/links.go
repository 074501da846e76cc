package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Link is where a link, an image, a reference definition or an HTML tag points.
type Link struct {
	// Target is free of Markdown's escapes, and Label is the text that the reader sees.
	Target, Label string
	Place         fact.Place
	// IsUnused marks a definition that nothing on the page refers to.
	IsUnused bool
}

var (
	// Tags whose content is shown as it is written.
	verbatimTags = []string{"pre", "code", "script", "style"}
	linkingTags  = []string{"a", "img", "source", "video", "audio"}
)

// FrontMatter returns a page's front matter with its fences, or "".
func FrontMatter(raw []byte) string { return string(frontMatter().Find(raw)) }

type linkFinder struct {
	summarizer
	links []Link
	// verbatim is the open tag within which nothing is a link.
	verbatim string
	// referred holds the targets of the definitions that are used.
	referred map[string]bool
}

// Links lists the links of a page, but for those in code and comments.
func Links(raw []byte, isMDX bool) []Link {
	f := &linkFinder{referred: map[string]bool{}}
	f.prepare(string(raw), dialect{isFlat: isMDX})
	p := newParser()
	p.AddOptions(
		parser.WithInlineParsers(util.Prioritized(parser.NewRawHTMLParser(), 400)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	root, _ := Parse(p, f.text)
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			f.visit(n)
		}
		return ast.WalkContinue, nil
	})
	for i, link := range f.links {
		f.links[i].IsUnused = link.IsUnused && !f.referred[link.Target]
	}
	return f.links
}

func (f *linkFinder) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Link:
		f.link(n, n.Destination, n.Reference != nil)
	case *ast.Image:
		f.link(n, n.Destination, n.Reference != nil)
	case *ast.LinkReferenceDefinition:
		if !bytes.HasPrefix(n.Label, []byte("^")) { // a footnote
			f.add(Link{Label: string(n.Label), IsUnused: true}, n.Destination, n.Lines().At(0).Start, "]:")
		}
	case *ast.RawHTML:
		f.tag(n)
	}
}

func (f *linkFinder) link(n ast.Node, target []byte, isReference bool) {
	if isReference {
		f.referred[unescaped(target)] = true
	} else {
		f.add(Link{Label: f.plain(n)}, target, n.Pos(), "](")
	}
}

// add notes a link whose target is spelled after the first opener from an offset on.
func (f *linkFinder) add(link Link, target []byte, offset int, opener string) {
	if f.verbatim != "" {
		return
	}
	for _, next := range [][]byte{[]byte(opener), target} {
		offset += max(0, bytes.Index(f.text[offset:], next))
	}
	link.Target, link.Place = unescaped(target), f.source.At(offset)
	f.links = append(f.links, link)
}

func unescaped(target []byte) string {
	return strings.TrimSpace(html.UnescapeString(string(util.UnescapePunctuations(target))))
}

func (f *linkFinder) tag(n *ast.RawHTML) {
	tokens := html.NewTokenizer(bytes.NewReader(n.Segments.Value(f.text)))
	tokens.Next()
	switch tag := tokens.Token(); {
	case tag.Type == html.EndTagToken && tag.Data == f.verbatim:
		f.verbatim = ""
	case tag.Type == html.StartTagToken && f.verbatim == "" && slices.Contains(verbatimTags, tag.Data):
		// One that is never closed is a placeholder.
		if bytes.Contains(f.text[n.Segments.At(0).Start:], []byte("</"+tag.Data)) {
			f.verbatim = tag.Data
		}
	case slices.Contains(linkingTags, tag.Data):
		for _, attribute := range tag.Attr {
			if attribute.Key == "href" || attribute.Key == "src" {
				f.add(Link{}, []byte(attribute.Val), n.Segments.At(0).Start, attribute.Key)
			}
		}
	}
}
