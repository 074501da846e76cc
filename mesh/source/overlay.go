package source

import (
	"io/fs"
	"maps"
	"slices"
)

// overlay serves some files from memory. One that is nil there is deleted.
type overlay struct {
	store
	files map[string][]byte
}

// With returns the tree as it would be with other bytes in some files, nil for one that is deleted.
// A new file is listed if inScope accepts it. The result is valid until t is closed.
func (t *Tree) With(files map[string][]byte, inScope func(path string) bool) *Tree {
	edited := *t
	edited.store, edited.index = overlay{t.store, files}, nil
	added := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(path string) bool { return !inScope(path) })
	edited.files = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.files, added)))), func(path string) bool {
		raw, isEdited := files[path]
		return isEdited && raw == nil
	})
	return &edited
}

func (o overlay) each(paths []string, buf *buffer, emit func(string, []byte, error)) {
	var others []string
	for _, path := range paths {
		switch raw, isEdited := o.files[path]; {
		case !isEdited:
			others = append(others, path)
		case raw == nil:
			emit(path, nil, fs.ErrNotExist)
		default:
			emit(path, raw, nil)
		}
	}
	o.store.each(others, buf, emit)
}

func (overlay) close() error { return nil }
