package leakguard

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// terms finds the named terms, also as a word of a longer name such as acmectlPath.
func (g *Guard) terms(t *text) (found []Match) {
	for _, term := range g.policy.Terms {
		for start, end := range t.phrases(term, true) {
			found = append(found, Match{Rule: PrivateTerm, What: "a private term", Key: strings.ToLower(term), start: start, end: end})
		}
	}
	return found
}

func (g *Guard) wording(t *text) (found []Match) {
	for _, word := range slices.Sorted(maps.Keys(g.policy.Wording)) {
		for start, end := range t.phrases(word, false) {
			found = append(found, Match{Rule: Wording, What: "a word that this repo does not use", Word: word, Use: g.policy.Wording[word], start: start, end: end})
		}
	}
	return found
}

// phrases yields where a phrase, or its plural, stands apart from other words, however it is wrapped.
func (t *text) phrases(phrase string, withinNames bool) iter.Seq2[int, int] {
	words := strings.Fields(lowerInPlace(plain([]byte(phrase))))
	return func(yield func(int, int) bool) {
		if len(words) == 0 {
			return
		}
		for start := range t.each(words[0]) {
			end := t.restOf(words[1:], start+len(words[0]))
			if end < 0 {
				continue
			}
			if t.at(end) == 's' && !t.isBoundary(end, withinNames) {
				end++
			}
			if t.isBoundary(start, withinNames) && t.isBoundary(end, withinNames) && !yield(start, end) {
				return
			}
		}
	}
}

// restOf returns the end of words that follow an offset, with any spacing or markup between them, or -1.
func (t *text) restOf(words []string, end int) int {
	for _, word := range words {
		end = t.while(end, func(c byte) bool { return c != word[0] && strings.IndexByte(" \t\n-_*/#>`", c) >= 0 })
		if !strings.HasPrefix(t.lower[end:], word) {
			return -1
		}
		end += len(word)
	}
	return end
}

func (t *text) isBoundary(at int, withinNames bool) bool {
	before, _ := utf8.DecodeLastRuneInString(t.text[:at])
	after, _ := utf8.DecodeRuneInString(t.text[at:])
	// Scripts with no letter case put no spaces between words.
	isPart := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsDigit(r) }
	isEscape := t.escapeAt(at-1) == 1 || t.escapeAt(at-2) == 2
	if !withinNames && (before == '_' || after == '_') { // within a name, and not around emphasis
		return !isAlnum(t.at(at-2)) && before == '_' || !isAlnum(t.at(at+1)) && after == '_'
	}
	return !isPart(before) || !isPart(after) || isEscape || (withinNames && (isHump(t.text, at) || unicode.IsDigit(before) != unicode.IsDigit(after)))
}
