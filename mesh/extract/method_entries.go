package extract

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/sdk"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func declareMethods(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem) {
	return declaredBy(e, func(r *Repo, into *contract.Surface) []fact.Problem { return r.methods(owner.Name, into) }, "methods", owner.Name)
}

func (r *Repo) methods(repo string, into *contract.Surface) []fact.Problem {
	shipped := r.ownFiles(func(file string) bool { return !isAside(file) })
	entries := slices.Concat(r.scriptEntries(shipped), r.goEntries(shipped), r.pythonEntries(shipped))
	if len(entries) == 0 {
		entries = r.looseEntries(shipped, repo)
	}
	var files []string
	for _, entry := range entries {
		files = append(files, entry.File)
	}
	r.prefetch(files)
	files = sdk.Declare(r.loader, r.whole().Read, entries, into)
	problems := r.problems(append(files, slices.DeleteFunc(shipped, func(file string) bool { return path.Base(file) != "package.json" })...))
	for _, pkg := range r.spoiled(entries, problems) {
		into.Partial = append(into.Partial, contract.Partial{Kind: contract.MethodKind, Package: pkg})
	}
	return problems
}

// spoiled lists the packages that the problems may have cost a method. "" stands for all, where imports do not tell: in a manifest, or in Python.
func (r *Repo) spoiled(entries []sdk.Entry, problems []fact.Problem) (packages []string) {
	if slices.ContainsFunc(problems, func(problem fact.Problem) bool { return !isGo(problem.Place.File) && !isScript(problem.Place.File) }) {
		return []string{""}
	}
	for _, entry := range entries {
		if r.importsAny(entry.File, problems) {
			packages = append(packages, entry.Package)
		}
	}
	if len(packages) == 0 && len(problems) > 0 {
		return []string{""}
	}
	return slices.Compact(packages)
}

// asideFolders hold what an SDK's users do not import.
var asideFolders = strings.Fields("example examples _example _examples sample samples demo demos cookbook guides script scripts hack docs doc benchmarks playground mock mocks")

// isAside reports whether a file is an example or a script. Below the folder of its sources, a package may have any name.
func isAside(file string) bool {
	folders, _, _ := strings.Cut("/"+path.Dir(file)+"/", "/src/")
	return slices.ContainsFunc(strings.Split(folders, "/"), func(folder string) bool {
		return slices.Contains(asideFolders, folder) || (len(folder) > 1 && folder[0] == '.')
	})
}

// scriptEntries lists what the npm packages export. Private ones count only if there is no other.
func (r *Repo) scriptEntries(files []string) []sdk.Entry {
	entries := map[string][]sdk.Entry{}
	for _, file := range files {
		if path.Base(file) != "package.json" {
			continue
		}
		manifest := r.root(file)
		name, private, exported := manifest.Get("name").String(), manifest.Get("private").String(), manifest.Get("exports")
		add := func(subpath string, targets []string) {
			if source, ok := r.sourceOf(path.Dir(file), targets); ok && name != "" {
				entry := sdk.Entry{Package: contract.ScriptSDK + ":" + path.Join(name, subpath), File: source, Version: manifest.Get("version").String()}
				entries[private] = append(entries[private], entry)
			}
		}
		main := exported
		if subpaths := exported.All(); len(subpaths) > 0 && strings.HasPrefix(subpaths[0].Key, ".") {
			main = exported.Get(".")
		}
		targets := stringsIn(main, manifest.Get("source"), manifest.Get("types"), manifest.Get("module"), manifest.Get("main"))
		if len(targets) > 0 || manifest.Get("bin") == nil {
			add("", append(targets, "index"))
		}
		for _, subpath := range exported.All() {
			if strings.HasPrefix(subpath.Key, "./") {
				add(subpath.Key, stringsIn(subpath))
			}
		}
	}
	if public := slices.Concat(entries[""], entries["false"]); len(public) > 0 {
		return public
	}
	return entries["true"]
}

func stringsIn(nodes ...*data.Node) (all []string) {
	for _, n := range nodes {
		if all = append(all, stringsIn(n.All()...)...); n.String() != "" {
			all = append(all, n.Text)
		}
	}
	return all
}

// sourceOf finds the source of the first of some built files that has one, whatever folders the build puts it in.
func (r *Repo) sourceOf(folder string, targets []string) (string, bool) {
	for _, target := range targets {
		stem := path.Clean(target)
		if isScript(stem) {
			stem = strings.TrimSuffix(strings.TrimSuffix(stem, path.Ext(stem)), ".d")
		}
		for more := true; more; _, stem, more = strings.Cut(stem, "/") {
			if file := path.Join(folder, stem) + ".ts"; r.whole().Has(file) && !onlyMentions(file) {
				return file, true
			}
			if file, ok := r.inPackage(folder, stem); ok && !onlyMentions(file) {
				return file, true
			}
		}
	}
	return "", false
}

func (r *Repo) goEntries(files []string) (entries []sdk.Entry) {
	modules := map[string]string{}
	for name, folder := range r.goModules() {
		modules[folder] = name
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isGo(file) || strings.Contains("/"+file, "/internal/") })
	files, _ = r.candidates(files, func(file string, text []byte) bool {
		return !bytes.Contains(text, []byte("package main\n")) && r.summarize(file, text).code.Package != ""
	})
	done, versions := map[string]bool{}, map[string]string{}
	for _, file := range files {
		root, inModule := nearest(file, func(folder string) (string, bool) { return folder, modules[folder] != "" })
		if versions[root] = cmp.Or(versions[root], versionIn(r.summaries[file].code)); (inModule || len(modules) == 0) && !done[path.Dir(file)] {
			done[path.Dir(file)] = true
			name := path.Join(modules[root], strings.TrimPrefix(path.Dir(file), root))
			if !inModule {
				name = r.summaries[file].code.Package
			}
			entries = append(entries, sdk.Entry{Package: contract.GoSDK + ":" + name, File: file, Version: root, Unnamed: !inModule})
		}
	}
	for i := range entries {
		entries[i].Version = versions[entries[i].Version]
	}
	slices.SortStableFunc(entries, func(a, b sdk.Entry) int { return strings.Compare(a.Package, b.Package) })
	return entries
}

// versionIn returns the release that a constant of a Go file gives its own library.
func versionIn(code *ir.File) string {
	for _, d := range code.Types {
		if slices.Contains([]string{"version", "libraryversion", "sdkversion", "packageversion"}, strings.ToLower(d.Name)) && strings.Count(d.Value, ".") == 2 {
			return strings.TrimPrefix(d.Value, "v")
		}
	}
	return ""
}

// pythonEntries lists the outermost packages. One whose __init__.py is empty is used through its modules.
func (r *Repo) pythonEntries(files []string) (entries []sdk.Entry) {
	const initFile = "/" + packageFile
	for _, file := range files {
		folder, isPackage := strings.CutSuffix(file, initFile)
		if _, isInner := nearest(folder, func(outer string) (string, bool) { return "", r.whole().Has(outer + initFile) }); !isPackage || isInner {
			continue
		}
		manifest, _ := nearest(folder, func(outer string) (string, bool) {
			return path.Join(outer, "pyproject.toml"), r.whole().Has(path.Join(outer, "pyproject.toml"))
		})
		project := r.root(manifest)
		entry := sdk.Entry{Package: contract.PythonSDK + ":" + path.Base(folder), File: file}
		entry.Version = cmp.Or(project.Get("project").Get("version"), project.Get("tool").Get("poetry").Get("version")).String()
		var modules []sdk.Entry
		for _, other := range files {
			if rest, isWithin := strings.CutPrefix(other, folder+"/"); isWithin && path.Ext(rest) == ".py" && !strings.Contains("/"+strings.TrimSuffix(rest, initFile), "/_") {
				name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(rest, initFile), ".py"), "/", ".")
				first, _, _ := strings.Cut(name, ".")
				entry.Modules, modules = append(entry.Modules, first), append(modules, sdk.Entry{Package: entry.Package + "." + name, File: other, Version: entry.Version})
			}
		}
		if entries = append(entries, entry); r.summary(file) != nil && len(r.summary(file).code.Imports)+len(r.summary(file).code.Types) == 0 {
			entries = append(entries, modules...)
		}
	}
	return entries
}
