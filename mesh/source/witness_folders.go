package source

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"
)

// A survey takes the witnesses of one listing.
type survey struct {
	run       gitRunner
	pointers  map[string]string
	hasListed map[string]bool // the folders with something that git listed
	dir       string
	top       int
	since     time.Time // from before git ran
	witnesses []witness
}

func (s *survey) files(paths ...string) {
	for _, path := range paths {
		w := witness{path: path}
		w.take(s.dir, s.top, s.since)
		s.witnesses = append(s.witnesses, w)
	}
}

func isGitInput(name string) bool { return name == ".git" || strings.EqualFold(name, ".gitignore") }

// folder returns the folders within one, unless it is a repo of its own.
func (s *survey) folder(folder string) (children []string) {
	w := witness{path: folder, isFolder: true}
	entries := w.take(s.dir, s.top, s.since)
	s.witnesses = append(s.witnesses, w)
	for _, entry := range entries {
		child := path.Join(folder, entry.Name())
		if isGitInput(entry.Name()) {
			s.files(child)
		}
		if entry.Name() == ".git" {
			s.files(gitDirOf(s.dir+"/"+folder) + "/HEAD")
		} else if entry.IsDir() {
			children = append(children, child)
		}
	}
	if _, isNested := s.pointers[folder]; isNested && !s.hasListed[folder] {
		return nil
	}
	return children
}

// folders visits all that git does, since a file may appear in any of them: also those that are empty, or hold only ignored files.
func (s *survey) folders(ctx context.Context, root string) {
	for above := root; path.Dir(above) != "."; {
		above = path.Dir(above)
		s.folder(above)
	}
	s.descend(ctx, s.folder(path.Clean(root)))
}

// descend visits the folders that are not ignored, and all such below them.
func (s *survey) descend(ctx context.Context, due []string) {
	for len(due) > 0 {
		var unlisted []string
		for i := 0; i < len(due); i++ {
			if s.hasListed[due[i]] {
				due = append(due, s.folder(due[i])...)
			} else {
				unlisted = append(unlisted, due[i])
			}
		}
		due = nil
		for _, folder := range s.notIgnored(ctx, unlisted) {
			due = append(due, s.folder(folder)...)
		}
	}
}

func (s *survey) manifest(t *Tree) *manifest {
	return &manifest{
		commit: t.Commit, date: t.Date, files: t.files, pointers: s.pointers, digest: listingDigest(t.files, s.pointers), witnesses: s.witnesses,
	}
}

// notIgnored keeps all the folders if git fails, as it does when none is ignored.
func (s *survey) notIgnored(ctx context.Context, folders []string) []string {
	if len(folders) == 0 {
		return nil
	}
	args := []string{"check-ignore", "-z", "--stdin", "--no-index"}
	for pointer := range s.pointers {
		if path.Base(pointer) == ".gitignore" { // a sparse checkout keeps it in the index alone
			args = args[:3]
		}
	}
	// This command refuses literal paths. After "./" no name is taken for magic.
	g := Git{Dir: s.dir, Env: []string{"GIT_LITERAL_PATHSPECS=0"}, Input: "./" + strings.Join(folders, "\x00./") + "\x00"}
	out, _ := s.run(ctx, g, args...)
	ignored := slices.Sorted(slices.Values(records(out)))
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, found := slices.BinarySearch(ignored, "./"+folder)
		return found
	})
}

// foldersOf returns every folder that leads to one of the paths.
func foldersOf(paths []string) map[string]bool {
	folders := map[string]bool{}
	for _, folder := range paths {
		for folder = strings.TrimSuffix(folder, "/"); strings.Contains(folder, "/"); folders[folder] = true {
			if folder = folder[:strings.LastIndexByte(folder, '/')]; folders[folder] {
				break
			}
		}
	}
	return folders
}
