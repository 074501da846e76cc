package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// A benchMesh is a config with absolute paths, so that a benchmark can vary it and write it elsewhere.
type benchMesh struct {
	settings map[string]any
	rows     []benchRow
}

type benchRow struct {
	keys  map[string]any
	dir   string // "" if it has no checkout
	files []string
}

func orFatal(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// loadBenchMesh takes a config, or a folder of repos.
func loadBenchMesh(b *testing.B, path string) benchMesh {
	path, err := filepath.Abs(path)
	orFatal(b, err)
	if entries, err := os.ReadDir(path); err == nil {
		path = folderMesh(path, entries).write(b)
	}
	loaded, err := config.Load(filepath.Dir(path), path)
	orFatal(b, err)
	text, err := os.ReadFile(path)
	orFatal(b, err)
	var m benchMesh
	orFatal(b, yaml.Unmarshal(text, &m.settings))
	for i, repo := range loaded.Repos {
		row := benchRow{keys: m.settings["repos"].([]any)[i].(map[string]any)}
		for key, value := range map[string]string{"path": repo.Path, "snapshot": repo.Snapshot, "binary": repo.Binary, "contract": repo.Contract} {
			if value != "" {
				row.keys[key] = value
			}
		}
		if tree, err := source.Open(b.Context(), source.Spec{Dir: repo.Path, Root: repo.Root, Exclude: repo.Exclude}); err == nil {
			row.dir, row.files = repo.Path, tree.Files()
			orFatal(b, tree.Close())
		}
		m.rows = append(m.rows, row)
	}
	return m
}

// folderMesh takes the first repo that uses a Go CLI library for the CLI, and the others for its plugins.
func folderMesh(dir string, entries []os.DirEntry) benchMesh {
	m, hasCLI := benchMesh{settings: map[string]any{"version": 1}}, false
	for _, entry := range entries {
		path, role := filepath.Join(dir, entry.Name()), config.Plugin
		if _, err := os.Stat(filepath.Join(path, ".git")); err != nil {
			continue
		}
		module, _ := os.ReadFile(filepath.Join(path, "go.mod"))
		if !hasCLI && regexp.MustCompile(`(?m)(spf13/cobra|urfave/cli)\S* v\S+$`).Match(module) {
			role, hasCLI = config.CLI, true
		}
		m.rows = append(m.rows, benchRow{keys: map[string]any{"name": entry.Name(), "path": path, "role": role, "visibility": config.Public}})
	}
	return m
}

func (m benchMesh) write(b *testing.B) string {
	var repos []any
	for _, row := range m.rows {
		repos = append(repos, row.keys)
	}
	settings := maps.Clone(m.settings)
	settings["repos"] = repos
	text, err := yaml.Marshal(settings)
	orFatal(b, err)
	file := filepath.Join(b.TempDir(), config.FileName)
	orFatal(b, os.WriteFile(file, text, 0o600))
	return file
}

// dirs returns what ripgrep searches.
func (m benchMesh) dirs() (dirs []string) {
	for _, row := range m.rows {
		if root, _ := row.keys["root"].(string); row.dir != "" {
			dirs = append(dirs, filepath.Join(row.dir, root))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs)))
}

func (m benchMesh) files() (count int) {
	for _, row := range m.rows {
		count += len(row.files)
	}
	return count
}

// withClone moves the CLI, or else the first public repo, to the front and into a clone that may be edited.
func (m benchMesh) withClone(b *testing.B) benchMesh {
	isFit := func(row benchRow) bool { return row.dir != "" && row.keys["visibility"] == string(config.Public) }
	at := slices.IndexFunc(m.rows, func(row benchRow) bool { return isFit(row) && row.keys["role"] == string(config.CLI) })
	if at < 0 {
		at = slices.IndexFunc(m.rows, isFit)
	}
	if at < 0 {
		b.Fatal("the mesh has no public repo with a checkout")
	}
	row, clone := m.rows[at], b.TempDir()
	_, err := source.Git{}.Run(b.Context(), "clone", "--quiet", "--shared", row.dir, clone)
	orFatal(b, err)
	row.dir, row.keys["path"] = clone, clone
	m.rows = slices.Concat([]benchRow{row}, m.rows[:at], m.rows[at+1:])
	return m
}

// withPrivate makes the largest repos private, until they have the given number of files.
func (m benchMesh) withPrivate(files int) benchMesh {
	m.rows = slices.Clone(m.rows)
	others := m.rows[1:]
	slices.SortStableFunc(others, func(a, b benchRow) int { return cmp.Compare(len(b.files), len(a.files)) })
	for _, row := range others {
		if row.keys["visibility"] == string(config.Private) {
			files -= len(row.files)
		}
	}
	for i, row := range others {
		if files > 0 && row.keys["visibility"] != string(config.Private) {
			others[i].keys = maps.Clone(row.keys)
			others[i].keys["visibility"], files = string(config.Private), files-len(row.files)
		}
	}
	return m
}

// tenth keeps the first repos that fit into a tenth of the files.
func (m benchMesh) tenth() benchMesh {
	room := m.files()/10 - len(m.rows[0].files)
	kept := benchMesh{settings: map[string]any{"version": 1}, rows: m.rows[:1:1]}
	for _, row := range m.rows[1:] {
		if len(row.files) <= room && row.keys["pins"] == nil {
			kept.rows, room = append(kept.rows, row), room-len(row.files)
		}
	}
	return kept
}

// edit changes some files of the clone. It prefers those that declare a flag in Go, and renames the first such flag.
func (r benchRow) edit(b *testing.B, count, round int) {
	flag := regexp.MustCompile(`Flags\(\)\.(?:String|Bool|Int)\w*\((?:&[\w.]+, )?"[\w-]+|Flag\{\s*Name:\s*"[\w-]+`)
	var declaring, others []string
	for _, file := range r.files {
		text, err := os.ReadFile(filepath.Join(r.dir, file))
		switch {
		case err != nil, strings.Contains(file, "test"):
		case flag.Match(text):
			declaring = append(declaring, file)
		case slices.Contains([]string{".go", ".ts", ".js", ".py", ".md"}, filepath.Ext(file)):
			others = append(others, file)
		}
	}
	files := slices.Concat(declaring, others)
	for i, file := range files[:min(count, len(files))] {
		path := filepath.Join(r.dir, file)
		text, err := os.ReadFile(path)
		orFatal(b, err)
		if at := flag.FindIndex(text); at != nil && i == 0 {
			text = slices.Insert(text, at[1], []byte(fmt.Sprint("-", round))...)
		}
		orFatal(b, os.WriteFile(path, append(text, '\n'), 0o600))
	}
}
