package leakguard

import (
	"slices"
	"strings"
)

const (
	// A shingle is so many words in a row. A private file keeps one in every stride, so any shingleWords+stride-1 are found.
	shingleWords = 6
	stride       = 2

	// These mark a licence, and the other paragraphs that all repos copy from one source.
	licencePhrases = "licens|copyright|warrant|hereby granted|redistribut| liable|free software|distributed in the hope"
	formPhrases    = "keep a changelog|all notable changes|contributor covenant|code of conduct"
)

// word is a run of letters and digits. Nothing between words counts, so neither does wrapping, indentation or a comment's marker.
type word struct{ start, end int32 }

// words lists a text's words, less its imports, addresses and licence notices, and a guide's statement of the rule.
func (t *text) words() []word {
	words := make([]word, 0, len(t.lower)/6)
	notices, isGuide := t.notices(), t.isGuide()
	next, inImports, inLicence, inRule := 0, false, false, false
	for line := range strings.Lines(t.lower) {
		offset := next
		next += len(line)
		trimmed := line[t.while(offset, func(c byte) bool { return c == ' ' || c == '\t' || c == '/' || c == '#' || c == '*' })-offset:]
		for ; len(notices) > 0 && notices[0] < next; notices = notices[1:] {
			inLicence = inLicence || len(line) < reach
		}
		inLicence = inLicence && trimmed != "\n"
		isImport := inImports || strings.HasPrefix(trimmed, "import ")
		inImports = isImport && (strings.HasPrefix(trimmed, "import (") || (inImports && !strings.Contains(line, ")")))
		if isGuide && trimmed != "\n" && (t.at(offset-2) == '\n' || !isLetter(line[0])) { // any other line goes on with the one before
			inRule = t.statesRule(offset) || t.mapsRepos(next-1)
		}
		if isImport || inLicence || inRule {
			continue
		}
		addressEnd := 0
		for start, end := range runs(line, isWord) {
			if start, end = offset+start, offset+end; start >= addressEnd && strings.HasPrefix(t.lower[end:], "://") {
				addressEnd = t.while(end, func(c byte) bool { return strings.IndexByte(" \n)\"'>", c) < 0 })
			}
			if t.at(start-1) == '\\' {
				start += t.escapeAt(start)
			}
			if start >= addressEnd && start < end {
				words = append(words, word{int32(start), int32(end)})
			}
		}
	}
	return words
}

// notices lists, in order, where a text has the words of a licence. In code they are names.
func (t *text) notices() (offsets []int) {
	phrases := licencePhrases
	if !t.isCode {
		phrases += "|" + formPhrases
	}
	for phrase := range strings.SplitSeq(phrases, "|") {
		offsets = slices.AppendSeq(offsets, t.each(phrase))
	}
	slices.Sort(offsets)
	return slices.DeleteFunc(offsets, func(at int) bool { return t.isCode && !t.isRemark(at) && t.isCodeAt(at) })
}

// isRemark reports whether an offset is on a line that starts as a comment does.
func (t *text) isRemark(offset int) bool {
	return strings.IndexAny(strings.TrimSpace(t.lineBefore(offset)), "/#*") == 0
}

// shingles hashes the words from each position on.
func (t *text) shingles(words []word) []uint64 {
	const prime = 1099511628211
	hashes := make([]uint64, len(words))
	for i, w := range words {
		var hash uint64
		for at := w.start; at < w.end; at++ {
			hash = (hash ^ uint64(t.lower[at])) * prime
		}
		hashes[i] = hash
	}
	count := max(0, len(words)-shingleWords+1)
	for i := range count {
		var hash uint64
		for _, next := range hashes[i : i+shingleWords] {
			hash = (hash<<5 | hash>>59 ^ next) * prime
		}
		hashes[i] = hash &^ fileBits
	}
	return hashes[:count]
}
