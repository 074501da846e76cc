package source

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxFiles is the most files that a scope may hold.
const maxFiles = 2_000_000

// A scope is the part of a repo that counts.
type scope struct {
	root     string
	excludes []string
}

func newScope(root string, excludes []string) (scope, error) {
	cleaned, err := CleanRoot(root)
	if err != nil {
		return scope{}, err
	}
	s := scope{root: cleaned}
	for _, glob := range excludes {
		if !doublestar.ValidatePattern(glob) {
			return scope{}, fmt.Errorf("exclude %q is not a valid glob; close each [ and {, or escape it with \\", glob)
		}
		// Whatever a glob matches is excluded with all that lies below it.
		glob = strings.TrimSuffix(strings.TrimPrefix(path.Clean(glob), "/"), "/**")
		s.excludes = append(s.excludes, glob, glob+"/**")
	}
	return s, nil
}

// CleanRoot returns the normal form of a Spec's Root, which is "" for the top,
// or an error if it leads out of the repo.
func CleanRoot(root string) (string, error) {
	cleaned := path.Clean(root)
	if !filepath.IsLocal(cleaned) {
		return "", fmt.Errorf("root %q is outside the repo; give a folder relative to the repo's top, such as content/docs", root)
	}
	if cleaned == "." {
		return "", nil
	}
	return cleaned, nil
}

func (s scope) limit(files []string) ([]string, error) {
	prefix := s.root + "/"
	if s.root != "" {
		files = slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file, prefix) })
		if len(files) == 0 {
			return nil, fmt.Errorf("%w: the repo has no files under %q; correct root, or update the checkout", ErrNoRoot, s.root)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return s.excluded(file) || s.root != "" && s.excluded(file[len(prefix):])
	})
	if len(files) > maxFiles {
		return nil, fmt.Errorf("the repo has %d files, and the limit is %d; narrow it with `root` or `exclude`", len(files), maxFiles)
	}
	return files, nil
}

func (s scope) excluded(file string) bool {
	return slices.ContainsFunc(s.excludes, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// InScope reports whether a file lies within a Spec's Root and outside its Exclude.
func InScope(root string, excludes []string, file string) bool {
	s, _ := newScope(root, excludes)
	kept, _ := s.limit([]string{file})
	return len(kept) > 0
}
