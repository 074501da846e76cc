package source

import (
	"crypto/sha1"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
)

// IsCached reports whether results may be stored under the tree's Listing and IDs.
func (t *Tree) IsCached() bool { return t.cache != nil }

// Listing returns a digest of Files and Pointers.
func (t *Tree) Listing() [16]byte {
	hash, pointers := sha256.New(), t.Pointers()
	for _, file := range t.files {
		hash.Write([]byte(file + "\x00"))
	}
	for _, path := range slices.Sorted(maps.Keys(pointers)) {
		hash.Write([]byte("\x00" + path + "\x00" + pointers[path] + "\x00"))
	}
	return [16]byte(hash.Sum(nil))
}

// ID identifies the content of Files()[i]. It is the start of git's id for those bytes, in a work tree too.
func (t *Tree) ID(i int) (id [16]byte) {
	t.store.each(t.files[i:i+1], &buffer{}, func(_ string, raw []byte, err error) {
		if err == nil {
			id = blobID(raw)
		}
	})
	return id
}

func blobID(raw []byte) [16]byte {
	hash := sha1.New()
	hash.Write([]byte("blob " + strconv.Itoa(len(raw)) + "\x00"))
	hash.Write(raw)
	return [16]byte(hash.Sum(nil))
}

// Containing returns the sorted files whose decoded text may hold one of the needles, in any ASCII case.
// Files that cannot be read are among them. Callers must not change it.
func (t *Tree) Containing([]string) []string { return t.Files() }
