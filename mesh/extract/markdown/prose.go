package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	disclaimer = regexp.MustCompile(`(?i)\b(?:(?:was|were|been|now) (?:removed|renamed|dropped|replaced|retired|called)|no longer|deprecated|formerly|previously|used to be|removed in|renamed (?:from|to)|replaces|replaced by|instead of|(?:does|do|did)(?: not|n't) (?:exist|have|accept|take|support|work|use|run|pass)|no such|(?:has|have|is|are|takes) no|not (?:supported|implemented|available|yet|a valid|a command)|never (?:use|run|pass)|unknown (?:flag|command)|older (?:versions?|releases?))\b`)
	oldLeadIn  = regexp.MustCompile(`(?i)^(?:before|old|previously|wrong|incorrect|bad|❌)(?:\W*$|\s*\()`)
	flagName   = regexp.MustCompile(`(?:^|[\s,/|\x60*(>\[])(--?\pL[\w-]*)`)
	// The flags that open a table row or a list item, with their values.
	leadingFlags = regexp.MustCompile("^(?:[*_`,/\\s]|<code>|</code>|\\\\\\||--?\\pL[\\w-]*(?:[ =][^`,\\s]+)?| or )+")
	route        = regexp.MustCompile("\\b((?:(?:GET|POST|PUT|PATCH|DELETE|HEAD)[*_`\"' ]*(?:,|/ |\\\\\\|| or | and )?[*_`\"' ]*)+)(?:\\|[*_` ]*|(?:path|url|endpoint)=[\"']|</?\\w+[^>]*>\\s*)*((?:https?://|\\$\\{?\\w+\\}?|\\{\\{?\\w+\\}?\\})?[\\w.:-]*/[^\\s`\"'|*)\\\\]*)")
	routeMethod  = regexp.MustCompile(`[A-Z]+`)
	sentenceEnd  = regexp.MustCompile(`[.!?]\s`)
)

func introducesOld(text string) bool {
	text = strings.TrimSpace(text)
	return oldLeadIn.MatchString(text) || (strings.HasSuffix(text, ":") && disclaims(text, len(text)-1) && !strings.Contains(text, "instead:"))
}

// disclaims reports whether the sentence around offset says that something does not work.
func disclaims(text string, offset int) bool {
	start, end := 0, len(text)
	for _, stop := range sentenceEnd.FindAllStringIndex(text, -1) {
		if stop[1] > offset {
			end = stop[1]
			break
		}
		start = stop[1]
	}
	return disclaimer.MatchString(strings.ReplaceAll(text[start:end], "*", ""))
}

// span is a block of running text, or one row of a table.
type span struct {
	start, end int
	phrases    [][]string // the commands that it has named so far
}

func (s *summarizer) trustAt(in *span, offset int, otherwise fact.Trust) fact.Trust {
	if disclaims(string(s.text[in.start:in.end]), offset-in.start) {
		return fact.Disclaimed
	}
	return otherwise
}

// prose reads a heading or a paragraph. One that opens a list item may define an option.
func (s *summarizer) prose(n ast.Node, opensItem bool) {
	lines := n.Lines()
	if lines.Len() == 0 {
		return
	}
	in := &span{start: lines.At(0).Start, end: lines.At(lines.Len() - 1).Stop}
	defined := in.start
	if _, isHeading := n.(*ast.Heading); opensItem || isHeading {
		defined = s.definition(in, in.start, in.end, fact.Inferred)
	}
	s.inline(n, in, defined)
	s.routesOf(in)
	// A line that is nothing but a command serves as a heading.
	if len(in.phrases) == 1 && len(s.plain(n)) <= len(strings.Join(in.phrases[0], " "))+2 {
		s.example(strings.Join(in.phrases[0], " "))
	}
}

func (s *summarizer) row(n *east.TableRow) {
	var cells []ast.Node
	for cell := n.FirstChild(); cell != nil; cell = cell.NextSibling() {
		if cell.Lines().Len() > 0 {
			cells = append(cells, cell)
		}
	}
	if len(cells) == 0 {
		return
	}
	in := &span{start: cells[0].Lines().At(0).Start, end: cells[len(cells)-1].Lines().At(0).Stop}
	for i, cell := range cells {
		segment := cell.Lines().At(0)
		defined := segment.Start
		switch i {
		case 0:
			defined = s.definition(in, segment.Start, segment.Stop, fact.Exact)
		case 1: // the long form beside the short, or the flags beside a command
			defined = s.definition(in, segment.Start, segment.Stop, fact.Inferred)
		}
		if s.inline(cell, in, defined); i == 0 && defined == segment.Start && len(in.phrases) == 0 {
			in.phrases = append(in.phrases, commandWords(s.plain(cell)))
		}
	}
	s.routesOf(in)
}

// definition reads the flags that a text opens with, and returns where they end.
func (s *summarizer) definition(in *span, start, end int, trust fact.Trust) int {
	lead := leadingFlags.Find(s.text[start:end])
	if !flagName.Match(lead) {
		return start
	}
	s.flagsIn(s.source, start, start+len(lead), s.trustAt(in, start, trust), in.phrases)
	return start + len(lead)
}

func (s *summarizer) flagsIn(source *ir.Source, start, end int, trust fact.Trust, phrases [][]string) {
	text := source.String()[start:end]
	for _, match := range flagName.FindAllStringSubmatchIndex(text, -1) {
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
			source.Add(strings.NewReplacer("\n", " ", `\|`, "|").Replace(code), s.source.At(text.Segment.Start))
		}
	}
	switch code := source.String(); {
	case strings.HasPrefix(code, "-"):
		s.flagsIn(source, 0, len(code), s.trustAt(in, start, fact.Inferred), in.phrases)
	case strings.HasPrefix(code, "/") && strings.Count(code, "/") > 1 && !strings.Contains(code, " ") && !route.Match(s.text[in.start:in.end]):
		s.Requests = append(s.Requests, fact.Request{Path: code, Place: source.At(0), As: fact.Documented, Trust: s.trustAt(in, start, fact.Inferred)})
	case strings.Contains(code, " "):
		s.Snippets = append(s.Snippets, ir.Snippet{Syntax: ir.Phrase, Source: source, Trust: s.trustAt(in, start, fact.Loose)})
		fallthrough
	default:
		if words := commandWords(code); len(words) > 0 {
			in.phrases = append(in.phrases[max(0, len(in.phrases)-maxExamples):], words)
		}
	}
}

func (s *summarizer) routesOf(in *span) {
	offset := in.start
	for line := range strings.Lines(string(s.text[in.start:in.end])) {
		if route.MatchString(line) {
			s.routesIn(line, s.source.At(offset), s.trustAt(in, offset+route.FindStringIndex(line)[0], fact.Loose))
		}
		offset += len(line)
	}
}

func (s *summarizer) routes(source *ir.Source, trust fact.Trust) {
	offset := 0
	for line := range strings.Lines(source.String()) {
		if !strings.Contains(line, "curl") {
			s.routesIn(line, source.At(offset), trust)
		}
		offset += len(line)
	}
}

// routesIn reads `POST /v1/things`, however it is dressed.
func (s *summarizer) routesIn(line string, at fact.Place, trust fact.Trust) {
	for _, match := range route.FindAllStringSubmatchIndex(line, -1) {
		target := strings.TrimRight(line[match[4]:match[5]], ".,;:")
		target, _, _ = strings.Cut(target, "</")
		if strings.HasPrefix(target, "$") || strings.HasPrefix(target, "{") {
			target = target[strings.IndexByte(target, '/'):]
		}
		if strings.Contains(target, "...") || strings.Contains(target, "…") || !strings.Contains(target, "/") {
			continue
		}
		host, path := contract.SplitURL(target)
		place := fact.Place{Line: at.Line, Col: at.Col + match[4]}
		for _, method := range routeMethod.FindAllString(line[match[2]:match[3]], -1) {
			s.Requests = append(s.Requests, fact.Request{Method: method, Host: host, Path: path, Place: place, As: fact.Documented, Trust: trust})
		}
	}
}
