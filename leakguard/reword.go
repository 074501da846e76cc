package leakguard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reword puts prose into the policy's wording, with the plural, the capital and the article that each place needs.
// A word that has no replacement, or that is quoted as code or part of a name, stays.
func (g *Guard) Reword(prose string) string {
	t := newText("", []byte(prose))
	found := g.wording(t)
	slices.SortStableFunc(found, func(a, b Match) int { return a.start - b.start })
	out, done := "", 0
	for _, m := range found {
		isName := strings.Count(t.text[:m.start], "`")%2 == 1 || strings.HasSuffix(t.text[:m.start], "--")
		if m.Use == "" || m.start < done || isName {
			continue
		}
		out += t.text[done:m.start]
		word := m.Use
		if t.at(m.end-1) == 's' && !strings.HasSuffix(strings.ToLower(m.Word), "s") {
			word = plural(word)
		}
		if before := strings.TrimRight(out, " \n"); before == "" || strings.ContainsAny(before[len(before)-1:], ".!?") {
			first, _ := utf8.DecodeRuneInString(t.text[m.start:])
			if initial, size := utf8.DecodeRuneInString(word); unicode.IsUpper(first) {
				word = string(unicode.ToUpper(initial)) + word[size:]
			}
		}
		out, done = withArticleFor(out, word)+word, m.end
	}
	return out + t.text[done:]
}

func plural(noun string) string {
	switch last := len(noun) - 1; {
	case strings.ContainsAny(noun[last:], "sxz") || strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "sh"):
		return noun + "es"
	case last > 0 && noun[last] == 'y' && !strings.ContainsAny(noun[last-1:last], "aeiou"):
		return noun[:last] + "ies"
	}
	return noun + "s"
}

// withArticleFor makes an "a" or "an" at the end of a text fit the word that follows.
func withArticleFor(text, word string) string {
	start := strings.LastIndexAny(strings.TrimSuffix(text, " "), " \n(") + 1
	if article := strings.ToLower(text[start:]); article != "a " && article != "an " {
		return text
	}
	word = strings.ToLower(word)
	if strings.ContainsAny(word[:1], "aeiou") && !strings.HasPrefix(word, "us") && !strings.HasPrefix(word, "uni") {
		return text[:start+1] + "n "
	}
	return text[:start+1] + " "
}
