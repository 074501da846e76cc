package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// siblingDraft makes a mesh of the repo we stand in and the git repos beside
// it or, from a folder that is no repo but holds some, of those.
func siblingDraft(at place) *draft {
	d := &draft{base: placeOf(cmp.Or(at.top, at.dir))}
	own := d.base.inMain()
	dirs := gitReposIn(own)
	if at.top != "" || len(dirs) == 0 {
		dirs = append(gitReposIn(filepath.Dir(own)), own)
		slices.Sort(dirs)
	}
	for _, dir := range slices.Compact(dirs) {
		repo := Repo{Name: strings.ReplaceAll(filepath.Base(dir), "=", "-"), GivenPath: relative(own, dir), Visibility: Private}
		repo.Path = at.resolve(d.base, repo.GivenPath)
		repo.Role = guessRole(repo.Name, repo.Path)
		d.rows = append(d.rows, draftRow{Repo: repo, assumedPrivate: true})
	}
	d.promoteLibraries()
	return d
}

// promoteLibraries takes a Go module that a sibling CLI is built on for its SDK.
func (d *draft) promoteLibraries() {
	for i, library := range d.rows {
		module := modfile.ModulePath(readOptional(library.Path, "go.mod"))
		isNeeded := func(row draftRow) bool {
			return row.Role == CLI && requiresDirectly(readOptional(row.Path, "go.mod"), module)
		}
		if library.Role == Reference && module != "" && slices.ContainsFunc(d.rows, isNeeded) {
			d.rows[i].Role = SDK
		}
	}
}

// siblingConfig finds, in the repos beside the one we stand in, a config that lists it.
func siblingConfig(at place) string {
	if at.top == "" {
		return ""
	}
	for _, dir := range gitReposIn(filepath.Dir(at.main)) {
		for _, file := range filesCalled(dir, FileName) {
			c, err := loadFile(at, file, file)
			if err == nil && slices.ContainsFunc(c.Repos, func(repo Repo) bool { return repo.Path != "" && contains(at.top, realPath(repo.Path)) }) {
				return file
			}
		}
	}
	return ""
}

// gitReposIn leaves out linked work trees, which repeat a repo.
func gitReposIn(parent string) (dirs []string) {
	entries, _ := os.ReadDir(parent) // an unreadable parent offers no siblings
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && isGitTop(dir) && !placeOf(dir).linked() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// guessRole trusts the folder's name first, then its contents. A server often
// has a command line too, and a client a copy of the API's description, hence the order.
func guessRole(name, dir string) Role {
	has := func(globs ...string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool {
			matches, _ := fs.Glob(os.DirFS(dir), glob)
			return len(matches) > 0
		})
	}
	goMod, pkg := readOptional(dir, "go.mod"), readManifest(dir)
	uses := func(libraries ...string) bool {
		return slices.ContainsFunc(libraries, func(library string) bool {
			return pkg.Dependencies[library] != nil || requiresDirectly(goMod, library)
		})
	}
	named := cmp.Or(headRole(words(name)), headRole(words(pkg.Name)))
	switch {
	case named != "":
		return named
	case has(".claude-plugin", ".codex-plugin", "gemini-extension.json") || pkg.Engines["vscode"] != nil || uses("@modelcontextprotocol/sdk"):
		return Plugin
	case uses("github.com/go-chi/chi", "github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gofiber/fiber"):
		return ControlPlane
	case pkg.Bin != nil || uses("github.com/spf13/cobra", "github.com/urfave/cli"):
		return CLI
	case pkg.Exports != nil || pkg.Types != nil:
		return SDK
	case has("mkdocs.y*ml", "docusaurus.config.*", "docs.json", "mint.json", "book.toml", "hugo.*", "content/docs", "src/content/docs"):
		return Docs
	case has("openapi.*", "swagger.*", "api/openapi.*", "docs/openapi.*", "docs/swagger.*"):
		return ControlPlane
	default:
		return Reference
	}
}

func requiresDirectly(goMod []byte, library string) bool {
	file, err := modfile.ParseLax("go.mod", goMod, nil)
	return err == nil && slices.ContainsFunc(file.Require, func(r *modfile.Require) bool {
		return !r.Indirect && strings.HasPrefix(r.Mod.Path+"/", library+"/")
	})
}
