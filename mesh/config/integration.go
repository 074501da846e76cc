package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// Integration is one that conform drives, beside or instead of those that it finds.
type Integration struct {
	Name string
	// Path is absolute or, with Repo, a slash path inside that repo.
	Repo, Path string
	// Scenarios and Hosts are absolute folders, or bundled ones as "builtin:NAME".
	Scenarios, Hosts []string
	Via              string
	Line             int
}

func (f *fileReader) integration(n *yaml.Node) Integration {
	rec := f.record(n, "an integration", "name", "repo", "path", "scenarios", "hosts", "via")
	in := Integration{Name: rec.required("name", "add a short one, such as name: vscode"), Repo: rec.text("repo"), Via: rec.text("via"), Line: n.Line}
	if strings.ContainsAny(in.Name, "/@[], ") || in.Name == "platform" {
		f.fail(rec.lineOf("name"), "name %q must be one word, other than platform, and without /, @, commas or brackets", in.Name)
	}
	f.checkListed(rec.lineOf("repo"), "an integration", in.Repo)
	var err error
	if in.Repo == "" {
		in.Path = f.path(rec.required("path", "name its folder, or the repo that it is"))
	} else if in.Path, err = source.CleanRoot(slashed(rec.text("path"))); err != nil {
		f.fail(rec.lineOf("path"), "with repo, path must be a folder inside that repo")
	}
	for _, suite := range rec.texts("scenarios") {
		if !strings.HasPrefix(suite, BuiltinPrefix) {
			suite = f.path(suite)
		}
		in.Scenarios = append(in.Scenarios, suite)
	}
	for _, host := range rec.texts("hosts") {
		if strings.ContainsAny(host, `/\`) {
			host = f.path(host)
		} else {
			host = BuiltinPrefix + strings.TrimPrefix(host, BuiltinPrefix)
		}
		in.Hosts = append(in.Hosts, host)
	}
	return in
}
