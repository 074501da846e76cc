package source

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// IsCached reports whether results may be stored under the tree's Listing and IDs. That ends,
// and the Spec's Cache takes no more values, when a file is read that has changed since Open.
func (t *Tree) IsCached() bool { return t.index != nil && !t.index.cache.IsFrozen() }

// Name tells a cached tree from those of other folders, scopes and refs. It stays the same when files change.
func (t *Tree) Name() string { return t.index.key }

// Listing returns a digest of Files and Pointers.
func (t *Tree) Listing() [16]byte {
	if t.index != nil {
		return t.index.digest
	}
	return listingDigest(t.files, t.Pointers())
}

func listingDigest(files []string, pointers map[string]string) [16]byte {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for _, file := range files {
		_, _ = out.WriteString(file)
		_ = out.WriteByte(0)
	}
	for _, path := range slices.Sorted(maps.Keys(pointers)) {
		_, _ = out.WriteString("\x00" + path + "\x00" + pointers[path] + "\x00")
	}
	_ = out.Flush()
	return [16]byte(hash.Sum(nil))
}

// ID identifies the content of Files()[i]. It is the start of git's id for those bytes, in a work tree too.
func (t *Tree) ID(i int) (id [16]byte) {
	if o, isRef := t.store.(*objects); isRef {
		return o.blobs[t.files[i]].shortID()
	}
	if t.index != nil {
		return t.index.entry(i).id()
	}
	buf := buffer{textOnly: true, isHashed: true}
	t.store.each(t.files[i:i+1], &buf, func(_ string, raw []byte, err error) { id = contentID(raw, err, buf.stamp) })
	return id
}

// contentID has only the stamp and the error to go by for a file that cannot be read.
func contentID(raw []byte, err error, s stamp) [16]byte {
	hash := sha1.New()
	switch {
	case err == nil:
		hash.Write(append(strconv.AppendInt([]byte("blob "), int64(len(raw)), 10), 0))
		hash.Write(raw)
	case errors.Is(err, errBinary), errors.Is(err, ErrTooLarge):
		_, _ = fmt.Fprint(hash, s, err)
	default:
		_, _ = fmt.Fprint(hash, err)
	}
	return [16]byte(hash.Sum(nil))
}

// Containing returns the sorted files whose decoded text may hold one of the needles, in any ASCII case, and those that
// cannot be read. With a cache they are few and not binary, provided that each needle has three characters, of which two
// in a row are letters, digits, "-" or "_". Callers must not change the result.
func (t *Tree) Containing(needles []string) []string {
	if t.index == nil {
		return t.Files()
	}
	return t.index.containing(needles)
}

// Common lists the files that two sorted lists share.
func Common(a, b []string) (both []string) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for _, file := range a {
		if _, has := slices.BinarySearch(b, file); has {
			both = append(both, file)
		}
	}
	return both
}
