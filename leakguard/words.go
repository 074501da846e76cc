package leakguard

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// ranks orders the bytes of names, so that each class below takes one comparison.
var ranks = func() (ranks [256]uint8) {
	for rank, class := range []string{"/", ".", "-", "_", "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		for _, c := range []byte(class) {
			ranks[c] = uint8(rank) + 1
		}
	}
	return ranks
}()

func isUpper(c byte) bool      { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool      { return c >= '0' && c <= '9' }
func isLetter(c byte) bool     { return ranks[c] > 5 }
func isAlnum(c byte) bool      { return ranks[c] > 4 }
func isIdentifier(c byte) bool { return ranks[c] > 3 }
func isLabel(c byte) bool      { return ranks[c] > 2 }
func isDotted(c byte) bool     { return ranks[c] > 1 }
func isPath(c byte) bool       { return ranks[c] > 0 }
func isWord(c byte) bool       { return isAlnum(c) || c >= utf8.RuneSelf }

// runs yields the start and end of each longest run of accepted bytes.
func runs(text string, accepts func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && accepts(text[end]) {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
		}
	}
}

// isHump reports whether a word of a name such as parseHTTPReply starts at an offset.
func isHump(text string, at int) bool {
	return at > 0 && at < len(text) && isUpper(text[at]) && (!isUpper(text[at-1]) || (at+2 < len(text) && isLetter(text[at+1]) && !isUpper(text[at+1])))
}

// wordsOf splits a name at its punctuation and humps, in lower case.
func wordsOf(name string) (words []string) {
	for start, end := range runs(name, isAlnum) {
		for at := start + 1; at <= end; at++ {
			if at == end || isHump(name[:end], at) {
				words, start = append(words, strings.ToLower(name[start:at])), at
			}
		}
	}
	return words
}

// fold is the spelling that host_agent, hostAgent and HOST-AGENT share.
func fold(name string) string { return strings.Join(wordsOf(name), "") }

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// holdsAny reports whether a text holds one of a list of phrases, which bars divide.
func holdsAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// stems yields a word, and what it may be an inflection of.
func stems(word string) []string {
	all := []string{word}
	for _, ending := range []string{"s", "es", "ed", "d", "ing", "er", "r"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) > 2 {
			all = append(all, stem, stem+"e")
		}
	}
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		all = append(all, stem+"y")
	}
	return all
}

func isAmong(word string, set map[string]bool) bool {
	return slices.ContainsFunc(stems(word), func(stem string) bool { return set[stem] })
}
