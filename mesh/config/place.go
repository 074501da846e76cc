package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// A place is a folder and the git checkout around it, all with symlinks resolved.
type place struct {
	dir  string
	top  string // of the work tree; "" outside git
	main string // the top of the main work tree, which differs from top in a linked one
	// typed is dir as the user reached it, which may have other parents.
	typed string
}

func standIn(workDir string) (place, error) {
	dir, err := filepath.Abs(workDir)
	if err != nil {
		return place{}, fmt.Errorf("cannot find the working directory: %w", err)
	}
	return placeOf(dir), nil
}

// placeOf reads git's files instead of running git, as every start pays for it.
func placeOf(dir string) place {
	p := place{dir: realPath(dir), typed: dir}
	for _, parent := range upwards(p.dir) {
		if isGitTop(parent) {
			p.top, p.main = parent, mainWorkTree(parent)
			break
		}
	}
	return p
}

func mainWorkTree(top string) string {
	link, err := source.ReadFile(filepath.Join(top, ".git"), source.MaxSettingsSize)
	if err != nil {
		return top
	}
	gitDir := joinPath(top, strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
	common, err := source.ReadFile(filepath.Join(gitDir, "commondir"), source.MaxSettingsSize)
	if err != nil {
		return top // a submodule
	}
	commonDir := realPath(joinPath(gitDir, strings.TrimSpace(string(common))))
	if strings.HasPrefix(filepath.Base(commonDir), ".") { // .git, or the .bare of a folder of work trees
		return filepath.Dir(commonDir)
	}
	return commonDir
}

func (p place) linked() bool { return p.top != p.main }

// inMain returns the folder's counterpart in the main work tree.
func (p place) inMain() string {
	if !p.linked() {
		return p.dir
	}
	return filepath.Join(p.main, relative(p.top, p.dir))
}

// searchPath lists the folders that may describe the mesh, nearest first.
func (p place) searchPath() []string {
	var dirs []string
	for _, dir := range slices.Concat(upwards(p.dir), upwards(p.typed), upwards(p.inMain())) {
		if dir = realPath(dir); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (p place) findConfig() string {
	for _, dir := range p.searchPath() {
		if files := filesCalled(dir, FileName); len(files) > 0 {
			return files[0]
		}
	}
	return ""
}

// filesCalled finds the file for each name: the one that is spelt so, or else one in another letter case, as macOS would.
func filesCalled(dir string, names ...string) (files []string) {
	entries := sync.OnceValue(func() []os.DirEntry {
		all, _ := os.ReadDir(dir)
		return all
	})
	for _, name := range names {
		if !isFile(filepath.Join(dir, name)) {
			at := slices.IndexFunc(entries(), func(entry os.DirEntry) bool {
				return strings.EqualFold(entry.Name(), name) && isFile(filepath.Join(dir, entry.Name()))
			})
			if at < 0 {
				continue
			}
			name = entries()[at].Name()
		}
		files = append(files, filepath.Join(dir, name))
	}
	return files
}

// show returns a path as the user would type it from here.
func (p place) show(path string) string { return relative(p.dir, path) }

// resolve makes absolute a path written in a file in base. In a linked work
// tree siblings lie beside the main one, but the repo itself is the linked one.
func (p place) resolve(base place, given string) string {
	path := joinPath(base.inMain(), given)
	if !p.linked() && !base.linked() {
		return path
	}
	target := placeOf(path)
	for _, checkout := range []place{p, base} {
		if checkout.linked() && target.top == checkout.main {
			return filepath.Join(checkout.top, relative(target.top, target.dir))
		}
	}
	// Work trees are named after branches, so one of our own may bear a sibling's name.
	if beside := joinPath(base.dir, given); !exists(path) && exists(beside) && placeOf(beside).main != base.main {
		return beside
	}
	return path
}

// joinPath resolves a path that may be relative to dir, absolute, or start with ~/.
func joinPath(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func upwards(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func relative(from, to string) string {
	if path, err := filepath.Rel(from, to); err == nil {
		return path
	}
	return to
}

func contains(dir, path string) bool { return filepath.IsLocal(relative(dir, path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isGitTop(dir string) bool { return exists(filepath.Join(dir, ".git")) }

func checkedOut(dir string) bool { return source.CheckFolder(dir) == nil }
