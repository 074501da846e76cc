package secrets

import (
	"math"
	"strings"
)

// automaton finds many ASCII words at once, in any letter case (Aho-Corasick).
type automaton struct {
	words   []string
	column  [256]uint8 // 0 for a byte that is in no word
	next    [][columns]uint16
	endings [][]int // for each state, the words that end there
}

const (
	columns = 64
	// endsWord marks a transition to a state that has endings.
	endsWord = 1 << 15
)

func newAutomaton(words []string) *automaton {
	a := &automaton{words: words}
	size, used := 1, uint8(1)
	for _, word := range words {
		size += len(word)
		for _, c := range []byte(strings.ToLower(word)) {
			if a.column[c] == 0 {
				a.column[c] = used
				used++
			}
		}
	}
	if size > math.MaxInt16 || used > columns {
		panic("too many words for an automaton")
	}
	copy(a.column['A':'Z'+1], a.column['a':])
	a.next, a.endings = make([][columns]uint16, 1, size), make([][]int, 1, size)
	for i, word := range words {
		state := uint16(0)
		for _, c := range []byte(word) {
			to := &a.next[state][a.column[c]]
			if *to == 0 {
				*to = uint16(len(a.next))
				a.next, a.endings = a.next[:*to+1], a.endings[:*to+1]
			}
			state = *to
		}
		a.endings[state] = append(a.endings[state], i)
	}
	a.link(int(used))
	return a
}

// link completes the trie: where a state has no transition, it takes that of its longest proper suffix.
func (a *automaton) link(used int) {
	type entry struct{ state, suffix uint16 }
	queue := make([]entry, 1, len(a.next))
	for i := 0; i < len(queue); i++ {
		row, fallback := &a.next[queue[i].state], a.next[queue[i].suffix]
		if i == 0 {
			clear(fallback[:])
		}
		for c, child := range row[:used] {
			if child == 0 {
				row[c] = fallback[c]
				continue
			}
			suffix := fallback[c] &^ endsWord
			queue = append(queue, entry{child, suffix})
			if a.endings[child] = append(a.endings[child], a.endings[suffix]...); len(a.endings[child]) > 0 {
				row[c] |= endsWord
			}
		}
	}
}

// scan reports every occurrence of every word.
func (a *automaton) scan(text []byte, found func(word, start int)) {
	next, state := a.next, uint16(0)
	for i, c := range text {
		if state = next[state][a.column[c]%columns]; state >= endsWord {
			state -= endsWord
			for _, word := range a.endings[state] {
				found(word, i+1-len(a.words[word]))
			}
		}
	}
}
