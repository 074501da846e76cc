package extract

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.ToolKind}, declare: declareTools, seek: seekTools})
}

// The files that make a folder a package, and the folders that a host loads as one.
var (
	packageManifests = []string{claudeManifest, geminiManifest, "package.json", "pyproject.toml", "setup.py", "go.mod"}
	hostFolders      = []string{".opencode", ".claude", ".pi", ".gemini"}
	// packageHolders are the folders at a repo's top that hold packages, even ones with no manifest.
	packageHolders = []string{"packages", "plugins", "extensions", "integrations", "servers"}
)

const (
	claudeManifest = ".claude-plugin/plugin.json"
	geminiManifest = "gemini-extension.json"
)

// toolPackageOf returns the folder of the package that a file lies in.
func (r *Repo) toolPackageOf(file string) string {
	folder, found := nearest(file, func(folder string) (string, bool) {
		return folder, slices.Contains(hostFolders, path.Base(folder)) ||
			slices.ContainsFunc(packageManifests, func(name string) bool { return r.whole().Has(path.Join(folder, name)) })
	})
	if !found {
		folder, _ = nearest(file, func(folder string) (string, bool) { return folder, slices.Contains(packageHolders, path.Dir(folder)) })
	}
	return folder
}

// pluginName is what a package's manifest calls it, or "".
func (r *Repo) pluginName(folder string) string {
	for _, manifest := range packageManifests {
		if file := path.Join(folder, manifest); r.whole().Has(file) {
			if name := cmp.Or(r.root(file).Get("name").String(), r.root(file).Get("project").Get("name").String()); name != "" {
				return name
			}
		}
	}
	return ""
}

func mayRegisterTools(file string) bool {
	return path.Ext(file) != "" && (isProgram(file) || path.Ext(file) == ".py") && !exampleFolder().MatchString(file)
}

func declareTools(e *Extractor, _ Owner) (*contract.Surface, []fact.Problem) {
	return gatherDeclarations(e, func(e *Extractor, into *contract.Surface) []fact.Problem {
		signed, placed := e.repo.Own.Containing(agenttools.Signs()), slices.DeleteFunc(slices.Clone(e.repo.Own.Files()), func(file string) bool { return !mayLieLikeTool(file) })
		found, problems := declaredBy(e, func(r *Repo, into *contract.Surface) []fact.Problem { return r.tools(signed, placed, into) }, "tools", signed, placed)
		*into = *found
		return problems
	}, "tools")
}

// tools is given the files that may name a host's library, and those that a host may load by where they lie.
func (r *Repo) tools(signed, placed []string, into *contract.Surface) []fact.Problem {
	tools, partial, problems := r.registeredTools(slices.Compact(slices.Sorted(slices.Values(slices.Concat(signed, placed)))))
	tools = append(tools, r.toolsInFiles(placed, partial)...)
	slices.SortStableFunc(tools, func(a, b contract.Tool) int {
		return cmp.Or(strings.Compare(a.Package, b.Package), strings.Compare(a.Name, b.Name))
	})
	plugins := map[string]string{}
	for _, tool := range tools {
		if last := len(into.Tools) - 1; last >= 0 && into.Tools[last].Package == tool.Package && into.Tools[last].Name == tool.Name {
			into.Tools[last].Optional = into.Tools[last].Optional && tool.Optional
			continue
		}
		if _, known := plugins[tool.Package]; !known {
			plugins[tool.Package] = r.pluginName(tool.Package)
		}
		tool.Plugin = plugins[tool.Package]
		into.Tools = append(into.Tools, tool)
	}
	for _, folder := range slices.Sorted(maps.Keys(partial)) {
		into.Partial = append(into.Partial, contract.Partial{Kind: contract.ToolKind, Package: folder})
	}
	return problems
}

// registeredTools evaluates the packages that name a host's library.
func (r *Repo) registeredTools(signed []string) (tools []contract.Tool, partial map[string]bool, problems []fact.Problem) {
	hosts, unread := r.hostsByPackage(slices.DeleteFunc(signed, func(file string) bool {
		return !r.isToolCode(file) && (path.Base(file) != "package.json" || onlyMentions(file))
	}))
	if len(hosts) == 0 {
		return nil, map[string]bool{}, nil
	}
	holders := func(words []string) []string {
		files, _ := r.mayHold(words, notCode...)
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !r.isToolCode(file) })
	}
	folders := map[string]string{}
	packageOf := func(file string) string {
		if folders[path.Dir(file)] == "" {
			folders[path.Dir(file)] = r.toolPackageOf(file)
		}
		return folders[path.Dir(file)]
	}
	markers := map[string][]string{}
	var hosted, parsed []string
	for _, file := range holders(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(agenttools.Markers))...)))) {
		for _, host := range hosts[packageOf(file)] {
			markers[file] = append(markers[file], agenttools.Markers[host]...)
		}
		if markers[file] != nil {
			hosted = append(hosted, file)
		}
	}
	units := r.unitsWith(hosted, func(file string) []string { return markers[file] })
	holding := func(words []string) []eval.Unit {
		if len(words) == 0 {
			return nil
		}
		return r.unitsWith(holders(words), func(string) []string { return words })
	}
	tools, partial = agenttools.Extract(agenttools.Repo{Loader: r.loader, PackageOf: packageOf, Holding: holding, Hosts: hosts}, units)
	for _, unit := range units {
		parsed = append(parsed, unit.Path)
	}
	problems = append(slices.DeleteFunc(unread, func(problem fact.Problem) bool { return markers[problem.Place.File] == nil }), r.problems(parsed)...)
	for _, problem := range problems {
		partial[packageOf(problem.Place.File)] = true
	}
	for _, file := range parsed {
		if !partial[packageOf(file)] && r.importsAny(file, problems) {
			partial[packageOf(file)] = true
		}
	}
	return tools, partial, problems
}

func (r *Repo) isToolCode(file string) bool {
	return mayRegisterTools(file) && (!onlyMentions(file) || r.isNamedLikeTest(file))
}

// isNamedLikeTest reports whether a module such as test_connection.py is no test, since its package imports it.
func (r *Repo) isNamedLikeTest(file string) bool {
	stem, isPython := strings.CutSuffix(path.Base(file), ".py")
	initializer := path.Join(path.Dir(file), "__init__.py")
	if !isPython || onlyMentions(initializer) {
		return false
	}
	text, _ := r.files.Read(initializer)
	return len(linesWith(text, stem)) > 0
}

// hostsByPackage lists the hosts that the files of each package are written for.
func (r *Repo) hostsByPackage(files []string) (map[string][]string, []fact.Problem) {
	var mutex sync.Mutex
	byFile, hosts := map[string][]string{}, map[string][]string{}
	found, unread := r.candidates(files, func(file string, text []byte) bool {
		named := agenttools.HostsOf(file, text)
		mutex.Lock()
		defer mutex.Unlock()
		byFile[file] = named
		return len(named) > 0
	})
	for _, file := range found {
		folder := r.toolPackageOf(file)
		hosts[folder] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(hosts[folder], byFile[file]))))
	}
	// A package may leave the host's library to another of the repo.
	own := maps.Clone(hosts)
	if len(own) == 0 {
		return hosts, unread
	}
	for _, file := range named(r.files, "package.json") {
		if onlyMentions(file) || own[path.Dir(file)] != nil {
			continue
		}
		for _, dependency := range r.root(file).Get("dependencies").All() {
			if folder, isLocal := r.npmPackages()[dependency.Key]; isLocal && own[folder] != nil {
				hosts[path.Dir(file)] = own[folder]
			}
		}
	}
	return hosts, unread
}

// unitsWith summarises the code among files that has one of its words.
func (r *Repo) unitsWith(files []string, words func(file string) []string) (units []eval.Unit) {
	found, _ := r.candidates(files, func(file string, text []byte) bool {
		return containsAny(text, words(file)) && !isMinified(file, text) && r.summarize(file, text) != nil
	})
	for _, file := range found {
		if code := r.summaries[file].code; code != nil {
			units = append(units, eval.Unit{Path: file, File: code})
		}
	}
	return units
}
