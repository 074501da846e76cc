package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fuzztest"
)

// fuzzFile holds that a file is refused by name or gives sound rows, and that how it was saved changes neither.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	fuzztest.Seed(f, seeds...)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) (*Config, error) {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			return Load(dir, name)
		}
		c, err := read(text)
		for _, saved := range fuzztest.Resaved(text) {
			equal(t, fmt.Sprint(read(saved)), fmt.Sprint(c, err))
		}
		if err != nil {
			wantText(t, err, name+":")
			return
		}
		for i, repo := range c.Repos {
			if repo.Name == "" || c.Repo(repo.Name) != &c.Repos[i] || repo.Role == "" || (repo.Visibility != Public && repo.Visibility != Private) {
				t.Fatalf("row %d is not whole, or not unique: %+v", i, repo)
			}
			if strings.HasPrefix(repo.Root+"/", "../") || filepath.IsAbs(repo.Root) {
				t.Fatalf("the root %q leads out of the repo", repo.Root)
			}
		}
	})
}

func FuzzRepoMap(f *testing.F) {
	fuzzFile(f, "CLAUDE.md",
		"# Acme\n\n| repo | path | role | public? |\n|---|---|---|---|\n| **api** (this repo) | `../api` | control plane | 🔒 no |\n| [site](x) | ../site (`content/docs`) | CLI docs | yes |\n",
		"Name | Folder | Kind | Visibility\n:-|:-:|-|-\n~~old~~ | n/a | SDK | public soon\ncli | ..\\cli — tools | binary | <code>public</code>\n")
}

func FuzzConfig(f *testing.F) {
	fuzzFile(f, FileName,
		"version: 1\nrepos:\n  - &a {name: cli, path: ../cli, role: cli, visibility: public}\n  - {<<: *a, name: docs, root: a/b, exclude: [\"x/**\"], pins: {cli: v1}}\nsame: [[a, b]]\n",
		"Repos:\n  - name: api\n    path: .\n    role: SDK\n    visibility: private\n    wording: [{word: VM, use: box}]\nwaivers: [{repo: api, subject: x, reason: y}]\n")
}
