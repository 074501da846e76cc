package extract

import (
	"slices"
	"sync"
)

// An index says which files may hold one of some words.
type index interface {
	IsIndexed() bool
	Containing(needles []string) []string
}

// mayHold narrows the repo's files to those that may hold one of the words, if it has an index.
func (r *Repo) mayHold(words []string) (files []string, isNarrowed bool) {
	if indexed, ok := r.files.(index); ok && indexed.IsIndexed() {
		return indexed.Containing(words), true
	}
	return r.files.Files(), false
}

// holders finds the files that may hold a word of each of some lists.
type holders struct {
	lists [][]string
	found [][]string
}

func (h *holders) of(r *Repo, list int) []string {
	files, isNarrowed := r.mayHold(h.lists[list])
	if isNarrowed {
		return files
	}
	if h.found == nil {
		h.found = make([][]string, len(h.lists))
		var mutex sync.Mutex
		r.files.Scan(files, func(file string, text []byte, err error) {
			for i, words := range h.lists {
				if err != nil || containsAny(text, words) {
					mutex.Lock()
					h.found[i] = append(h.found[i], file)
					mutex.Unlock()
				}
			}
		})
	}
	return slices.Sorted(slices.Values(h.found[list]))
}
