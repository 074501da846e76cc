// Package layout says which paths a repo holds, the same for a work tree as for a ref.
package layout

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// maxHops bounds a chain of symlinks.
const maxHops = 16

// Files is the whole of a repo.
type Files interface {
	Files() []string
	Read(path string) ([]byte, error)
}

// Layout is a repo's files, folders, symlinks and submodules. It is safe for concurrent use.
type Layout struct {
	Files
	// names lists what each folder holds, in order.
	names map[string][]string
	// pointers holds the target of each symlink, and "" for what cannot be looked into.
	pointers map[string]string
	ignores  sync.Map
}

// New lists a repo.
func New(files Files) *Layout {
	l := &Layout{Files: files, names: map[string][]string{".": nil}}
	if tree, ok := files.(interface{ Pointers() map[string]string }); ok {
		l.pointers = tree.Pointers()
	}
	for _, entry := range slices.AppendSeq(slices.Clip(files.Files()), maps.Keys(l.pointers)) {
		for isKnown := false; !isKnown; entry = path.Dir(entry) {
			folder := path.Dir(entry)
			_, isKnown = l.names[folder]
			l.names[folder] = append(l.names[folder], path.Base(entry))
		}
	}
	for _, names := range l.names {
		slices.Sort(names)
	}
	return l
}

// Leaves reports whether a clean path lies outside the folder that it starts from.
func Leaves(target string) bool {
	return target == ".." || strings.HasPrefix(target, "../") || path.IsAbs(target)
}

// Above lists the folders that hold a path, nearest first.
func Above(target string) (folders []string) {
	for target != "." && target != "/" {
		target = path.Dir(target)
		folders = append(folders, target)
	}
	return folders
}

// Names lists what a folder holds.
func (l *Layout) Names(folder string) []string { return l.names[folder] }

// Has reports whether the repo itself lists a file or a folder, in that letter case.
func (l *Layout) Has(target string) bool {
	_, found := slices.BinarySearch(l.names[path.Dir(target)], path.Base(target))
	return found || target == "."
}

// Lacks reports whether a clean path is certain to lead nowhere. One that leaves the repo or enters a submodule is not.
func (l *Layout) Lacks(target string) bool {
	real, known := l.Follow(target)
	return known && !l.Has(real)
}

// Follow resolves the symlinks of a path, and says whether it stays where the repo can be seen.
func (l *Layout) Follow(target string) (real string, known bool) {
	for hops := 0; hops < maxHops && !Leaves(target); hops++ {
		pointer := target
		for _, isPointer := l.pointers[pointer]; !isPointer; _, isPointer = l.pointers[pointer] {
			if pointer = path.Dir(pointer); pointer == "." {
				return target, true
			}
		}
		to := l.pointers[pointer]
		if to == "" || path.IsAbs(to) {
			break
		}
		target = path.Join(path.Dir(pointer), to, target[len(pointer):])
	}
	return target, false
}

// Symlinks lists the repo's symlinks, in order.
func (l *Layout) Symlinks() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.pointers)), func(entry string) bool { return l.pointers[entry] == "" })
}

// Likeliest returns the path that a missing one was probably meant to be, or "": one that
// differs in letter case, the only one that ends as it does, or a neighbour that is spelled much the same.
func (l *Layout) Likeliest(missing string) string {
	respelled := "."
	for part := range strings.SplitSeq(missing, "/") {
		if at := slices.IndexFunc(l.names[respelled], func(name string) bool { return strings.EqualFold(name, part) }); at >= 0 {
			part = l.names[respelled][at]
		}
		respelled = path.Join(respelled, part)
	}
	if l.Has(respelled) {
		return respelled
	}
	for tail, more := missing, true; more; _, tail, more = strings.Cut(tail, "/") {
		var namesakes []string
		for _, file := range l.Files.Files() {
			if folder, ends := strings.CutSuffix(file, tail); ends && (folder == "" || strings.HasSuffix(folder, "/")) {
				namesakes = append(namesakes, file)
			}
		}
		if len(namesakes) == 1 {
			return namesakes[0]
		}
	}
	if closest := contract.Closest(path.Base(missing), l.names[path.Dir(missing)]); closest != "" {
		return path.Join(path.Dir(missing), closest)
	}
	return ""
}
