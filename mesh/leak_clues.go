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

// holdersOf finds the text files that have the telling words of some clue, in any case.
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
			files = common(files, holders[word])
		}
		for _, file := range files {
			candidates[file] = true
		}
	}
	found := map[string]bool{}
	var mutex sync.Mutex
	tree.Scan(slices.Sorted(maps.Keys(candidates)), func(file string, text []byte, _ error) {
		lower, has := bytes.ToLower(text), map[string]bool{}
		lacks := func(word string) bool {
			if _, isKnown := has[word]; !isKnown {
				has[word] = bytes.Contains(lower, []byte(word))
			}
			return !has[word]
		}
		if slices.ContainsFunc(clues, func(words []string) bool { return !slices.ContainsFunc(words, lacks) }) {
			mutex.Lock()
			defer mutex.Unlock()
			found[file] = true
		}
	})
	return found, nil
}

// tellingWords keeps the longest words of each clue, which its neighbours often share. Only ASCII has one spelling.
func tellingWords(clues leakguard.Clues) (telling [][]string) {
	const enough = 4
	for _, clue := range clues {
		words := slices.DeleteFunc(slices.Clone(clue), func(word string) bool {
			return strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII })
		})
		slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		telling = append(telling, words[:min(len(words), enough)])
	}
	slices.SortFunc(telling, slices.Compare)
	return slices.CompactFunc(telling, slices.Equal)
}

// common lists what two sorted lists share.
func common(a, b []string) (both []string) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for _, each := range a {
		if _, has := slices.BinarySearch(b, each); has {
			both = append(both, each)
		}
	}
	return both
}
