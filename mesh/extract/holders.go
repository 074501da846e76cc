package extract

import (
	"path"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/memo"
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

// selected lists a part of some files. Unlike a walk over all of them, it lets a result outlast the coming and going of others.
func selected(files Files, s memo.Selection) []string {
	if view, ok := files.(*memo.View); ok {
		return view.Select(s)
	}
	return s.Of(files.Files())
}

// named lists the files that have one of the names.
func named(files Files, names ...string) []string {
	return slices.DeleteFunc(selected(files, memo.Selection{Endings: names}), func(file string) bool { return !slices.Contains(names, path.Base(file)) })
}

// ownHolders is ownFiles for those that may hold one of the words.
func (r *Repo) ownHolders(words []string, keep func(file string) bool) []string {
	files, _ := r.mayHold(words)
	return ownAmong(files, keep)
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
