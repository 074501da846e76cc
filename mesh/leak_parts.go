package mesh

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
)

// One checkout may hold public and private rows. A file is of the row with the deepest folder that holds it.

// foldersIn lists the folders of the public or the private rows within a member's checkout, each with a last slash. Its top is "".
func (m *Mesh) foldersIn(of *member, isPublic bool) (folders []string) {
	for _, row := range m.members {
		inside, err := filepath.Rel(of.Path, filepath.Join(row.Path, row.Root))
		if (row.Visibility == config.Public) == isPublic && err == nil && of.Path != "" && row.Path != "" && filepath.IsLocal(inside) {
			folders = append(folders, strings.TrimPrefix(filepath.ToSlash(inside)+"/", "./"))
		}
	}
	return folders
}

// partsOf returns a test for the files of a member's checkout that are public, or private, because of a deeper folder.
func (m *Mesh) partsOf(of *member, isPublic bool) func(file string) bool {
	depth := func(folders []string, file string) int {
		deepest := -1
		for _, folder := range folders {
			if strings.HasPrefix(file, folder) {
				deepest = max(deepest, len(folder))
			}
		}
		return deepest
	}
	wanted, others := m.foldersIn(of, isPublic), m.foldersIn(of, !isPublic)
	return func(file string) bool { return depth(wanted, file) > depth(others, file) }
}

func (m *Mesh) privateParts(of *member) func(file string) bool { return m.partsOf(of, false) }
func (m *Mesh) publicParts(of *member) func(file string) bool  { return m.partsOf(of, true) }

// isPart reports whether a public member is a folder of a private repo.
func (m *Mesh) isPart(public *member) bool {
	_, err := os.Stat(filepath.Join(public.Path, ".git"))
	return slices.ContainsFunc(m.members, func(row *member) bool {
		folders := m.foldersIn(row, true)
		inside, _ := filepath.Rel(row.Path, public.Path)
		isWithin := inside == "." || (err != nil && filepath.IsLocal(inside))
		return row.Visibility != config.Public && row.Root == "" && isWithin && len(folders) > 0 && !slices.Contains(folders, "")
	})
}

// touchesPrivate reports whether a row is private, or its folder holds or lies in that of one which is.
func (m *Mesh) touchesPrivate(row *config.Repo) bool {
	within := func(inner, outer string) bool {
		return outer != "" && (inner == outer || strings.HasPrefix(inner, outer+string(filepath.Separator)))
	}
	return row.Visibility != config.Public || slices.ContainsFunc(m.config.Repos, func(other config.Repo) bool {
		return other.Visibility != config.Public && (within(row.Path, other.Path) || within(other.Path, row.Path) || (row.URL != "" && row.URL == other.URL))
	})
}
