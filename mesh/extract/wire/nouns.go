package wire

import (
	"iter"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Nouns are the stems of the declared resources and types. The zero value has none.
type Nouns struct {
	// byWord gives the noun of each word whose stem is one.
	byWord map[string]string
	// hashes has a bit for each of those words, since whole repos are put to it and most words are none.
	hashes [1 << 10]uint64
}

// NounsOf collects those of some fields and states.
func NounsOf(symbols []contract.Symbol) *Nouns {
	nouns, seen := &Nouns{byWord: map[string]string{}}, map[string]bool{}
	for _, symbol := range symbols {
		if n := symbol.Base(); !seen[n.Type] {
			seen[n.Type] = true
			for _, noun := range append([]string{contract.NounOf(n.Resource)}, contract.ParseTypeName(n.Type).Nouns...) {
				nouns.add(noun)
			}
		}
	}
	return nouns
}

func (n *Nouns) add(noun string) {
	if n.has(noun) {
		return
	}
	for _, word := range []string{noun, noun + "e", noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies"} {
		if contract.NounStem(word) == noun {
			var hash uint32
			for _, c := range []byte(word) {
				hash = hashed(hash, c)
			}
			n.byWord[word] = noun
			n.hashes[hash>>22] |= 1 << (hash >> 16 % 64)
		}
	}
}

func hashed(hash uint32, c byte) uint32 { return (hash + uint32(c)) * 0x9E3779B1 }

func (n *Nouns) has(noun string) bool {
	stem, found := n.byWord[noun+"e"]
	return found && stem == noun
}

// in yields the nouns among the words of a text, which it splits at humps too.
func (n *Nouns) in(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		var lower []byte
		for at := 0; at < len(text); {
			start, hash := at, uint32(0)
			// Capitals go on with a word after a capital or a digit.
			for ; at < len(text) && (isLowerLetter(text[at]) || text[at]-'0' < 10 || (text[at]-'A' < 26 && (at == start || text[at-1] <= 'Z'))); at++ {
				hash = hashed(hash, text[at]|0x20)
			}
			if at == start {
				at++
			} else if n.hashes[hash>>22]>>(hash>>16%64)&1 != 0 {
				lower = LowerASCII(lower, text[start:at])
				if noun, isNoun := n.byWord[string(lower)]; isNoun && !yield(noun) {
					return
				}
			}
		}
	}
}

func (n *Nouns) anyIn(text []byte) bool {
	for range n.in(text) {
		return true
	}
	return false
}
