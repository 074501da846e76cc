package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/source"
)

const supportedVersion = 1

// A fileReader turns the nodes of a meshcheck.yaml into a Config.
type fileReader struct {
	*reader
	at, base     place
	names        []string
	privateLines []int // where the file holds terms or internal
}

func loadFile(at place, file, shown string) (*Config, error) {
	text, err := readText(file, shown)
	if err != nil {
		return nil, err
	}
	f := &fileReader{reader: &reader{file: shown}, at: at, base: placeOf(filepath.Dir(file))}
	top := f.parse(text)
	if top == nil || !f.checkVersion(top) {
		return nil, f.err()
	}
	rec := f.record(top, "the config", "version", "repos", "same", "leakguard", "waivers", "scenarios", "integrations")
	c := &Config{File: file, Repos: f.repos(rec)}
	c.Same = f.same(rec.node("same"))
	c.Leakguard = f.leakguard(rec.node("leakguard"))
	for _, item := range items(rec.node("waivers")) {
		c.Waivers = append(c.Waivers, f.waiver(item))
	}
	for _, folder := range rec.texts("scenarios") {
		c.Scenarios = append(c.Scenarios, f.path(folder))
	}
	for _, item := range items(rec.node("integrations")) {
		c.Integrations = append(c.Integrations, f.integration(item))
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	if len(f.privateLines) > 0 && slices.ContainsFunc(c.Current(f.base.dir), func(r *Repo) bool { return r.Visibility == Public }) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s:%d: terms and internal are private, but this file lies in a public repo; move them to %s in the private repo",
			shown, slices.Min(f.privateLines), PrivateFile))
	}
	return c, nil
}

// checkVersion runs first, since the keys of a newer version would all be errors.
func (r *reader) checkVersion(top *yaml.Node) bool {
	for key, e := range r.entries(top, "the file") {
		n := e.value
		if !strings.EqualFold(key, "version") || isNull(n) {
			continue
		}
		switch version, _ := strconv.Atoi(unalias(n).Value); {
		case version > supportedVersion:
			r.fail(n.Line, "version %d is newer than this meshcheck, which reads version %d; upgrade meshcheck", version, supportedVersion)
		case version != supportedVersion:
			r.fail(n.Line, "unknown version; write version: %d", supportedVersion)
		}
	}
	return len(r.problems) == 0
}

func (f *fileReader) repos(top record) []Repo {
	rows := items(top.node("repos"))
	if len(rows) == 0 {
		top.lacks("repos", "list them under repos:, or delete the file and run `meshcheck init`")
	}
	repos := make([]Repo, len(rows))
	records := make([]record, len(rows))
	for i, row := range rows {
		records[i] = f.record(row, "a repo", "name", "path", "url", "root", "exclude", "role", "visibility",
			"internal", "snapshot", "program", "binary", "contract", "optional", "pins", "wording")
		repos[i] = f.repo(records[i])
		name := repos[i].Name
		if first := slices.Index(f.names, name); first >= 0 && name != "" {
			f.fail(records[i].lineOf("name"), duplicateName, name, records[first].lineOf("name"))
		}
		f.names = append(f.names, name)
	}
	for i, rec := range records {
		repos[i].Pins = f.pins(rec.node("pins"))
	}
	return repos
}

const duplicateName = "repo %q is already listed on line %d; give each row its own name"

func (f *fileReader) repo(rec record) Repo {
	name := rec.required("name", "add a short one, such as name: cli")
	if name != "" {
		rec.what = fmt.Sprintf("repo %q", name)
	}
	if strings.Contains(name, "=") {
		f.fail(rec.lineOf("name"), "name %q holds =, which --ref REPO=REF could not express; choose another", name)
	}
	repo := Repo{
		Name:       name,
		GivenPath:  rec.text("path"),
		Path:       f.path(rec.text("path")),
		URL:        f.url(rec.text("url")),
		Role:       oneOf(rec, "role", ControlPlane, SDK, CLI, Docs, Plugin, Reference),
		Visibility: oneOf(rec, "visibility", Private, Public),
		Exclude:    rec.globs("exclude"),
		Internal:   rec.globs("internal"),
		Program:    rec.texts("program"),
		Snapshot:   f.path(rec.text("snapshot")),
		Binary:     f.path(rec.text("binary")),
		Contract:   f.contract(rec),
		Optional:   rec.flag("optional"),
	}
	var err error
	if repo.Root, err = source.CleanRoot(slashed(rec.text("root"))); err != nil {
		f.fail(rec.lineOf("root"), "%v", err)
	}
	if repo.Path+repo.URL+repo.Contract+repo.Binary+repo.Snapshot == "" {
		rec.lacks("path", "add a path, or a url, contract, binary or snapshot to stand in for it")
	}
	if len(repo.Internal) > 0 {
		f.privateLines = append(f.privateLines, rec.lineOf("internal"))
	}
	for _, item := range items(rec.node("wording")) {
		repo.Wording = append(repo.Wording, f.wording(item))
	}
	return repo
}

// slashed accepts the backslashes of a path written on Windows.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func (f *fileReader) path(given string) string {
	if given == "" {
		return ""
	}
	return f.at.resolve(f.base, slashed(given))
}

// url anchors a URL that is a relative path, as git will run in the cache.
func (f *fileReader) url(given string) string {
	if strings.HasPrefix(given, "-") || strings.Contains(given, ":") {
		return given
	}
	return f.path(given)
}

func (f *fileReader) contract(rec record) string {
	given := rec.text("contract")
	if given == BuiltinPrefix {
		f.fail(rec.lineOf("contract"), "contract names no built-in; write %sNAME, or the path of a surface file", BuiltinPrefix)
	}
	if strings.HasPrefix(given, BuiltinPrefix) {
		return given
	}
	return f.path(given)
}

// globs gives the position of a bad glob instead of its text, which may be private.
func (rec record) globs(key string) []string {
	for i, item := range items(rec.node(key)) {
		if !doublestar.ValidatePattern(unalias(item).Value) {
			rec.fail(item.Line, "entry %d of %s is not a valid glob; close each [ and {, or escape it with \\", i+1, key)
		}
	}
	return rec.texts(key)
}

func (f *fileReader) wording(n *yaml.Node) Wording {
	if word := unalias(n); word.Kind == yaml.ScalarNode && word.Value != "" {
		return Wording{Word: word.Value}
	}
	rec := f.record(n, "a wording rule", "word", "use")
	return Wording{Word: rec.required("word", "write {word: VM, use: sandbox}"), Use: rec.text("use")}
}

func (f *fileReader) pins(n *yaml.Node) map[string]string {
	entries := f.entries(n, "pins")
	if len(entries) == 0 {
		return nil
	}
	pins := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		line := entries[name].key.Line
		f.checkListed(line, "pins", name)
		if pins[name] = f.scalar(entries[name].value, "a pin"); pins[name] == "" {
			f.fail(line, "the pin of %q has no ref; give a tag, branch or commit", name)
		}
	}
	return pins
}

func (f *fileReader) checkListed(line int, what, name string) {
	if name != "" && !slices.Contains(f.names, name) {
		f.fail(line, "%s names the unknown repo %q; %s", what, name, suggest(name, f.names))
	}
}

func (f *fileReader) same(n *yaml.Node) (groups [][]string) {
	for _, item := range items(n) {
		group := f.scalars(item, "a group in same")
		if len(group) < 2 {
			f.fail(item.Line, `each entry of same is a list of two or more names; write same: [["--auto-pause", auto_pause_after_seconds]]`)
		}
		groups = append(groups, group)
	}
	return groups
}

func (f *fileReader) leakguard(n *yaml.Node) Leakguard {
	rec := f.record(n, "leakguard", "terms", "allow")
	policy := Leakguard{Terms: rec.texts("terms"), Allow: rec.texts("allow")}
	if len(policy.Terms) > 0 {
		f.privateLines = append(f.privateLines, rec.lineOf("terms"))
	}
	return policy
}

func (f *fileReader) waiver(n *yaml.Node) Waiver {
	rec := f.record(n, "a waiver", "repo", "subject", "command", "rule", "file", "reason")
	waiver := Waiver{
		Repo:    rec.required("repo", "name the repo that need not follow"),
		Subject: rec.required("subject", `name the surface, such as "--egress" or "POST /v1/sandboxes/{id}/fork"`),
		Command: rec.text("command"),
		Reason:  rec.required("reason", "say why the repo need not follow"),
		Rule:    rec.text("rule"),
		File:    rec.text("file"),
		Line:    n.Line,
	}
	if waiver.File != "" && (waiver.Rule == "" || !doublestar.ValidatePattern(waiver.File)) {
		rec.fail(rec.lineOf("file"), "a waiver's file must be a valid glob, and needs a rule beside it")
	}
	f.checkListed(rec.lineOf("repo"), "a waiver", waiver.Repo)
	return waiver
}
