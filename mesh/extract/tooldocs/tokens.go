package tooldocs

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// token is a word that may be the name of a tool.
type token struct {
	in         *ir.Passage
	start, end int
	// name is without its qualifier: the server of mcp__server__tool, or the plugin of /plugin:command.
	name, qualifier string
	// isSpan says that it fills a code span, but for any arguments.
	isSpan bool
	// list is shared by the tokens that stand in one column, list or enumeration, and is zero for others.
	list listKey
	// isKept says that it has been taken for a tool.
	isKept bool
}

type listKey struct {
	group, column int
	under         *ir.Passage
}

func (t *token) written() string { return t.in.Source.String()[t.start:t.end] }
func (t *token) before() string  { return t.in.Source.String()[:t.start] }
func (t *token) after() string   { return t.in.Source.String()[t.end:] }

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || strings.IndexByte("_-./:", c) >= 0
}

// tokensOf lists the words of a passage that are code, or compound, or lead it.
func tokensOf(in *ir.Passage) (tokens []*token) {
	text := in.Source.String()
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isNameByte(text[at]) {
			at++
		}
		t := &token{in: in, start: start, end: start + len(strings.TrimRight(text[start:at], ".:"))}
		if t.name = t.written(); len(t.name) < 2 || !t.isWhole() {
			continue
		}
		if t.joinList(tokens); t.isSpan || t.list != (listKey{}) || strings.ContainsAny(t.name, "_-") || contract.IsSlash(t.name) {
			tokens = append(tokens, t.expanded()...)
		}
	}
	return tokens
}

// isWhole reports whether the token is a name by itself, and no pattern or part of other code. It also sets isSpan.
func (t *token) isWhole() bool {
	if strings.IndexByte("_-/", t.name[len(t.name)-1]) >= 0 || strings.IndexByte("_-.:", t.name[0]) >= 0 || isNumber(strings.Trim(t.name, ".")) ||
		strings.ContainsAny(t.before()[max(0, t.start-1):], "$@<~}") || strings.ContainsAny(t.after()[:min(1, len(t.after()))], "{<=\uE000") {
		return false
	}
	at := slices.IndexFunc(t.in.Codes, func(code ir.Extent) bool { return code.Start <= t.start && t.start < code.End })
	if at < 0 {
		t.isSpan = strings.HasSuffix(t.before(), "`") && strings.HasPrefix(t.after(), "`") // a program's strings have no parsed spans
		return true
	}
	code := t.in.Codes[at]
	rest := t.in.Source.String()[min(t.end, code.End):code.End]
	t.isSpan = code.Start == t.start && (rest == "" || rest[0] == '(' || (rest[0] == ' ' && (contract.IsSlash(t.name) || strings.Contains(t.name, "_"))))
	return code.Start == t.start
}

// joinList puts a token with those that lead the other cells, items or headings, or that it is enumerated with.
func (t *token) joinList(earlier []*token) {
	in, from := t.in, 0
	cell := cellAt(in, t.start)
	if cell >= 0 {
		from = in.Cells[cell].Start
	}
	isLead := t.start-from < 16 && strings.Trim(t.before()[from:], "`*[ .0123456789") == ""
	isSetOff := t.isSpan || strings.HasPrefix(t.after(), "**") || strings.Contains(t.name, "_") || contract.IsSlash(t.name) ||
		(cell >= 0 && t.end == in.Cells[cell].End) || t.after() == ""
	switch last := len(earlier) - 1; {
	case !isSetOff:
	case isLead && (in.Form == ir.Row || in.Form == ir.Item):
		t.list = listKey{group: in.Group, column: cell}
	case isLead && in.Form == ir.Heading:
		t.list = listKey{column: -in.Level, under: in.Under}
	case t.isSpan && last >= 0 && earlier[last].isSpan && earlier[last].start >= from && isSeparator(t.before()[earlier[last].end:]):
		if earlier[last].list == (listKey{}) {
			earlier[last].list = listKey{column: earlier[last].start, under: in}
		}
		t.list = earlier[last].list
	}
}

// isSeparator reports whether the text from one span's name to the next only enumerates.
func isSeparator(between string) bool {
	_, between, _ = strings.Cut(between, "`")
	return slices.Contains([]string{"", "and", "or", "<br>"}, strings.Trim(between, "`*,·/ \n"))
}

// expanded takes off a qualifier, and spells out a shorthand such as disk_create/list.
func (t *token) expanded() []*token {
	if rest, ok := strings.CutPrefix(t.name, "mcp__"); ok {
		t.qualifier, t.name, _ = strings.Cut(rest, "__")
	} else if plugin, command, ok := strings.Cut(t.name, ":"); ok && contract.IsSlash(plugin) {
		t.qualifier, t.name = plugin[1:], "/"+command
	}
	parts := strings.Split(t.name, "/")
	family := parts[0][:strings.LastIndexByte(parts[0], '_')+1]
	switch {
	case t.name == "" || (parts[0] == "" && len(parts) > 2) || strings.HasSuffix(t.name, ".md"):
		return nil
	case len(parts) == 1 || parts[0] == "":
		return []*token{t}
	case family == "" || !t.isSpan || strings.Contains(t.name, "."):
		return nil
	}
	var all []*token
	for _, part := range parts {
		each := *t
		if each.end, each.name = each.start+len(part), part; contract.ToolPrefix(part) != contract.ToolPrefix(family) || !strings.Contains(part, "_") {
			each.name = family + part
		}
		all, t.start = append(all, &each), each.end+1
	}
	return all
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
