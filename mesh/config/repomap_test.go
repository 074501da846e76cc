package config

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

const plainMap = `
| repo | path | role | public? |
|---|---|---|---|
| core | ../core | control-plane | private |
| acme-cli | ../acme-cli | Go CLI | public |
| web_site | ../site (content/docs) | public docs | public |
| acme | ../acme-addons | plugins | public |
`

func TestDecorationDoesNotChangeTheMap(t *testing.T) {
	want := repoMapRows(parseDocument([]byte(plainMap)))
	equal(t, len(want), 4)
	property := func(seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		pick := func(options ...string) string { return options[random.Intn(len(options))] }
		dress := func(s string) string {
			return strings.ReplaceAll(pick("@", "**@**", "`@`", "**`@`**", "[@](https://example.com/x)", "<code>@</code>", "📦 *@*"), "@", s)
		}
		order := random.Perm(5)
		line := func(cells ...string) string {
			out := "|"
			for _, i := range order {
				out += pick("", " ", "   ") + cells[i] + " |"
			}
			return out + "\n"
		}
		text := "| Package | Path | Role |\n|-|-|-|\n| a | `pkg/a` | CLI |\n\n" +
			line(dress(pick("repo", "Repository", "NAME")), dress("Path"), dress("role"), dress(pick("public?", "Public")), "notes") +
			line("-", ":-", "-:", ":-:", "---")
		for _, row := range want {
			path := dress(row.GivenPath)
			if row.remark != "" {
				path += " (" + pick(row.remark, "`"+row.remark+"/`", "pages in `"+row.remark+"`") + ")"
			}
			visibility := pick("public", "🌐 public", "**Yes**", "✅", "✔️ yes", ":white_check_mark:")
			if row.Visibility == Private {
				visibility = pick("Private", "🔒 private", "no", "❌", "🔒")
			}
			text += line(dress(row.Name), path, dress(string(row.Role)), visibility, pick("", "private CLI \\| docs"))
		}
		same := slices.EqualFunc(repoMapRows(parseDocument([]byte(text))), want, func(a, b draftRow) bool {
			return fmt.Sprint(a.Repo, a.assumedPrivate, rootIn(a.remark, "")) == fmt.Sprint(b.Repo, false, b.remark)
		})
		if !same {
			t.Log(text)
		}
		return same
	}
	must(t, quick.Check(property, &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}))
}

func TestRoles(t *testing.T) {
	for want, descriptions := range map[Role][]string{
		ControlPlane: {"control-plane — source of truth", "Backend", "API", "API server (Go)"},
		SDK:          {"TypeScript SDK + `examples/`", "client library for the control plane", "Python API client"},
		CLI:          {"Go CLI", "command-line tool", "CLI client", "CLI and docs", "Go-CLI"},
		Docs:         {"public docs", "CLI docs", "documentation for the SDK", "API reference", "docs — source of truth for wording"},
		Plugin:       {"Plugin store; editor integrations over the `acme` CLI", "CLI plugin", "MCP server", "VS Code extension that wraps the CLI"},
		Reference:    {"", "runner built on the SDK", "SDK examples", "clinic", "reference"},
	} {
		for _, description := range descriptions {
			if got := cmp.Or(roleIn(description), Reference); got != want {
				t.Errorf("%q is %s, want %s", description, got, want)
			}
		}
	}
}

func TestVisibility(t *testing.T) {
	for _, c := range []struct {
		cell           string
		question, want Visibility
	}{
		{"public (MIT)", "", Public}, {"open source", "", Public}, {"internal", "", Private},
		{"yes", Private, Private}, {"no", Private, Public}, {"private for now", Public, Private},
		{"yes", "", ""}, {"no", "", ""}, {"", Public, ""}, {"?", Public, ""}, {"public?", Public, ""}, {"not public", Public, ""},
		{"public soon", "", ""}, {"~~public~~", Public, ""}, {"🔒 public", Public, ""}, {"❌ public", "", ""}, {"yes (partly)", Public, ""},
	} {
		if got := visibilityIn(c.cell, c.question); got != c.want {
			t.Errorf("%q under %q is %q, want %q", c.cell, c.question, got, c.want)
		}
	}
}

func TestOddRows(t *testing.T) {
	dir := workspace(t, files{"a/guide/x": "", "me/docs/AGENTS.md": `| Repo | Visibility | Path | Role |
|-|-|-|-|
| **Clients** |
| a — the old one | public | ../a (guide) | docs |
| b\_c | soon | ..\b (archived) | sdk |
| ~~gone~~ | public | ../gone | cli |
| d | public | — | cli |
| e | public | <https://example.com/e.git> | cli |
| f | public | this repo | plugin |
`}, "me")
	c := load(t, dir+"/me/docs")
	equal(t, describe(dir, c.Repos), []string{
		"a a[guide] docs public", "b_c b[] sdk private", "d d[] cli public", "e [] cli public", "f me[] plugin public",
	})
	equal(t, c.Repo("e").URL, "https://example.com/e.git")
	wantText(t, c.Warnings, `AGENTS.md:5: the table does not clearly say whether "b_c" is public`)
}

func TestFindingTheMap(t *testing.T) {
	dir := workspace(t, files{
		"pointer/CLAUDE.md": "@AGENTS.md\n\n```\n" + plainMap + "```", "pointer/AGENTS.md": plainMap, "pointer/sub/CLAUDE.md": "# No table",
		"linked/AGENTS.md": plainMap, "twice/CLAUDE.md": plainMap + "| core | ../x | sdk | no |",
		"deep/docs/CLAUDE.md": strings.ReplaceAll(plainMap, "../", "../../"),
	}, "deep", "core")
	must(t, os.Symlink("AGENTS.md", dir+"/linked/CLAUDE.md"))
	for from, file := range (files{"pointer/sub": "pointer/AGENTS.md", "linked": "linked/CLAUDE.md", "deep/docs": "deep/docs/CLAUDE.md"}) {
		c := load(t, dir+"/"+from)
		equal(t, []any{c.File, c.FromRepoMap, c.Repos[0].Path}, []any{dir + "/" + file, true, dir + "/core"})
	}
	_, err := Load(dir+"/twice", "")
	wantText(t, err, `CLAUDE.md:8: repo "core" is already listed on line 4`)
}

func TestOwnRow(t *testing.T) {
	for name, c := range map[string]struct {
		folder, intro, remote string
		extra                 files
		want                  string
	}{
		"path":                {folder: "acme-addons", intro: "You are in `acme-cli`.", want: "acme"},
		"sentence":            {intro: "**You are in `acme` — the add-ons.** They call `acme-cli`.", want: "acme"},
		"longer name":         {intro: "You're working in **acme-cli**.", want: "acme-cli"},
		"title":               {intro: "# CLAUDE.md — acme (add-ons)", want: "acme"},
		"folder":              {folder: "web_site", want: "web_site"},
		"remote":              {remote: "git@example.com:org/acme-addons.git", want: "acme"},
		"module":              {extra: files{"x/go.mod": "module example.com/org/acme-cli/v2"}, want: "acme-cli"},
		"package":             {extra: files{"x/package.json": `{"name": "@acme/cli"}`}, want: "acme-cli"},
		"sentence and folder": {folder: "acme", intro: "You are in `acme-cli`.", want: "acme-cli"},
		"copied guide":        {intro: "You are in `acme`.", remote: "https://example.com/core", extra: files{"x/go.mod": "module core"}, want: "core"},
		"no evidence":         {intro: "# The acme guide"},
		"prefix only":         {folder: "acme-cli-tools"},
		"tie":                 {intro: "# acme", extra: files{"x/go.mod": "module core"}},
		"row is another repo": {intro: "# acme\nYou are in `acme-cli`.", extra: files{"acme-cli/main.go": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			folder := cmp.Or(c.folder, "x")
			content := files{folder + "/CLAUDE.md": c.intro + "\n" + plainMap}
			maps.Copy(content, c.extra)
			dir := workspace(t, content, folder) + "/" + folder
			if c.remote != "" {
				git(t, dir, "remote", "add", "origin", c.remote)
			}
			equal(t, currentNames(load(t, dir), dir), c.want)
		})
	}
}

func TestOwnRowInALinkedWorkTree(t *testing.T) {
	dir := workspace(t, files{"x/CLAUDE.md": "You are in `acme`.\n" + plainMap}, "x")
	addWorkTree(t, dir+"/x", dir+"/trees/core")
	c := load(t, dir+"/trees/core")
	equal(t, []string{c.Repos[0].Path, c.Repos[3].Path, c.Repos[3].GivenPath}, []string{dir + "/core", dir + "/trees/core", "."})
}

func TestMapAboveTheReposClaimsNoRowForItsFolder(t *testing.T) {
	dir := workspace(t, files{"acme/CLAUDE.md": "# acme\n" + strings.ReplaceAll(plainMap, "../", "")}, "acme/core", "acme/stranger")
	for _, folder := range []string{"/acme", "/acme/stranger"} {
		equal(t, load(t, dir+folder).Repo("acme").Path, dir+"/acme/acme-addons")
	}
}
