package memo

import (
	"crypto/sha256"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// View is a tree that notes what is read of it. Its methods are those of source.Tree.
type View struct {
	tree *source.Tree

	mutex sync.Mutex
	read  map[string]bool
	// asked holds the hash of each path that was given to Has.
	asked map[uint64]bool
	// selections are the parts of the listing that were looked at, and sawAll says that all of it was.
	selections []Selection
	sawAll     atomic.Bool
	searches   []search
	// unlisted holds the outcome of each read outside Files.
	unlisted map[string][sha256.Size]byte
	// faulted says that a read failed for a reason that may pass.
	faulted bool
}

// Files lists the tree's files. The result then lasts only until any file comes or goes, so prefer Select or Containing.
func (v *View) Files() []string {
	v.sawAll.Store(true)
	return v.tree.Files()
}

// Select lists a part of Files.
func (v *View) Select(s Selection) []string {
	v.mutex.Lock()
	v.selections = append(v.selections, s)
	v.mutex.Unlock()
	return s.Of(v.tree.Files())
}

// Has reports whether a path is one of Files.
func (v *View) Has(path string) bool {
	if v.tree.IsCached() {
		v.mutex.Lock()
		if v.asked == nil {
			v.asked = map[uint64]bool{}
		}
		v.asked[xxhash.Sum64String(path)] = true
		v.mutex.Unlock()
	}
	return v.tree.Has(path)
}

// Pointers lists the symlinks and the submodules.
func (v *View) Pointers() map[string]string {
	v.sawAll.Store(true)
	return v.tree.Pointers()
}

// IsIndexed reports whether Containing narrows anything.
func (v *View) IsIndexed() bool { return v.tree.IsCached() }

// Containing lists the files that may hold one of the needles, less those with one of some extensions.
func (v *View) Containing(needles []string, except ...string) []string {
	s := search{slices.Clone(needles), except}
	v.mutex.Lock()
	v.searches = append(v.searches, s)
	v.mutex.Unlock()
	return s.in(v.tree)
}

// Read returns a file's text.
func (v *View) Read(path string) ([]byte, error) {
	text, err := v.tree.Read(path)
	if v.noteFault(err); v.tree.IsCached() && !v.tree.Has(path) {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		if v.unlisted == nil {
			v.unlisted = map[string][sha256.Size]byte{}
		}
		if earlier, has := v.unlisted[path]; has && earlier != source.Outcome(text, err) {
			v.faulted = true
		}
		v.unlisted[path] = source.Outcome(text, err)
	} else {
		v.note([]string{path})
	}
	return text, err
}

// Scan visits files in parallel.
func (v *View) Scan(paths []string, visit func(path string, text []byte, err error)) {
	v.note(paths)
	v.tree.Scan(paths, func(path string, text []byte, err error) {
		v.noteFault(err)
		visit(path, text, err)
	})
}

func (v *View) note(paths []string) {
	if !v.tree.IsCached() {
		return
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.read == nil {
		v.read = make(map[string]bool, len(paths))
	}
	for _, path := range paths {
		v.read[path] = true
	}
}

func (v *View) noteFault(err error) {
	if source.MayPass(err) {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		v.faulted = true
	}
}
