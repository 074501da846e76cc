package leakguard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	// idiomFiles is how many private files must have a shingle for it to be boilerplate.
	idiomFiles = 6
	// A passage has at least so many words, and so much weight: see isTelling.
	passageWords            = 10
	proseWeight, codeWeight = 12, 20
)

// stretch is the shingles, from first to last, that a text shares with one private file.
type stretch struct {
	file        uint64
	first, last int
}

// reaches reports whether a shingle continues a stretch. A word or two that were changed do not end it.
func (s stretch) reaches(shingle int) bool { return shingle-s.last <= shingleWords+stride }

// passages finds the stretches of a text that a private file has too.
func (p *Private) passages(t *text) (found []Match) {
	if len(p.files) == 0 || isLicence(t.file) {
		return nil
	}
	words := t.words()
	hashes := t.shingles(words)
	var all []stretch
	open := map[uint64]int{}
	for i, hash := range hashes {
		files := p.prints.filesWith(hash)
		if len(files) == 0 || p.hasMark(describedShingle.of(hash)) {
			continue
		}
		// Boilerplate starts no passage, but it is part of the one that it stands in.
		if len(files) >= idiomFiles {
			for at := len(all) - 1; at >= max(0, len(all)-idiomFiles); at-- {
				if _, has := slices.BinarySearch(files, hash|all[at].file); has && all[at].reaches(i) {
					all[at].last = i
				}
			}
			continue
		}
		// The numbers of files differ from run to run, and must not decide anything.
		for _, kept := range slices.SortedFunc(slices.Values(files), p.bySource) {
			if p.offered[offer{p.sourceOf(kept), hash}] {
				continue
			}
			if at, ok := open[kept&fileBits]; ok && all[at].reaches(i) {
				all[at].last = i
			} else {
				open[kept&fileBits], all = len(all), append(all, stretch{kept & fileBits, i, i})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b stretch) int {
		return cmp.Or(a.first-b.first, b.last-a.last, p.bySource(a.file, b.file))
	})
	done := 0
	for _, s := range all {
		held := words[s.first : s.last+shingleWords]
		isCode := looksLikeCode(t.text[held[0].start:held[len(held)-1].end], len(held))
		// One team's tests all set up and assert alike.
		if s.first < done || (isCode && isTest(p.sourceOf(s.file)) && len(held) < 2*passageWords) || !p.isTelling(t, held, isCode) {
			continue
		}
		done = s.last
		spelled := make([]string, len(held))
		for i, w := range held {
			spelled[i] = strings.Clone(t.lower[w.start:w.end])
		}
		found = append(found, Match{
			Rule: CopiedPassage, What: "a passage from a private repo", Source: p.sourceOf(s.file), Key: strconv.FormatUint(hashes[s.first]^hashes[s.last]>>1, 16),
			start: int(held[0].start), end: int(held[len(held)-1].end), shingles: slices.Clone(hashes[s.first : s.last+1]), words: spelled,
		})
	}
	return found
}

func (p *Private) sourceOf(kept uint64) string { return p.files[kept&fileBits].source }

func (p *Private) bySource(a, b uint64) int { return strings.Compare(p.sourceOf(a), p.sourceOf(b)) }

// isTelling reports whether words say more than an idiom or a wire type does. Each part of each
// different word weighs one, or three if it is rare, and the name of a shared surface nothing.
func (p *Private) isTelling(t *text, words []word, isCode bool) bool {
	if len(words) < passageWords {
		return false
	}
	wanted := proseWeight
	if isCode {
		wanted = max(proseWeight+2, codeWeight-(len(words)-passageWords)/2) // the longer, the less likely by chance
	}
	seen := map[string]bool{}
	for _, w := range p.lessWireType(t, words) {
		parts := wordsOf(t.text[w.start:w.end])
		if key := t.lower[w.start:w.end]; !seen[key] && !(isCode && p.isShared(key)) {
			seen[key] = true
			wanted -= max(1, len(parts)) + 2*len(slices.DeleteFunc(parts, func(part string) bool { return !p.isRare(part) }))
		}
		if wanted <= 0 {
			return true
		}
	}
	return false
}

// lessWireType drops the lines that give a field its JSON name, if at least half of those names are shared.
func (p *Private) lessWireType(t *text, words []word) []word {
	lineOf := func(w word) int { return t.back(int(w.start), func(c byte) bool { return c != '\n' }) }
	tagged, shared := map[int]bool{}, 0
	for _, w := range words {
		if tag, isTag := strings.CutPrefix(t.lower[w.start:], `json:"`); isTag && !tagged[lineOf(w)] {
			tagged[lineOf(w)] = true
			start := len(t.lower) - len(tag)
			if p.isShared(fold(t.lower[start:t.while(start, isLabel)])) {
				shared++
			}
		}
	}
	if shared == 0 || 2*shared < len(tagged) {
		return words
	}
	return slices.DeleteFunc(slices.Clone(words), func(w word) bool { return tagged[lineOf(w)] })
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
