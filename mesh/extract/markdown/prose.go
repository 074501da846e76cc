package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// flagWord is a flag's name, which may have dots within it.
const flagWord = `--?\pL[\w-]*(?:\.[\w-]+)*`

var (
	flagName = lazy.Regexp(`(?:^|[\s,/|\x60*(>\["'])(` + flagWord + `)`)
	// The flags that open a table row or a list item, with their values.
	leadingFlags = lazy.Regexp("^(?:[*_`,/\\s]|<code>|</code>|\\\\\\||" + flagWord + "(?:[ =][^`,\\s]+)?| or )+")
	// A flag that a component or an HTML list defines: <ParamField path="--name">, <dt><code>--name.
	taggedFlags = lazy.Regexp(`<(?:\w*(?:Field|Param|Option|Flag|Property)\w*\s[^>]*?\b(?:path|name|query|body|flag)=("-[^"]*")|(?:dt|tr>\s*<td)[^>]*(>\s*(?:(?:<code>)?-[^<]*(?:</code>,?\s*)?)+))`)
	// The title of a column that defines flags, and does not compare them with older ones or another program's.
	flagColumn  = lazy.Regexp(`(?i)^\W*(?:(?:cli|long|short) )?(?:flag|option|name|argument|parameter|long|short|shorthand|alias|form)?(?:e?s|\(s\))?\W*$`)
	spanEscapes = strings.NewReplacer("\n", " ", `\|`, "|")
	// Words which make the code after them a command to type.
	imperative = lazy.Regexp(`(?i)\b(?:run|running|execute|type)[\s*\x60]*$`)
)

// span is a block of running text, or one row of a table.
type span struct {
	start, end int
	text       string
	phrases    [][]string // the commands that it has named so far
}

func (s *summarizer) trustAt(in *span, offset int, otherwise fact.Trust) fact.Trust {
	if s.amongOld || s.isOtherTime() || disclaims(in.text, offset-in.start) {
		return fact.Disclaimed
	}
	return otherwise
}

func (s *summarizer) spanOf(start, end int) *span {
	return &span{start: start, end: end, text: s.source.String()[start:end]}
}

// prose reads a heading or a paragraph. One that opens a list item may define an option.
func (s *summarizer) prose(n ast.Node, opensItem bool) {
	lines := n.Lines()
	if lines.Len() == 0 {
		return
	}
	in := s.spanOf(lines.At(0).Start, lines.At(lines.Len()-1).Stop)
	s.prosePassage(n, in, opensItem)
	defined := in.start
	_, isHeading := n.(*ast.Heading)
	_, isTopItem := n.Parent().Parent().(*ast.List)
	if opensItem && s.listsOptions && isTopItem && n.Parent().Parent().Parent().Kind() == ast.KindDocument {
		defined = s.definition(in, in.start, in.end, fact.Exact)
	} else if opensItem || isHeading {
		defined = s.definition(in, in.start, in.end, fact.Inferred)
	}
	s.tagged(in)
	s.inline(n, in, defined)
	s.routesOf(in)
	text := strings.TrimSpace(s.plain(n))
	if !isHeading && n.Parent().Kind() == ast.KindDocument {
		s.listsOptions = optionsTitle().MatchString(text)
	}
	// A line that is nothing but a command, or that leads in to a list, says whose options follow.
	for _, words := range in.phrases {
		if len(text) <= len(strings.Join(words, " "))+2 || (strings.HasSuffix(text, ":") && !opensItem) {
			s.example(words)
		}
	}
}

// tagged reads the flags that markup defines.
func (s *summarizer) tagged(in *span) {
	if !strings.Contains(in.text, "<") {
		return
	}
	for _, match := range taggedFlags().FindAllStringSubmatchIndex(in.text, -1) {
		start, end := in.start+max(match[2], match[4]), in.start+max(match[3], match[5])
		s.flagsIn(s.source, start, end, s.trustAt(in, start, fact.Exact), nil)
	}
}

func (s *summarizer) row(n *east.TableRow) {
	var cells []ast.Node
	var trusts []fact.Trust
	title := n.Parent().FirstChild().FirstChild()
	for cell := n.FirstChild(); cell != nil && title != nil; cell, title = cell.NextSibling(), title.NextSibling() {
		trust := fact.Inferred
		if flagColumn().MatchString(s.plain(title)) {
			trust = fact.Exact
		}
		if cell.Lines().Len() > 0 && cell.Lines().At(0).Start < cell.Lines().At(0).Stop {
			cells, trusts = append(cells, cell), append(trusts, trust)
		}
	}
	if len(cells) == 0 {
		return
	}
	in := s.spanOf(cells[0].Lines().At(0).Start, cells[len(cells)-1].Lines().At(0).Stop)
	s.rowPassage(n, in)
	for i, cell := range cells {
		segment := cell.Lines().At(0)
		defined := segment.Start
		if i < 2 { // the second holds the long form beside the short, or the flags beside a command
			defined = s.definition(in, segment.Start, segment.Stop, trusts[i])
		}
		if s.inline(cell, in, defined); i == 0 && defined == segment.Start && len(in.phrases) == 0 {
			in.phrases = append(in.phrases, commandWords(s.plain(cell)))
		}
		if i == 0 && len(in.phrases) == 1 && len(in.phrases[0]) == 1 {
			s.titled(in.phrases[0], s.source.At(segment.Start))
		}
	}
	s.routesOf(in)
}

// titled notes that the current section, or a row that opens with words, may be about a command.
func (s *summarizer) titled(words []string, at fact.Place) {
	var contexts []fact.Context
	if words != nil {
		contexts = append(contexts, fact.Context{Words: words, Heading: true})
	}
	for _, above := range slices.Backward(s.sections) {
		contexts = append(contexts, fact.Context{Words: above.words, Heading: true})
	}
	if len(contexts) > 0 && len(contexts[0].Words) > 0 && !s.isOtherTime() {
		s.Options = append(s.Options, fact.Option{Flag: fact.Word{Place: at}, Trust: fact.Inferred, Contexts: contexts})
	}
}

// definition reads the flags that a text opens with, and returns where they end.
func (s *summarizer) definition(in *span, start, end int, trust fact.Trust) int {
	lead := leadingFlags().Find(s.text[start:end])
	if !flagName().Match(lead) {
		return start
	}
	s.flagsIn(s.source, start, start+len(lead), s.trustAt(in, start, trust), in.phrases)
	s.current().hasOptions = true
	return start + len(lead)
}

func (s *summarizer) flagsIn(source *ir.Source, start, end int, trust fact.Trust, phrases [][]string) {
	text := source.String()[start:end]
	for _, match := range flagName().FindAllStringSubmatchIndex(text, -1) {
		flag := fact.Word{Text: strings.TrimRight(text[match[2]:match[3]], "_"), Place: source.At(start + match[2])}
		s.Options = append(s.Options, fact.Option{Flag: flag, Trust: trust, Contexts: s.contexts(phrases)})
	}
}

// inline reads the code spans that start at or after from.
func (s *summarizer) inline(n ast.Node, in *span, from int) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		first, isText := child.FirstChild().(*ast.Text)
		if _, isCode := child.(*ast.CodeSpan); !isCode || !isText {
			s.inline(child, in, from)
		} else if first.Segment.Start >= from {
			s.codeSpan(child, in, first.Segment.Start)
		}
	}
}

func (s *summarizer) codeSpan(n ast.Node, in *span, start int) {
	source := &ir.Source{}
	for part := n.FirstChild(); part != nil; part = part.NextSibling() {
		if text, ok := part.(*ast.Text); ok {
			code := string(text.Segment.Value(s.text))
			source.Add(spanEscapes.Replace(code), s.source.At(text.Segment.Start))
		}
	}
	if target := strings.LastIndex(source.String(), " <"); target > 0 && bytes.HasSuffix(bytes.TrimRight(s.text[:start], "`"), []byte("}")) {
		source = source.Rewrite([][]int{{target, len(source.String())}}, dropped) // as in {ref}`title <target>`
	}
	switch code := source.String(); {
	case strings.HasPrefix(code, "-"):
		s.flagsIn(source, 0, len(code), s.trustAt(in, start, fact.Inferred), in.phrases)
	case strings.HasPrefix(code, "/") && strings.Count(code, "/") > 1 && !strings.Contains(code, " ") && !holdsVerb(in.text):
		s.Requests = append(s.Requests, fact.Request{Path: code, Place: source.At(0), As: fact.Documented, Trust: s.trustAt(in, start, fact.Inferred)})
	case strings.Contains(code, " "):
		trust := fact.Loose
		if imperative().Match(s.text[max(in.start, start-len("running **``")):start]) {
			trust = fact.Exact
		}
		s.Snippets = append(s.Snippets, ir.Snippet{Syntax: ir.Phrase, Source: source, Trust: s.trustAt(in, start, trust)})
		fallthrough
	default:
		if words := commandWords(code); len(words) > 0 {
			in.phrases = append(in.phrases[max(0, len(in.phrases)-maxExamples):], words)
		}
	}
}
