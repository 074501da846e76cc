package leakguard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	// A shingle is so many words in a row. A private file keeps one in every stride, so any shingleWords+stride-1 are found.
	shingleWords = 6
	stride       = 2
	// fileBits of a fingerprint say which file it is from.
	fileBits = 1<<20 - 1
	// idiomFiles is how many private files must have a shingle for it to be boilerplate.
	idiomFiles = 6
	// A passage has at least so many words, and so much weight: see isTelling.
	passageWords            = 10
	proseWeight, codeWeight = 12, 20
)

// word is a run of letters and digits. Nothing between words counts, so neither does wrapping, indentation or a comment's marker.
type word struct{ start, end int32 }

// words lists a text's words, less its imports, addresses and licence notices.
func (t *text) words() (words []word) {
	offset, inImports, inLicence := 0, false, false
	for line := range strings.Lines(t.lower) {
		offset += len(line)
		trimmed := strings.TrimLeft(line, " \t/#*")
		inLicence = trimmed != "\n" && (inLicence || (len(line) < reach && holdsAny(line, licencePhrases)))
		isImport := inImports || strings.HasPrefix(trimmed, "import ")
		if inImports = isImport && (strings.HasPrefix(trimmed, "import (") || (inImports && !strings.Contains(line, ")"))); isImport || inLicence {
			continue
		}
		addressEnd := 0
		for start, end := range runs(line, isWord) {
			if start >= addressEnd && strings.HasPrefix(line[end:], "://") {
				addressEnd = t.while(offset-len(line)+end, func(c byte) bool { return strings.IndexByte(" \n)\"'>", c) < 0 }) - offset + len(line)
			}
			if start < addressEnd {
				continue
			}
			words = append(words, word{int32(offset - len(line) + start), int32(offset - len(line) + end)})
		}
	}
	return words
}

const licencePhrases = "licens|copyright|warrant|hereby granted|redistribut|liable|free software|distributed in the hope"

// shingles hashes the words from each position on.
func (t *text) shingles(words []word) []uint64 {
	const prime = 1099511628211
	hashes := make([]uint64, len(words))
	for i, w := range words {
		for _, c := range []byte(t.lower[w.start:w.end]) {
			hashes[i] = (hashes[i] ^ uint64(c)) * prime
		}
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

func fingerprints(t *text) (prints []uint64) {
	for i, hash := range t.shingles(t.words()) {
		if i%stride == 0 {
			prints = append(prints, hash)
		}
	}
	return prints
}

// filesWith lists the private files that kept a shingle, unless it is boilerplate.
func (p *Private) filesWith(hash uint64) []uint64 {
	start, _ := slices.BinarySearch(p.prints, hash)
	end := start
	for end < len(p.prints) && end-start < idiomFiles && p.prints[end]&^fileBits == hash {
		end++
	}
	if end-start == idiomFiles {
		return nil
	}
	return p.prints[start:end]
}

// stretch is the shingles, from first to last, that a text shares with one private file.
type stretch struct {
	file        uint64
	first, last int
}

// passages finds the stretches of a text that a private file has too.
func (p *Private) passages(t *text) (found []Match) {
	if len(p.prints) == 0 || isForeign(t.file) && strings.Contains(strings.ToLower(t.file), "licen") {
		return nil
	}
	words := t.words()
	hashes := t.shingles(words)
	var all []stretch
	open := map[uint64]int{}
	for i, hash := range hashes {
		for _, kept := range p.filesWith(hash) {
			// A word or two that were changed do not end a passage.
			if at, ok := open[kept&fileBits]; ok && i-all[at].last <= shingleWords+stride {
				all[at].last = i
			} else {
				open[kept&fileBits], all = len(all), append(all, stretch{kept & fileBits, i, i})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b stretch) int {
		return cmp.Or(a.first-b.first, b.last-a.last, strings.Compare(p.files[a.file], p.files[b.file]))
	})
	done := 0
	for _, s := range all {
		held := words[s.first : s.last+shingleWords]
		if s.first < done || !p.isTelling(t, held, looksLikeCode(t.text[held[0].start:held[len(held)-1].end], len(held))) {
			continue
		}
		done = s.last
		found = append(found, Match{
			Rule: CopiedPassage, What: "a passage from a private repo", Source: p.files[s.file], Key: strconv.FormatUint(hashes[s.first]^hashes[s.last]>>1, 16),
			start: int(held[0].start), end: int(held[len(held)-1].end), shingles: slices.Clone(hashes[s.first : s.last+1]),
		})
	}
	return found
}

// isTelling reports whether words say more than an idiom or a wire type does. Each part of each
// different word weighs one, or three if it is rare, and the name of a shared surface nothing.
func (p *Private) isTelling(t *text, words []word, isCode bool) bool {
	if len(words) < passageWords {
		return false
	}
	wanted := proseWeight
	if isCode {
		wanted = codeWeight
	}
	seen := map[string]bool{}
	for _, w := range words {
		parts := wordsOf(t.text[w.start:w.end])
		if key := t.lower[w.start:w.end]; !seen[key] && !(isCode && p.shared[key]) {
			seen[key] = true
			wanted -= max(1, len(parts)) + 2*len(slices.DeleteFunc(parts, func(part string) bool { return !p.isRare(part) }))
		}
		if wanted <= 0 {
			return true
		}
	}
	return false
}

// looksLikeCode reports whether a passage has the punctuation of a program, wherever it stands.
func looksLikeCode(passage string, words int) bool {
	marks := 0
	for _, c := range []byte(passage) {
		if strings.IndexByte("(){}[]=;:\"`", c) >= 0 {
			marks++
		}
	}
	return 3*marks > words
}
