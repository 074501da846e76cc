package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const executableMode = "100755"

// Export writes Files as they are stored, and the symlinks, into a folder that it makes. Files above MaxFileSize are left out.
func (t *Tree) Export(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	put := func(file string, write func() error) {
		inGitFolder := slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git")
		if err == nil && !inGitFolder {
			err = errors.Join(root.MkdirAll(path.Dir(file), 0o755), write())
		}
	}
	t.store.each(t.files, &buffer{}, func(file string, raw []byte, readErr error) {
		mode := fs.FileMode(0o644)
		if t.store.isExecutable(file) {
			mode = 0o755
		}
		if readErr == nil {
			put(file, func() error { return root.WriteFile(file, raw, mode) })
		} else if err == nil && !errors.Is(readErr, ErrTooLarge) {
			err = readError(file, readErr)
		}
	})
	for link, target := range t.Pointers() {
		if target != "" {
			put(link, func() error { return root.Symlink(target, link) })
		}
	}
	return err
}

// Folder returns where the files lie, or "" if they are those of a ref.
func (t *Tree) Folder() string {
	if d, onDisk := t.store.(*disk); onDisk {
		return d.dir
	}
	return ""
}

// Repo returns the folder in which git finds the tree's repo.
func (t *Tree) Repo() string {
	if o, isRef := t.store.(*objects); isRef {
		return o.dir
	}
	return t.Folder()
}

func (o *objects) isExecutable(file string) bool { return o.blobs[file].executable }

func (d *disk) isExecutable(file string) bool {
	info, err := os.Lstat(filepath.Join(d.dir, file))
	return err == nil && info.Mode()&0o100 != 0
}
