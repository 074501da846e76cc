package memo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// View is a tree that notes what is read of it. Its methods are those of source.Tree.
type View struct {
	tree *source.Tree

	mutex sync.Mutex
	read  map[string]bool
	// searches are the arguments of Containing.
	searches [][]string
	// unlisted holds the outcome of each read outside Files.
	unlisted map[string][sha256.Size]byte
	// faulted says that a read failed for a reason that may pass.
	faulted bool
}

// Files lists the tree's files.
func (v *View) Files() []string { return v.tree.Files() }

// Has reports whether a path is one of Files.
func (v *View) Has(path string) bool { return v.tree.Has(path) }

// Pointers lists the symlinks and the submodules.
func (v *View) Pointers() map[string]string { return v.tree.Pointers() }

// IsIndexed reports whether Containing narrows anything.
func (v *View) IsIndexed() bool { return v.tree.IsCached() }

// Containing lists the files that may hold one of the needles.
func (v *View) Containing(needles []string) []string {
	v.mutex.Lock()
	v.searches = append(v.searches, slices.Clone(needles))
	v.mutex.Unlock()
	return v.tree.Containing(needles)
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
		if earlier, has := v.unlisted[path]; has && earlier != outcome(text, err) {
			v.faulted = true
		}
		v.unlisted[path] = outcome(text, err)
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

func outcome(text []byte, err error) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%v\x00%s", err, text))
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
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, source.ErrTooLarge) {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		v.faulted = true
	}
}

// trace is what a computation read, with a digest of how that was.
type trace struct {
	// Read has a bit for each of Files.
	Read     []uint64
	Searches [][]string
	Unlisted map[string][sha256.Size]byte
	Sum      [sha256.Size]byte
}

// trace returns nil if what was read may not be what the tree's listing says.
func (v *View) trace() *trace {
	if v.faulted || !v.tree.IsCached() {
		return nil
	}
	files := v.tree.Files()
	t := &trace{Read: make([]uint64, len(files)/64+1), Searches: v.searches, Unlisted: v.unlisted}
	for path := range maps.Keys(v.read) {
		i, isListed := slices.BinarySearch(files, path)
		if isListed {
			t.Read[i/64] |= 1 << (i % 64)
		} else if _, err := v.tree.Read(path); !errors.Is(err, fs.ErrNotExist) {
			return nil
		} else {
			if t.Unlisted == nil {
				t.Unlisted = map[string][sha256.Size]byte{}
			}
			t.Unlisted[path] = outcome(nil, err)
		}
	}
	t.Sum = t.sum(v.tree)
	return t
}

func (t *trace) sum(tree *source.Tree) (sum [sha256.Size]byte) {
	listing := tree.Listing()
	all := listing[:]
	for i := range min(len(tree.Files()), 64*len(t.Read)) {
		if t.Read[i/64]&(1<<(i%64)) != 0 {
			id := tree.ID(i)
			all = append(all, id[:]...)
		}
	}
	for _, needles := range t.Searches {
		for _, path := range tree.Containing(needles) {
			all = append(append(all, path...), 0)
		}
		all = append(all, 0)
	}
	return sha256.Sum256(all)
}

func (t *trace) holdsFor(tree *source.Tree) bool {
	if !tree.IsCached() || t.sum(tree) != t.Sum {
		return false
	}
	for path, was := range t.Unlisted {
		if outcome(tree.Read(path)) != was {
			return false
		}
	}
	return true
}
