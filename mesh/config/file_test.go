package config

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const fullConfig = `version: 1
repos:
  - name: core
    path: ~/src/core
    url: https://example.com/core.git
    role: control-plane
    visibility: private
    internal: ["/v1/admin/*"]
    snapshot: core.surface.json
    optional: true
  - &public {name: sdk, path: ../sdk, role: sdk, visibility: public, wording: [{word: VM, use: box}]}
  - {name: cli, contract: "builtin:acme", role: cli, visibility: public, program: acme}
  - {<<: *public, name: docs, role: docs, root: ./content/docs/, exclude: ["blog/**"], wording: [slave], pins: {cli: 1.10}}
  - {name: tool, binary: bin/tool, contract: tool.json, url: ../tool.git, role: cli, visibility: public, program: [a, b]}
same: [["--idle", idle_seconds]]
leakguard: {terms: [acmectl], allow: [example]}
waivers:
  - {repo: docs, subject: --idle, command: box create, reason: hidden}
`

func TestEveryKeyLoadsInEveryEncoding(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fullConfig)
	must(t, err)
	for name, text := range (files{
		"plain": fullConfig, "crlf": strings.ReplaceAll(fullConfig, "\n", "\r\n"), "bom": "\ufeff" + fullConfig, "utf-16": utf16,
	}) {
		t.Run(name, func(t *testing.T) {
			dir := workspace(t, files{"mesh/meshcheck.yaml": text, "mesh/deep/er/CLAUDE.md": plainMap})
			t.Setenv("HOME", dir)
			equal(t, load(t, dir+"/mesh/deep/er"), &Config{
				File: dir + "/mesh/meshcheck.yaml",
				Repos: []Repo{
					{
						Name: "core", Path: dir + "/src/core", GivenPath: "~/src/core", URL: "https://example.com/core.git", Role: ControlPlane,
						Visibility: Private, Internal: []string{"/v1/admin/*"}, Snapshot: dir + "/mesh/core.surface.json", Optional: true,
					},
					{Name: "sdk", Path: dir + "/sdk", GivenPath: "../sdk", Role: SDK, Visibility: Public, Wording: []Wording{{"VM", "box"}}},
					{Name: "cli", Contract: "builtin:acme", Role: CLI, Visibility: Public, Program: []string{"acme"}},
					{
						Name: "docs", Path: dir + "/sdk", GivenPath: "../sdk", Role: Docs, Visibility: Public, Root: "content/docs",
						Exclude: []string{"blog/**"}, Wording: []Wording{{Word: "slave"}}, Pins: map[string]string{"cli": "1.10"},
					},
					{
						Name: "tool", Binary: dir + "/mesh/bin/tool", Contract: dir + "/mesh/tool.json", URL: dir + "/tool.git",
						Role: CLI, Visibility: Public, Program: []string{"a", "b"},
					},
				},
				Same:      [][]string{{"--idle", "idle_seconds"}},
				Leakguard: Leakguard{Terms: []string{"acmectl"}, Allow: []string{"example"}},
				Waivers:   []Waiver{{Repo: "docs", Subject: "--idle", Command: "box create", Reason: "hidden", Line: 18}},
			})
		})
	}
}

func TestEachFaultIsOneMessageWithItsLine(t *testing.T) {
	const good = "repos:\n  - name: cli\n    path: .\n    role: cli\n    visibility: public\n"
	swap := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for _, c := range []struct{ text, want string }{
		{"", ":1: the config has no repos"},
		{"- a", ":1: the file must be a mapping"},
		{"version: 2\nfuture: x", ":1: version 2 is newer than this meshcheck, which reads version 1; upgrade"},
		{"version: one\n" + good, ":1: unknown version"},
		{good + "\toptional: true", "not valid YAML"},
		{good + "    exclude: *.md", ":6: not valid YAML"},
		{good + "---\nsame: []", ":6: a second YAML document"},
		{"repos: [../cli]", ":1: a repo must be a mapping"},
		{swap("repos", "repo"), `:1: unknown key "repo" in the config; did you mean "repos"?`},
		{"version:\u00a01\nrepos: []", `line 1 has a no-break space`},
		{swap("visibility", "visiblity"), `:5: unknown key "visiblity" in a repo; did you mean "visibility"?`},
		{swap("    visibility: public\n", ""), `:2: repo "cli" has no visibility; add one of: private, public`},
		{swap("public", "Publik"), `:5: unknown visibility "Publik"; did you mean "public"?`},
		{swap("role: cli", "role: server"), `:4: unknown role "server"; use one of: control-plane, sdk`},
		{swap("    path: .\n", ""), `:2: repo "cli" has no path`},
		{swap("name: cli", "name: ''"), ":2: a repo has no name"},
		{swap("name: cli", "name: a=b"), ":2: name \"a=b\" holds ="},
		{swap("name: cli", "name: [a]"), ":2: name must be plain text"},
		{good + "    role: sdk", `:6: key "role" is already set on line 4`},
		{good + "  - {name: cli, path: x, role: cli, visibility: public}", `:6: repo "cli" is already listed on line 2`},
		{good + "    pins: {clii: v1}", `:6: pins names the unknown repo "clii"; did you mean "cli"?`},
		{good + "    pins: {cli: }", `:6: the pin of "cli" has no ref`},
		{good + "    exclude:\n      - ok\n      - '[a'", ":8: entry 2 of exclude is not a valid glob"},
		{good + "    root: a/../../b", `:6: root "a/../../b" is outside the repo`},
		{good + "    root: /docs", `:6: root "/docs" is outside the repo`},
		{good + "    optional: maybe", ":6: optional must be true or false"},
		{good + "    contract: 'builtin:'", ":6: contract names no built-in"},
		{good + "    wording: [{use: box}]", ":6: a wording rule has no word"},
		{good + "    <<: text", "<< must refer to another mapping"},
		{good + "same: [a, b]", ":6: each entry of same is a list of two or more"},
		{good + "leakguard: {term: [x]}", `:6: unknown key "term" in leakguard; did you mean "terms"?`},
		{good + "waivers: [{repo: cli, subject: --x}]", ":6: a waiver has no reason"},
		{good + "waivers: [{repo: docs, subject: --x, reason: r}]", `:6: a waiver names the unknown repo "docs"`},
	} {
		t.Run(c.want, func(t *testing.T) {
			dir := workspace(t, files{FileName: c.text})
			_, err := Load(dir, "")
			wantText(t, err, FileName+":", c.want)
			wantNoText(t, err, "\n")
			wantNoText(t, err, dir)
		})
	}
}

func TestExplicitFile(t *testing.T) {
	dir := workspace(t, files{"ci/mesh.yml": "repos: [{name: a, path: ../a, role: sdk, visibility: public}]", "map.md": plainMap, "other.md": "# Hi"})
	c, err := Load(dir, "ci/mesh.yml")
	must(t, err)
	equal(t, describe(dir, c.Repos), []string{"a a[] sdk public"})
	c, err = Load(dir, "map.md")
	must(t, err)
	equal(t, c.FromRepoMap, true)
	for given, want := range (files{"gone.yaml": "gone.yaml: no such file", "ci": "ci: cannot be read", "other.md": "no repo-map table"}) {
		_, err = Load(dir, given)
		wantText(t, err, want)
	}
	if _, err = Load(dir, ""); !errors.Is(err, ErrNotFound) {
		t.Errorf("with no config: %v", err)
	}
}

func TestPrivateValuesInAPublicRepoWarn(t *testing.T) {
	for _, secret := range []string{"    internal: [/acmectl]", "leakguard: {terms: [acmectl]}"} {
		for visibility, warnings := range map[string]int{"public": 1, "private": 0} {
			text := "repos:\n  - name: a\n    path: .\n    role: cli\n    visibility: " + visibility + "\n" + secret
			c := load(t, workspace(t, files{FileName: text}, "."))
			equal(t, len(c.Warnings), warnings)
			for _, warning := range c.Warnings {
				wantText(t, warning, "meshcheck.yaml:6", PrivateFile)
				wantNoText(t, warning, "acmectl")
			}
		}
	}
}

func TestParsePrivate(t *testing.T) {
	rules, err := ParsePrivate([]byte("\ufeffterms: acmectl\r\ninternal: [/v1/admin/*]\r\n"))
	must(t, err)
	equal(t, rules, PrivateRules{Terms: []string{"acmectl"}, Internal: []string{"/v1/admin/*"}})
	rules, err = ParsePrivate([]byte("# nothing yet\n"))
	must(t, err)
	equal(t, rules, PrivateRules{})

	for _, fault := range []string{"acmectl: x", "terms: [*acmectl]", "terms: [{acmectl: x}]", "internal: ['[acmectl']", "acmectl", "version: acmectl"} {
		_, err := ParsePrivate([]byte("# private\n" + fault))
		wantText(t, err, PrivateFile+":2: ")
		wantNoText(t, err, "acmectl")
	}
}
