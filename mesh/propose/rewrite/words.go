package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

// A command line or a list may be anywhere: in a string with holes and escapes, in a table's cell, in a manual with
// placeholders. No parser reads all of those, and an edit needs the bytes as they stand, so this cuts words from the text.

// lookahead is how many words are read beyond the last one that is known to matter.
const lookahead = 8

// listAround returns the list in code of which a word is a whole element, or nil.
func (f *file) listAround(word span) *code.Node {
	n := f.node(word.start)
	list := n.In(code.Array, code.Arguments)
	if list == nil || !slices.ContainsFunc(list.Kids, func(kid *code.Node) bool {
		return kid.Holds(word.start) && strings.Trim(kid.Source, "\"'`") == f.at(word)
	}) {
		return nil
	}
	return list
}

// quoteAround returns the quote that stands on both sides of a word, or "".
func (f *file) quoteAround(word span) string {
	for _, quote := range []string{`"`, `'`, "`"} {
		if strings.HasSuffix(f.text[:word.start], quote) && strings.HasPrefix(f.text[word.end:], quote) {
			return quote
		}
	}
	return ""
}

// isItem reports whether a word is an element of a list in JSON, YAML or TOML.
func (f *file) isItem(word span) bool {
	quote := len(f.quoteAround(word))
	before, after := strings.TrimRight(f.text[:word.start-quote], " \t"), strings.TrimLeft(f.text[word.end+quote:], " \t")
	if strings.HasSuffix(before, "-") && strings.TrimSpace(f.text[f.lineAround(word.start).start:len(before)]) == "-" {
		return after == "" || after[0] == '\n' || after[0] == '#'
	}
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	return f.quoteAround(word) != "`" && (strings.HasSuffix(before, ",") || strings.HasSuffix(before, "[") || quote > 0) &&
		(strings.HasPrefix(after, ",") || strings.HasPrefix(after, "]"))
}

// jointAfter returns what must stand between a word and another that is put beside it, or "" if there is no room for one.
func (f *file) jointAfter(word span) string {
	quote, list := f.quoteAround(word), f.listAround(word)
	lead := f.text[f.lineAround(word.start).start : word.start-len(quote)]
	switch n := f.node(word.start); {
	case list != nil && list.Lang == ir.Shell:
		return quote + " " + quote
	case list == nil && n != nil && quote != "":
		return ""
	case list == nil && (n != nil || !f.isItem(word)):
		return " "
	case strings.TrimSpace(lead) == "-":
		return quote + "\n" + lead + quote
	case strings.TrimSpace(lead) == "":
		return quote + ",\n" + lead + quote
	}
	return quote + ", " + quote
}

// items cuts the elements that follow a word in a list of a data file.
func (f *file) items(first span) []span {
	quote := len(f.quoteAround(first))
	items := []span{{first.start - quote, first.end + quote}}
	for {
		end := items[len(items)-1].end
		at := f.skip(end, len(f.text), " \t\n")
		switch {
		case strings.HasPrefix(f.text[at:], ","):
			at = f.skip(at+1, len(f.text), " \t\n")
			end = f.wordEnd(at, f.lineAround(at).end, ",")
		case strings.HasPrefix(f.text[at:], "- ") && f.placeOf(at+2).Col == f.placeOf(items[0].start).Col:
			at += len("- ")
			end = f.wordEnd(at, f.lineAround(at).end, "\n")
		}
		if end <= at {
			return items
		}
		items = append(items, span{at, end})
	}
}

// words cuts a command line from one word on, to a little past an offset and no further than limit.
func (f *file) words(first span, past, limit int) []span {
	words := []span{first}
	for beyond := 0; beyond < lookahead; {
		end := words[len(words)-1].end
		at := f.skip(end, limit, " \t")
		for at < limit {
			if rest := f.text[at:limit]; strings.HasPrefix(rest, "\\\n") || strings.HasPrefix(rest, "\\ ") || (at <= past && (rest[0] == '\n' || f.isContinuation(at))) {
				at = f.skip(at+1, limit, " \t\n")
			} else {
				break
			}
		}
		if end = f.wordEnd(at, limit, " \t\n"); end == at {
			break
		}
		if words = append(words, span{at, end}); at > past {
			beyond++
		}
	}
	return words
}

// isContinuation reports whether there is the mark by which PowerShell or cmd.exe go on, or that of a quotation in Markdown.
func (f *file) isContinuation(at int) bool {
	return strings.HasPrefix(f.text[at:], "`\n") || strings.HasPrefix(f.text[at:], "^\n") || (f.text[at] == '>' && strings.Trim(f.text[f.lineAround(at).start:at], "> ") == "")
}

// skip passes the given characters, and the comments between them.
func (f *file) skip(at, limit int, blanks string) int {
	for at < limit {
		switch rest := f.text[at:limit]; {
		case strings.IndexByte(blanks, rest[0]) >= 0:
			at++
		case strings.Contains(blanks, "\n") && (rest[0] == '#' || strings.HasPrefix(rest, "//")):
			at = min(f.lineAround(at).end, limit)
		default:
			return at
		}
	}
	return at
}

// wordEnd passes quotes and brackets that close on their line, and stops at whatever ends the word or the text around it.
func (f *file) wordEnd(start, limit int, ends string) int {
	for at := start; at < limit; {
		rest := f.text[at:min(limit, f.lineAround(at).end)]
		length := 1
		switch c := rest[0]; {
		case at > start && strings.HasPrefix(rest, "${") && addsWords(rest[:closing(rest)]):
			length = 0
		case strings.IndexByte(ends, c) >= 0, strings.IndexByte("\n`)]};&", c) >= 0, at > start && strings.HasPrefix(rest, " #"):
			length = 0
		case c == '"' || c == '\'' || strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\'`):
			if length = quotedLength(rest); at > start && !strings.ContainsRune("=:", rune(f.text[at-1])) {
				length = 0
			}
		case c == '\\':
			if length = 2; len(rest) < 2 || strings.IndexByte("\nn`| ", rest[1]) >= 0 {
				length = 0
			}
		case c == '|':
			if at == start || strings.HasPrefix(rest, "| ") || (f.text[start] == '-' && !strings.Contains(f.text[start:at], "=")) {
				length = 0
			}
		case strings.IndexByte("([{<", c) >= 0:
			if length = closing(rest); strings.HasPrefix(rest, "</") || strings.HasPrefix(rest, "<br") && length <= len("<br />") {
				length = 0
			}
		}
		if length == 0 {
			return start + len(strings.TrimRight(f.text[start:at], " \t"))
		}
		at += length
	}
	return limit
}

// addsWords recognises a hole that brings its own space, as in `rm ${id}${force ? " --force" : ""}`.
func addsWords(hole string) bool {
	return slices.ContainsFunc([]string{`" -`, `' -`, "` -", ":+ -"}, func(start string) bool { return strings.Contains(hole, start) })
}

// quotedLength is that of the quotation which a text starts with, or 0. Its marks may be escaped, or doubled as in YAML.
func quotedLength(text string) int {
	mark := text[:1]
	if mark == `\` || (strings.HasPrefix(text, "''") && len(text) > 2 && text[2] != ' ' && text[2] != '\n') {
		mark = text[:2]
	}
	for at := len(mark); at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], mark):
			return at + len(mark)
		case text[at] == '\\':
			at++
		case strings.HasPrefix(text[at:], "$(") || strings.HasPrefix(text[at:], "${"):
			at += closing(text[at:][1:])
		}
	}
	return 0
}

// closing is the length of a text up to where its first bracket closes, or 0.
func closing(text string) int {
	first := strings.IndexAny(text, "([{<")
	open, depth := text[first], 0
	for at := first; at < len(text); at++ {
		if text[at] == open {
			depth++
		} else if text[at] == ")]}>"[strings.IndexByte("([{<", open)] {
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}
