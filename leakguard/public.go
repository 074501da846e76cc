package leakguard

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// public is what the public side is known to hold of some matches.
type public struct {
	mutex sync.Mutex
	// stated holds the keys found in statements of the rule, and used those found anywhere else.
	stated, used map[string]bool
	words        map[string]bool
	shingles     map[uint64]bool
	// positions holds, for each key, the most telling position that the checked text has it in.
	positions map[string]position
}

// Excuse returns a test for the matches that are no leak because they are already public. That excuses what
// was learned. It never excuses a secret, and anything else only where a config or a guide states the rule itself.
//
// Each reader must call read, from any goroutine, with each file of a public repo. They are called in turn, while anything is left to excuse.
func (g *Guard) Excuse(matches []Match, readers ...func(read func(file string, content []byte))) (isExcused func(Match) bool) {
	searchers := make([]Searcher, len(readers))
	for i, reader := range readers {
		searchers[i] = func(_ Clues, read func(string, []byte)) { reader(read) }
	}
	return g.ExcuseBySearch(matches, searchers...)
}

// Clues are lists of words in lower case. A file that spells a match plainly has every word of some list.
type Clues [][]string

// A Searcher is a reader that may leave out the files that the clues rule out.
type Searcher func(clues Clues, read func(file string, content []byte))

// ExcuseBySearch is Excuse for public repos that have an index.
func (g *Guard) ExcuseBySearch(matches []Match, searchers ...Searcher) (isExcused func(Match) bool) {
	matches = slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.inRule && m.Rule != PrivateName && m.Rule != CopiedPassage })
	seen := &public{stated: map[string]bool{}, used: map[string]bool{}, words: map[string]bool{}, shingles: map[uint64]bool{}, positions: map[string]position{}}
	for _, m := range matches {
		seen.positions[m.Key] = max(seen.positions[m.Key], m.position)
	}
	for _, readPublic := range searchers {
		if matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Rule == Secret || seen.excuses(m) }); len(matches) == 0 {
			break
		}
		wanted := wantedFor(matches)
		readPublic(seen.cluesFor(matches), func(file string, content []byte) {
			var found []Match
			t := newText(file, content)
			if wanted.mayBeIn(t) {
				found = g.spelled(t)
			}
			seen.note(t, found, wanted.words, wanted.shingles)
		})
	}
	return seen.excuses
}

func (p *public) cluesFor(matches []Match) (clues Clues) {
	for _, m := range matches {
		for i, hash := range m.shingles {
			if !p.shingles[hash] {
				clues = append(clues, m.words[i:i+shingleWords])
			}
		}
		switch {
		case m.Rule == CopiedPassage:
		case m.name != nil && m.name.words != nil:
			clues = append(clues, m.name.words)
		default:
			clues = append(clues, wordsOf(strings.TrimPrefix(m.Key, string(m.Rule))))
		}
		if m.name != nil && m.name.kind == identifierName && p.positions[m.Key] == inCode {
			for _, word := range m.name.rare {
				if !p.words[word] {
					clues = append(clues, []string{word})
				}
			}
		}
	}
	return clues
}

// wanted is what would excuse some matches.
type wanted struct {
	// needles are parts of names, less their dashes and underscores.
	needles, words map[string]bool
	shingles       map[uint64]bool
}

func wantedFor(matches []Match) wanted {
	w := wanted{needles: map[string]bool{}, words: map[string]bool{}, shingles: map[uint64]bool{}}
	for _, m := range matches {
		for _, hash := range m.shingles {
			w.shingles[hash] = true
		}
		if m.name != nil && m.name.kind == identifierName {
			for _, word := range m.name.rare {
				w.words[word] = true
			}
		}
		if m.Rule != CopiedPassage {
			key, longest := joined(strings.TrimPrefix(m.Key, string(m.Rule))), ""
			for start, end := range runs(key, isAlnum) {
				if end-start > len(longest) {
					longest = key[start:end]
				}
			}
			w.needles[longest] = true
		}
	}
	return w
}

// mayBeIn rules out most texts, unless there are so many needles that the detectors are quicker.
func (w wanted) mayBeIn(t *text) bool {
	const many = 32
	if len(w.needles) == 0 || len(w.needles) > many {
		return len(w.needles) > 0
	}
	text := joined(t.lower)
	for needle := range w.needles {
		if strings.Contains(text, needle) {
			return true
		}
	}
	return false
}

func joined(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "-", ""), "_", "")
}

// note records what a public text holds of the wanted words and shingles.
func (p *public) note(t *text, found []Match, words map[string]bool, shingles map[uint64]bool) {
	var hasShingles []uint64
	if len(shingles) > 0 {
		hasShingles = slices.DeleteFunc(t.shingles(t.words()), func(hash uint64) bool { return !shingles[hash] })
	}
	p.mutex.Lock()
	missing := slices.DeleteFunc(slices.Collect(maps.Keys(words)), func(word string) bool { return p.words[word] })
	p.mutex.Unlock()
	hasWords := slices.DeleteFunc(missing, func(word string) bool { return !strings.Contains(t.lower, word) })
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, m := range found {
		// To say that a name is private does not make it public.
		if key := m.keyIn(t); t.statesRule(m.start) {
			p.stated[key] = true
		} else {
			p.used[key] = true
		}
	}
	for _, word := range hasWords {
		p.words[word] = true
	}
	for _, hash := range hasShingles {
		p.shingles[hash] = true
	}
}

func (p *public) excuses(m Match) bool {
	switch {
	case m.Rule == CopiedPassage:
		// Each public shingle vouches for all its words. Versions and dates that were added to both sides are not copied.
		fresh, vouched := 0, 0
		for i := range len(m.shingles) + shingleWords - 1 {
			if i < len(m.shingles) && p.shingles[m.shingles[i]] {
				vouched = i + shingleWords
			}
			if i >= vouched && strings.Trim(m.words[i], "0123456789") != "" {
				fresh++
			}
		}
		return vouched > 0 && fresh < passageWords
	case m.inRule && (p.stated[m.Key] || p.used[m.Key]):
		return true
	case m.Rule != PrivateName:
		return false
	case m.name == nil || m.name.kind != identifierName || p.used[m.Key]:
		return p.used[m.Key]
	}
	// Those who share a vocabulary make up the same names. In code, a name is the program's own or a library's unless it was copied.
	score := len(m.name.words) + len(m.name.rare)
	for _, word := range m.name.rare {
		if !p.words[word] {
			score += 2
		}
	}
	return p.positions[m.Key] == inLibrary || (p.positions[m.Key] == inCode && score < 8)
}
