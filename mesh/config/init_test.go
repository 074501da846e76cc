package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const guideWithRules = "You are in `acme`.\n" + plainMap + "\n" +
	"1. Nothing may leak from `core`: remove internal-only tools (`acmectl`, disk paths) and\n" +
	"   internal endpoints such as `/v1/admin/*`. Mind the wording (e.g. `acme-cli/AGENTS.md` forbids the word \"VM\").\n"

func initIn(t *testing.T, dir string) *InitResult {
	t.Helper()
	result, err := Init(dir)
	must(t, err)
	return result
}

func TestInitFromRepoMap(t *testing.T) {
	dir := workspace(t, files{
		"x/CLAUDE.md":    guideWithRules,
		"x/sub/a":        "",
		"site/AGENTS.md": "Never say \"blade\"; write \"host\". Do not mention `acmectl`.",
		"core/AGENTS.md": "Do not mention `hushd` in public repos. Never say \"backroom\". In `acme`, never mention `sidedoor`.",
	}, "x", "core", "site")
	want := load(t, dir+"/x").Repos
	want[1].Wording, want[2].Wording = []Wording{{Word: "VM"}}, []Wording{{"blade", "host"}}

	result := initIn(t, dir+"/x/sub")
	equal(t, result.Written, []string{"../meshcheck.yaml", "../../core/" + PrivateFile})
	equal(t, result.From, "../CLAUDE.md")
	equal(t, result.Repos, want)
	wantText(t, result.Notes, "acme-cli is not checked out at ../acme-cli")
	equal(t, load(t, dir+"/x"), &Config{File: dir + "/x/" + FileName, Repos: want})
	rules, err := ParsePrivate(readOptional(dir+"/core", PrivateFile))
	must(t, err)
	equal(t, rules, PrivateRules{Terms: []string{"acmectl", "hushd"}, Internal: []string{"/v1/admin/*"}})

	_, err = Init(dir + "/x")
	wantText(t, err, "meshcheck.yaml already exists")
}

func TestInitKeepsTermsOutOfUnsafePlaces(t *testing.T) {
	for name, c := range map[string]struct {
		content files
		note    string
	}{
		"private repo absent": {files{"x/CLAUDE.md": guideWithRules}, "written nowhere"},
		"visibility unclear":  {files{"x/CLAUDE.md": strings.Replace(guideWithRules, "| private |", "| ? |", 1), "core/a": ""}, "written nowhere"},
		"inside a public one": {files{"x/CLAUDE.md": strings.Replace(guideWithRules, "../core", "core", 1), "x/core/a": ""}, "written nowhere"},
		"file exists":         {files{"x/CLAUDE.md": guideWithRules, "core/" + PrivateFile: "terms: [mine]"}, "already exists"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := workspace(t, c.content, "x")
			result := initIn(t, dir+"/x")
			equal(t, result.Written, []string{FileName})
			wantText(t, result.Notes, c.note)
			wantNoText(t, fmt.Sprint(result, string(readOptional(dir+"/x", FileName))), "acmectl")
			equal(t, string(readOptional(dir+"/core", PrivateFile)), c.content["core/"+PrivateFile])
		})
	}
}

func TestInitFromSiblings(t *testing.T) {
	for _, from := range []string{"tool", "."} {
		dir := workspace(t, files{
			"tool/go.mod":                       "module tool\nrequire (\n github.com/urfave/cli/v2 v2.0.0\n github.com/gin-gonic/gin v1.0.0 // indirect\n)",
			"engine/go.mod":                     "module engine\nrequire github.com/go-chi/chi/v5 v5.0.0\nrequire github.com/spf13/cobra v1.0.0",
			"engine/CLAUDE.md":                  "`acmectl` is internal-only and must not leak.",
			"js/package.json":                   `{"name": "acme", "exports": "./index.js"}`,
			"js/AGENTS.md":                      "- DO not mention \"VM\" in public docs or code",
			"pages/mkdocs.yml":                  "",
			"helper/.claude-plugin/plugin.json": "{}",
			"downloads/notes.txt":               "",
		}, "tool", "engine", "js", "pages", "helper", "acme-sdk", "2024")
		addWorkTree(t, dir+"/tool", dir+"/tool-feature")
		result := initIn(t, dir+"/"+from)
		equal(t, describe(dir, result.Repos), []string{
			"2024 2024[] reference private", "acme-sdk acme-sdk[] sdk private", "engine engine[] control-plane private",
			"helper helper[] plugin private", "js js[] sdk private", "pages pages[] docs private", "tool tool[] cli private",
		})
		equal(t, result.Repos[4].Wording, []Wording{{Word: "VM"}})
		wantText(t, result.Notes, "every repo is marked private")
		wantText(t, string(readOptional(dir+"/engine", PrivateFile)), "acmectl")
	}
}

func TestInitDoesNotWriteThroughADanglingLink(t *testing.T) {
	dir := workspace(t, nil, "x")
	must(t, os.Symlink("../target", dir+"/x/"+FileName))
	_, err := Init(dir + "/x")
	wantText(t, err, "cannot write meshcheck.yaml: file exists")
}

func TestRulesInProse(t *testing.T) {
	for prose, want := range (files{
		`Do not mention "VM" or “microVM”; use "box" instead.`:   ":VM>box :microVM>box",
		"Don't mention Hyperviz anywhere.":                       ":Hyperviz>",
		`Say "box", not "VM".`:                                   ":VM>box",
		"Avoid the term `node` in docs.":                         ":node>",
		"The `docs` repo bans the words 'simply' and 'just'.":    "docs:simply> docs:just>",
		"Unlike `docs`, sdk must not use the word \"VM\".":       "sdk:VM>",
		"Never say \"VM\" in `sdk`.":                             "sdk:VM>",
		"Forbidden words: `whitelist`, `blacklist`":              ":whitelist> :blacklist>",
		"Never use `npm`. Do not mention it. It forbids `eval`.": "",
		"Do not mention Jira in commit messages.":                "",
	}) {
		var got []string
		for _, b := range rulesIn(parseDocument([]byte(prose)), []string{"docs", "sdk"}).bans {
			got = append(got, b.repo+":"+b.Word+">"+b.Use)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", prose, got, want)
		}
	}
}
