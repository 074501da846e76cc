package config

import (
	"path/filepath"
	"slices"
)

// Current returns the rows whose checkout is the repo that workDir lies in. A
// monorepo may have several: those whose Root holds workDir come first, the
// deepest before the others.
func (c *Config) Current(workDir string) []*Repo {
	at, err := standIn(workDir)
	if err != nil {
		return nil
	}
	var here, inOtherWorkTree []*Repo
	depth := map[*Repo]int{}
	for i := range c.Repos {
		repo := &c.Repos[i]
		if !exists(repo.Path) {
			continue
		}
		row := placeOf(repo.Path)
		switch {
		case row.top == at.top && (at.top != "" || contains(row.dir, at.dir)):
			here = append(here, repo)
		case at.top != "" && row.main == at.main:
			inOtherWorkTree = append(inOtherWorkTree, repo)
		default:
			continue
		}
		if root := filepath.Join(row.inMain(), repo.Root); contains(root, at.inMain()) {
			depth[repo] = len(root)
		}
	}
	if len(here) == 0 {
		here = inOtherWorkTree
	}
	slices.SortStableFunc(here, func(a, b *Repo) int { return depth[b] - depth[a] })
	return here
}

// Alone stands in where there is no mesh: it has the git repo around workDir, if there is one, as a repo of plugins.
func Alone(workDir string) *Config {
	top := placeOf(workDir).top
	if top == "" {
		return &Config{}
	}
	return &Config{Repos: []Repo{{Name: filepath.Base(top), Path: top, GivenPath: ".", Role: Plugin, Visibility: Public, Optional: true}}}
}
