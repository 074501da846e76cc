package extract

import (
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// An index says which files may hold one of some words.
type index interface {
	IsIndexed() bool
	Containing(needles []string, except ...string) []string
}

// mayHold narrows the repo's files to those that may hold one of the words, if it has an index.
// It may leave out those with the excepted extensions, whose edits then cost the result nothing.
func (r *Repo) mayHold(words []string, except ...string) (files []string, isNarrowed bool) {
	if indexed, ok := r.files.(index); ok && indexed.IsIndexed() {
		return indexed.Containing(words, except...), true
	}
	return r.files.Files(), false
}

// notCode are the extensions of the commonest files that are no programs.
var notCode = []string{".md", ".mdx", ".txt", ".json", ".yaml", ".yml", ".toml"}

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

// narrowed drops those of some sorted files that a tree's index knows to hold none of the words.
func narrowed(tree *source.Tree, files, words []string) []string {
	if !tree.IsCached() || len(files) == 0 {
		return slices.Clone(files)
	}
	return source.Common(files, tree.Containing(words))
}

// anyFile reports whether one of the files passes a test, or cannot be read.
func anyFile(tree *source.Tree, files []string, test func(text []byte) bool) bool {
	var found atomic.Bool
	for size := 1; len(files) > 0 && !found.Load(); size *= 4 {
		size = min(size, len(files))
		tree.Scan(files[:size], func(_ string, text []byte, err error) {
			if err != nil || test(text) {
				found.Store(true)
			}
		})
		files = files[size:]
	}
	return found.Load()
}

// holdersOf lists, for each list of words, the files of a tree that may hold one. With no index that takes one reading.
func holdersOf(tree *source.Tree, lists ...[]string) [][]string {
	found := make([][]string, len(lists))
	if tree.IsCached() {
		for i, words := range lists {
			if len(words) > 0 {
				found[i] = tree.Containing(words)
			}
		}
		return found
	}
	var mutex sync.Mutex
	tree.Scan(tree.Files(), func(file string, text []byte, err error) {
		for i, words := range lists {
			if len(words) > 0 && (err != nil || containsAny(text, words)) {
				mutex.Lock()
				found[i] = append(found[i], file)
				mutex.Unlock()
			}
		}
	})
	for _, files := range found {
		slices.Sort(files)
	}
	return found
}
