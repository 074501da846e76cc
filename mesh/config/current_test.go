package config

import (
	"os"
	"testing"
)

const monorepoConfig = `repos:
  - {name: cli, path: ../cli, role: cli, visibility: public}
  - {name: all, path: ., role: reference, visibility: public}
  - {name: one, path: ../mono, root: packages/one, role: plugin, visibility: public}
  - {name: two, path: packages/two, role: plugin, visibility: public}
  - {name: absent, path: vendor/absent, role: docs, visibility: public}
`

func monorepo(t *testing.T) string {
	return workspace(t, files{"mono/meshcheck.yaml": monorepoConfig, "mono/packages/one/a": "", "mono/packages/two/a": ""}, "mono", "cli", "stranger")
}

func TestCurrent(t *testing.T) {
	dir := monorepo(t)
	must(t, os.Symlink(dir+"/mono/packages", dir+"/shortcut"))
	addWorkTree(t, dir+"/mono", dir+"/trees/feature")
	c := load(t, dir+"/shortcut")
	for folder, want := range (files{
		"mono": "all one two", "mono/packages/one": "one all two", "shortcut/two": "two all one",
		"trees/feature/packages/one": "one all two", "cli": "cli", "stranger": "", ".": "",
	}) {
		if got := currentNames(c, dir+"/"+folder); got != want {
			t.Errorf("in %s: %q, want %q", folder, got, want)
		}
	}
}

func TestCurrentWithoutGit(t *testing.T) {
	dir := workspace(t, files{"mono/meshcheck.yaml": monorepoConfig, "cli/cmd/a": ""})
	equal(t, currentNames(load(t, dir+"/mono"), dir+"/cli/cmd"), "cli")
}

func TestLinkedWorkTree(t *testing.T) {
	for _, tree := range []string{"trees/feature", "mono/.worktrees/feature", "mono-feature"} {
		dir := monorepo(t)
		addWorkTree(t, dir+"/mono", dir+"/"+tree)
		equal(t, describe(dir, load(t, dir+"/"+tree).Repos[:4]), []string{
			"cli cli[] cli public",
			"all " + tree + "[] reference public",
			"one " + tree + "[packages/one] plugin public",
			"two " + tree + "/packages/two[] plugin public",
		})
	}
}

func TestLinkedWorkTreeFindsTheConfigAboveTheMainOne(t *testing.T) {
	dir := workspace(t, files{"src/meshcheck.yaml": "repos: [{name: cli, path: cli, role: cli, visibility: public}]"}, "src/cli")
	addWorkTree(t, dir+"/src/cli", dir+"/elsewhere")
	equal(t, describe(dir, load(t, dir+"/elsewhere").Repos), []string{"cli elsewhere[] cli public"})
}
