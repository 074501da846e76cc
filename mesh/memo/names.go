package memo

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// names is the part of a listing that a computation depends on, so that other files may come and go.
type names struct {
	// Read and Asked are the sorted hashes of paths. Two paths with one hash only make a result last less long.
	Read, Asked []uint64
	Selections  []Selection
	Sum         [sha256.Size]byte
}

// find returns a bit for each file of a listing that was read, and a digest of the names that count.
func (n *names) find(files []string) (read []uint64, sum [sha256.Size]byte) {
	read = make([]uint64, len(files)/64+1)
	var named []string
	for i, path := range files {
		hash := xxhash.Sum64String(path)
		_, isRead := slices.BinarySearch(n.Read, hash)
		if isRead {
			read[i/64] |= 1 << (i % 64)
		}
		if _, isAsked := slices.BinarySearch(n.Asked, hash); isRead || isAsked {
			named = append(named, path)
		}
	}
	all := appendPaths(nil, named)
	for _, s := range n.Selections {
		all = appendPaths(all, s.Of(files))
	}
	return read, sha256.Sum256(all)
}

// A Selection is the files whose paths have one of some endings, in any case.
type Selection struct {
	// Folder, if it is set, is where they lie directly: "." for the top.
	Folder  string
	Endings []string
}

// Of picks them from a sorted listing.
func (s Selection) Of(files []string) (found []string) {
	if s.Folder != "" {
		files = filesIn(files, s.Folder)
	}
	for _, file := range files {
		for _, ending := range s.Endings {
			if len(file) >= len(ending) && strings.EqualFold(file[len(file)-len(ending):], ending) {
				found = append(found, file)
				break
			}
		}
	}
	return found
}

func filesIn(files []string, folder string) (found []string) {
	prefix := folder + "/"
	if folder == "." {
		prefix = ""
	}
	first, _ := slices.BinarySearch(files, prefix)
	for _, file := range files[first:] {
		name, isBelow := strings.CutPrefix(file, prefix)
		if !isBelow {
			break
		}
		if !strings.Contains(name, "/") {
			found = append(found, file)
		}
	}
	return found
}
