package source

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// maxAsked is the most paths that are worth naming to git, which matches each against its whole index.
const maxAsked = 100

// relistFolders is listAfresh for when only some folders' entries have changed: it asks git about those entries alone.
// It returns nil if that might not give the same listing.
func (m *manifest) relistFolders(ctx context.Context, s survey, d *disk, scope scope, broken []int) *manifest {
	// Where case does not count, git's names may differ from those on disk.
	if len(broken) == 0 || !isTop(s.dir) || holds(s.dir, ".GIT") {
		return nil
	}
	paths, folders, ok := m.changedEntries(s.dir, scope.root, broken)
	if !ok || len(paths) > maxAsked || strings.ContainsFunc(strings.Join(paths, ""), func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil
	}
	var listed []string
	if len(paths) > 0 {
		// Git forgets the part of its index that lies outside the paths' common folder, and then takes a folder with
		// both tracked files and a repo for a submodule. A path that matches nothing keeps that folder what it is for root.
		out, err := git(ctx, d.dir, slices.Concat(listFilesArgs(""), []string{"--", path.Join(path.Dir(scope.root), ".git")}, paths)...)
		if listed = records(out); err != nil {
			return nil
		}
	}
	isAsked := func(entry string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return isWithin(entry, path) })
	}
	s.run, s.hasListed = inRepo, foldersOf(listed)
	part := &disk{dir: d.dir}
	t := &Tree{files: append(slices.DeleteFunc(slices.Clone(m.files), isAsked), part.regularFiles(listed)...)}
	var err error
	if s.pointers, err = part.findPointers(); err != nil || t.limit(scope) != nil || len(t.files) == 0 {
		return nil
	}
	for pointer, target := range m.pointers {
		if !isAsked(pointer) {
			s.pointers[pointer] = target
		}
	}
	for _, i := range broken {
		m.witnesses[i].take(s.dir, s.top, s.since)
	}
	s.witnesses = slices.DeleteFunc(m.witnesses, func(w witness) bool { // descend takes these again
		return isAsked(w.path) && (w.isFolder || isAsked(path.Dir(w.path)))
	})
	s.descend(ctx, folders)
	t.Commit, t.Date = m.commit, m.date
	return s.manifest(t)
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(path, folder) && (len(path) == len(folder) || path[len(folder)] == '/')
}

// changedEntries returns the entries of the broken folders that are not known to be as they were, and those of them
// that are folders. It fails if more than entries may have changed.
func (m *manifest) changedEntries(dir, root string, broken []int) (asked, folders []string, ok bool) {
	changed := map[string]bool{}
	for _, i := range broken {
		w := m.witnesses[i]
		if _, isNested := m.pointers[w.path]; !w.isFolder || isNested || root != "" && !isWithin(w.path, root) {
			return nil, nil, false
		}
		changed[w.path] = true
	}
	known, consulted := m.entriesIn(changed)
	for folder := range changed {
		if found, err := filepath.EvalSymlinks(dir + "/" + folder); err != nil || found != filepath.Join(dir, folder) {
			if !changed[path.Dir(folder)] {
				return nil, nil, false
			}
			continue // a parent asks for it
		}
		entries, err := os.ReadDir(dir + "/" + folder)
		if err != nil {
			return nil, nil, false
		}
		for _, entry := range entries {
			child := path.Join(folder, entry.Name())
			kind, isKnown := known[child]
			switch delete(known, child); {
			case isGitInput(entry.Name()) && !consulted[child]:
				return nil, nil, false
			case entry.Name() == ".git", isKnown && kind == entry.Type():
			case entry.IsDir():
				asked, folders = append(asked, child), append(folders, child)
			default:
				asked = append(asked, child)
			}
		}
	}
	return slices.AppendSeq(asked, maps.Keys(known)), folders, true
}

// entriesIn returns the kind of each entry that the listing has in some folders, and the files there that git consulted.
func (m *manifest) entriesIn(folders map[string]bool) (kinds map[string]fs.FileMode, consulted map[string]bool) {
	kinds, consulted = map[string]fs.FileMode{}, map[string]bool{}
	isIn := func(entry string) bool {
		if slash := strings.LastIndexByte(entry, '/'); slash >= 0 {
			return folders[entry[:slash]]
		}
		return folders["."] && entry != "."
	}
	for _, w := range m.witnesses {
		if isIn(w.path) && w.isFolder {
			kinds[w.path] = fs.ModeDir
		} else if isIn(w.path) {
			consulted[w.path] = true
		}
	}
	for _, file := range m.files {
		if isIn(file) {
			kinds[file] = 0
		}
	}
	for pointer := range m.pointers {
		if isIn(pointer) {
			kinds[pointer] = fs.ModeType // which no entry has, so it is always asked for
		}
	}
	return kinds, consulted
}
