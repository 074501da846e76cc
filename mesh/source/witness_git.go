package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSymrefs is how many symbolic refs git follows.
const maxSymrefs = 5

// gitSettings returns the variables that change where git finds a repo or its config.
func gitSettings() []string {
	settings := slices.DeleteFunc(Unbound(os.Environ()), func(variable string) bool {
		return !slices.ContainsFunc([]string{"HOME=", "XDG_CONFIG_HOME=", "GIT_CONFIG", "GIT_CEILING_", "GIT_DISCOVERY_"},
			func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	slices.Sort(settings)
	return settings
}

// gitInputs returns the files, present or not, that git consults to list root in dir and to find its commit,
// less those within root. The dir is absolute and free of symlinks.
func gitInputs(ctx context.Context, dir, root string) ([]string, error) {
	var paths []string
	top := dir
	for folder := filepath.Join(dir, root); ; folder = filepath.Dir(folder) {
		paths = append(paths, folder+"/.gitignore")
		own, isRepo := repoInputs(folder)
		if paths = append(paths, own...); isRepo && len(folder) <= len(dir) {
			top = folder
			break
		}
		if folder == "/" {
			break
		}
	}
	configs, err := configInputs(ctx, dir, top)
	return slices.Compact(slices.Sorted(slices.Values(append(paths, configs...)))), err
}

// repoInputs follows gitrepository-layout(5) from a folder that may be the top of a work tree.
func repoInputs(folder string) (paths []string, isRepo bool) {
	own := gitDirOf(folder)
	if paths = []string{folder + "/.git"}; !isTop(folder) {
		return paths, false
	}
	common := within(own, cmp.Or(pointedTo(own+"/commondir", ""), "."))
	for _, name := range []string{"commondir", "index", "config.worktree", "reftable/tables.list"} {
		paths = append(paths, own+"/"+name)
	}
	for _, name := range []string{"config", "info/exclude", "packed-refs", "reftable/tables.list", "objects", "refs"} {
		paths = append(paths, common+"/"+name)
	}
	ref := own + "/HEAD"
	for range maxSymrefs + 1 {
		paths = append(paths, ref)
		target := pointedTo(ref, "ref: ")
		if target == "" {
			break
		}
		ref = common + "/" + target
	}
	return paths, holds(own, "HEAD") && holds(common, "objects")
}

func gitDirOf(folder string) string {
	return within(folder, cmp.Or(pointedTo(folder+"/.git", "gitdir: "), ".git"))
}

// pointedTo returns what follows the prefix in a file of one line.
func pointedTo(path, prefix string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > sniffSize {
		return ""
	}
	line, _ := os.ReadFile(path)
	if target, found := strings.CutPrefix(string(line), prefix); found {
		return strings.TrimRight(target, "\r\n")
	}
	return ""
}

// configInputs returns git's config files and global ignore files. Git gives relative paths from the top.
func configInputs(ctx context.Context, dir, top string) ([]string, error) {
	home := os.Getenv("HOME")
	user := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/git/"
	paths := []string{
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), home+"/.gitconfig"),
		user + "config", user + "ignore",
	}
	out, err := git(ctx, dir, "config", "--list", "--show-origin", "-z")
	for setting := range slices.Chunk(records(out), 2) {
		origin, inFile := strings.CutPrefix(setting[0], "file:")
		if inFile {
			paths = append(paths, origin)
		}
		key, value, _ := strings.Cut(setting[len(setting)-1], "\n")
		switch isInclude := strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path"); {
		case !isInclude && key != "core.excludesfile":
		case strings.HasPrefix(value, "~/"):
			paths = append(paths, home+value[1:])
		case strings.HasPrefix(value, "~"), strings.HasPrefix(value, "%(prefix)"):
			err = errors.ErrUnsupported
		case isInclude:
			paths = append(paths, within(filepath.Dir(origin), value))
		default:
			paths = append(paths, value)
		}
	}
	for i, path := range paths {
		paths[i] = within(top, path)
	}
	return paths, err
}
