package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// generatedFence is a marker that the page's own fences are unlikely to share.
const generatedFence = "~~~~~~~"

var (
	// What the start of a tag becomes in Markdown.
	blockStarts = map[string]string{
		"h1": "\n\n# ", "h2": "\n\n## ", "h3": "\n\n### ", "h4": "\n\n#### ", "h5": "\n\n##### ", "h6": "\n\n###### ",
		"p": "\n\n", "div": "\n\n", "ul": "\n\n", "ol": "\n\n", "table": "\n\n", "li": "\n- ", "dt": "\n- ", "tr": "\n- ", "dd": " ", "td": " ", "th": " ",
	}
	// The tags that only style code. Any other within it is a placeholder.
	stylingTags = strings.Fields("code span a b strong i em kbd samp mark div")
)

// htmlReader respells HTML as Markdown, and keeps the places of its text.
type htmlReader struct {
	from, to *ir.Source
	// within is the open <pre>, <code>, <script> or <style>.
	within string
	// inFence is set in a Markdown fence, which a partial may hold whatever its name.
	inFence bool
}

func asMarkdown(source *ir.Source) *ir.Source {
	r := &htmlReader{from: source, to: &ir.Source{}}
	tokens := html.NewTokenizer(strings.NewReader(source.String()))
	for start := 0; ; {
		kind := tokens.Next()
		end := start + len(tokens.Raw())
		switch {
		case kind == html.ErrorToken:
			r.to.Copy(source, start, len(source.String()))
			return r.to
		case kind == html.TextToken || r.inFence:
			r.text(start, end)
		case kind != html.CommentToken:
			r.tag(tokens.Token(), start, end)
		}
		if r.within != "script" && r.within != "style" {
			tokens.NextIsNotRawText()
		}
		start = end
	}
}

func (r *htmlReader) text(start, end int) {
	text := r.from.String()
	switch r.within {
	case "":
		for line := range strings.Lines(text[start:end]) {
			r.inFence = r.inFence != fenceMarker().MatchString(strings.TrimSpace(line))
		}
		r.to.Copy(r.from, start, end)
	case "pre", "code":
		for line := range strings.Lines(text[start:end]) {
			if plain := html.UnescapeString(line); plain != line {
				r.to.Add(strings.ReplaceAll(plain, "\u00a0", " "), r.from.At(start))
			} else {
				r.to.Copy(r.from, start, start+len(line))
			}
			start += len(line)
		}
	}
}

func (r *htmlReader) tag(t html.Token, start, end int) {
	add := func(text string) { r.to.Add(text, r.from.At(start)) }
	opens := t.Type != html.EndTagToken
	switch {
	case t.Data == r.within && !opens:
		add(map[string]string{"pre": "\n" + generatedFence + "\n", "code": "`"}[t.Data])
		r.within = ""
	case r.within == "" && opens && slices.Contains(verbatimTags, t.Data) && strings.Contains(r.from.String()[end:], "</"+t.Data):
		if r.within = t.Data; t.Data == "pre" {
			add("\n" + generatedFence + languageOf(r.from.String()[start:]) + "\n")
		} else if t.Data == "code" {
			add("`")
		}
	case t.Data == "br":
		add("\n")
	case t.Data == "var":
		add(map[bool]string{true: "<", false: ">"}[opens])
	case r.within != "" && slices.Contains(stylingTags, t.Data):
	case r.within != "" || blockStarts[t.Data] == "":
		r.to.Copy(r.from, start, end)
	case opens:
		add(blockStarts[t.Data])
	case strings.HasPrefix(blockStarts[t.Data], "\n\n"):
		add("\n\n")
	}
}

// languageOf reads the language from the <pre> that a text opens with, or from the <code> within it.
func languageOf(text string) string {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() == html.StartTagToken {
		for _, attribute := range tokens.Token().Attr {
			for name := range strings.FieldsSeq(attribute.Val) {
				if prefix, language, ok := strings.Cut(name, "-"); ok && (prefix == "language" || prefix == "lang") {
					return language
				} else if attribute.Key == "data-lang" || attribute.Key == "data-language" {
					return name
				}
			}
		}
	}
	return ""
}
