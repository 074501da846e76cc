package markdown

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxTag is the length from which an opener is taken for text that has no closer. It also bounds the look along a line.
const maxTag = 2 << 10

type tagKind int

const (
	// An expression prints a value, and a shortcode a value or a whole block.
	expression tagKind = iota
	shortcode
	// A statement prints nothing. A branch starts another arm of one, and a remark hides all up to its end.
	statement
	branch
	ending
	remark
)

// delimiter is one way to write a tag. A page that is not named as a template may show those that are ambiguous.
type delimiter struct {
	open, close string
	kind        tagKind
	isAmbiguous bool
}

var (
	delimiters = []delimiter{
		{"<%=", "%>", expression, false}, {"<%#", "%>", statement, false}, {"<%-", "%>", statement, false}, {"<% ", "%>", statement, false}, {"<%\n", "%>", statement, false},
		{"{{<", ">}}", shortcode, false}, {"{{%", "%}}", shortcode, false}, {"{%", "%}", shortcode, false},
		{"{{!--", "--}}", statement, true}, {"{{!", "}}", statement, true}, {"{{#", "}}", statement, true}, {"{{^", "}}", statement, true},
		{"{{>", "}}", shortcode, true}, {"{{{", "}}}", expression, true}, {"{{", "}}", expression, true}, {"{# ", "#}", statement, true}, {"{#-", "#}", statement, true},
	}
	statementWords = strings.Fields("if ifversion unless for range with case set assign raw block define macro capture /*")
	branchWords    = strings.Fields("else elif elsif elseif when")
)

// tag is one tag of a template, by its offsets.
type tag struct {
	start, end int
	kind       tagKind
	words      []string
}

// findTags lists the tags of ERB, Liquid, Jinja, Nunjucks, Handlebars, Go's templates and Hugo's shortcodes.
func findTags(text string, isTemplate bool) (tags []tag) {
	for at := 0; ; at++ {
		found := strings.IndexAny(text[at:], "<{")
		if found < 0 {
			return tags
		}
		at += found
		form := slices.IndexFunc(delimiters, func(d delimiter) bool { return strings.HasPrefix(text[at:], d.open) })
		if form < 0 || (at > 0 && text[at-1] == '$' && text[at] == '{') || (delimiters[form].isAmbiguous && !isTemplate) {
			continue
		}
		d := delimiters[form]
		inner, _, closed := strings.Cut(text[at+len(d.open):min(len(text), at+maxTag)], d.close)
		if closed && !strings.Contains(inner, "```") {
			words := strings.Fields(strings.Trim(inner, "-~="))
			tags = append(tags, tag{at, at + len(d.open) + len(inner) + len(d.close), kindOf(d, words), words})
			at = tags[len(tags)-1].end - 1
		}
	}
}

func kindOf(d delimiter, words []string) tagKind {
	switch {
	case len(words) == 0:
		return statement
	case d.open == "<%=" || d.open == "<%#":
	case words[0] == "comment" && d.kind == shortcode, words[0] == "if" && len(words) == 2 && words[1] == "false":
		return remark
	case slices.Contains(branchWords, words[0]):
		return branch
	case words[0] == "end", strings.HasPrefix(words[0], "end") && d.open == "{%", words[0][0] == '/' && words[0] != "/*":
		return ending
	case slices.Contains(statementWords, words[0]):
		return statement
	}
	return d.kind
}

// withoutTags puts a placeholder for each tag that prints, and drops the others.
func withoutTags(source *ir.Source, isTemplate bool) *ir.Source {
	text := source.String()
	tags := findTags(text, isTemplate)
	if len(tags) == 0 {
		return source
	}
	out, done := &ir.Source{}, 0
	for i, t := range tags {
		if t.start < done {
			continue
		}
		from := max(0, t.start-maxTag)
		lineStart := from + strings.LastIndexByte(text[from:t.start], '\n') + 1
		out.Copy(source, done, lineStart)
		done = max(done, lineStart)
		continues := strings.HasSuffix(out.String(), "\\\n")
		before, after := text[lineStart:t.start], lineAfter(text, t.end)
		// Within one command line only the first arm is kept, as two would run together.
		if t.kind == remark || (t.kind == branch && (continues || !areBlank(before, after))) {
			if last := slices.IndexFunc(tags[i:min(len(tags), i+maxTag)], t.isEndedBy); last >= 0 {
				t.end = tags[i+last].end
				after = lineAfter(text, t.end)
			}
		}
		standIn := t.standIn(before, after, continues)
		if areBlank(before, after) && standIn == "" {
			t.start, t.end = done, t.end+len(after)
		}
		out.Copy(source, done, t.start)
		out.Add(standIn, source.At(t.start))
		done = t.end
	}
	out.Copy(source, done, len(text))
	return out
}

func (t tag) isEndedBy(other tag) bool {
	return other.kind == ending && (t.words[0] != "comment" || strings.HasSuffix(other.words[0], "comment"))
}

func areBlank(before, after string) bool {
	return strings.TrimSpace(before) == "" && strings.TrimSpace(after) == ""
}

func lineAfter(text string, offset int) string {
	for line := range strings.Lines(text[offset:min(len(text), offset+maxTag)]) {
		return line
	}
	return ""
}

// standIn returns what is read in the place of a tag, given the rest of its line.
func (t tag) standIn(before, after string, continues bool) string {
	name, isAlone := strings.Join(t.words, " "), areBlank(before, after)
	switch {
	case isAlone && t.kind == shortcode && t.words[0] == "highlight" && len(t.words) > 1:
		return generatedFence + strings.Trim(t.words[1], `"`)
	case isAlone && (name == "endhighlight" || name == "/highlight" || name == "/ highlight"):
		return generatedFence
	case t.kind >= statement:
		return ""
	case isAlone && t.kind == shortcode && !continues:
		return " " // it parts two blocks
	case t.kind == expression && !strings.ContainsAny(name, " (){}[]\"'`|"):
		return "{{" + strings.TrimLeft(name, "@.$") + "}}"
	case (before == "" || strings.HasSuffix(before, " ")) && (strings.IndexAny(after, " \n`") == 0 || strings.HasPrefix(after, "</")):
		return "[options]" // what is computed may be any number of words
	}
	return "{{value}}"
}
