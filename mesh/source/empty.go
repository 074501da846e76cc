package source

import "io/fs"

// Empty returns a tree with no files.
func Empty() *Tree { return &Tree{store: noFiles{}, readers: make(chan struct{}, 1)} }

type noFiles struct{}

func (noFiles) each(paths []string, _ *buffer, emit func(string, []byte, error)) {
	for _, path := range paths {
		emit(path, nil, fs.ErrNotExist)
	}
}

func (noFiles) pointers() map[string]string { return nil }
func (noFiles) isExecutable(string) bool    { return false }
func (noFiles) close() error                { return nil }
