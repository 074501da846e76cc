package mesh

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// holdersOf finds the text files that have the words of some clue close together, in any case.
func holdersOf(ctx context.Context, spec source.Spec, clues leakguard.Clues) (map[string]bool, error) {
	tree, err := source.Open(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	clues = tellingWords(clues)
	holders, candidates := map[string][]string{}, map[string]bool{}
	for _, words := range clues {
		files := tree.Files()
		if len(candidates) == len(files) { // as with no index
			break
		}
		for _, word := range words {
			if _, isKnown := holders[word]; !isKnown {
				holders[word] = tree.Containing([]string{word})
			}
			files = source.Common(files, holders[word])
		}
		for _, file := range files {
			candidates[file] = true
		}
	}
	found := map[string]bool{}
	var mutex sync.Mutex
	tree.Scan(slices.Sorted(maps.Keys(candidates)), func(file string, text []byte, _ error) {
		lower, places := bytes.ToLower(text), map[string][]int{}
		if slices.ContainsFunc(clues, func(words []string) bool {
			if len(words) == 0 {
				return true
			}
			if _, isKnown := places[words[0]]; !isKnown {
				places[words[0]] = offsetsOf(lower, words[0])
			}
			return slices.ContainsFunc(places[words[0]], func(at int) bool { return holdsAround(lower, at, words[1:]) })
		}) {
			mutex.Lock()
			defer mutex.Unlock()
			found[file] = true
		}
	})
	return found, nil
}

func offsetsOf(text []byte, word string) (offsets []int) {
	for at := 0; ; at++ {
		found := bytes.Index(text[at:], []byte(word))
		if at += found; found < 0 {
			return offsets
		}
		offsets = append(offsets, at)
	}
}

func holdsAround(text []byte, at int, words []string) bool {
	const reach = 400
	around := text[max(0, at-reach):min(len(text), at+reach)]
	return !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(around, []byte(word)) })
}

// tellingWords puts the longest word of each clue first, which its neighbours often share. Only ASCII has one spelling.
func tellingWords(clues leakguard.Clues) (telling [][]string) {
	for _, clue := range clues {
		words := slices.DeleteFunc(slices.Clone(clue), func(word string) bool {
			return strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII })
		})
		slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		telling = append(telling, words)
	}
	slices.SortFunc(telling, slices.Compare)
	return slices.CompactFunc(telling, slices.Equal)
}
