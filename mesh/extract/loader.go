package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var scriptExtensions = []string{".ts", ".tsx", ".js", ".mjs", ".cjs", ".mts", ".cts", ".jsx"}

// loader resolves imports within a repo. A Go package's key is its folder and a slash.
type loader struct {
	repo  *Repo
	whole func() Files
	// goPackages lists the files of each package, goModules and npmPackages the folder of each name.
	goPackages  func() map[string][]string
	goModules   func() map[string]string
	npmPackages func() map[string]string
	aliases     func() []alias
	python      func() pythonLayout
}

func newLoader(repo *Repo, whole func() Files) *loader {
	l := &loader{repo: repo, whole: sync.OnceValue(whole)}
	l.goPackages = sync.OnceValue(func() map[string][]string {
		packages := map[string][]string{}
		for _, file := range l.whole().Files() {
			if isGo(file) && !strings.HasSuffix(file, "_test.go") {
				packages[l.Key(file)] = append(packages[l.Key(file)], file)
			}
		}
		return packages
	})
	l.goModules = l.manifests("go.mod", func(file string) string {
		text, _ := l.whole().Read(file)
		return modfile.ModulePath(text)
	})
	l.npmPackages = l.manifests("package.json", func(file string) string { return repo.root(file).Get("name").String() })
	l.aliases = sync.OnceValue(l.readAliases)
	l.python = sync.OnceValue(l.readPythonLayout)
	return l
}

func (l *loader) manifests(name string, nameIn func(file string) string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		folders := map[string]string{}
		for _, file := range l.whole().Files() {
			if path.Base(file) == name && !foreignFolder.MatchString(file) {
				folders[nameIn(file)] = path.Dir(file)
			}
		}
		return folders
	})
}

func isGo(file string) bool { return strings.HasSuffix(file, ".go") }

func (*loader) Key(file string) string {
	if isGo(file) {
		return path.Dir(file) + "/"
	}
	return file
}

func (l *loader) filesOf(key string) []string {
	if strings.HasSuffix(key, "/") {
		return l.goPackages()[key]
	}
	return []string{key}
}

func (l *loader) Units(key string) []eval.Unit {
	var units []eval.Unit
	for _, file := range l.filesOf(key) {
		switch s := l.repo.summary(file); {
		case s != nil && s.code != nil:
			units = append(units, eval.Unit{Path: file, File: s.code})
		case path.Base(file) == packageFile:
			units = append(units, eval.Unit{Path: file, File: &ir.File{Lang: ir.Python}})
		case isGo(file):
			units = append(units, eval.Unit{Path: file, File: &ir.File{Lang: ir.Go, Problem: &fact.Problem{Message: "cannot be read", Unread: true}}})
		}
	}
	return units
}

func (l *loader) Resolve(from eval.Unit, spec string) (string, bool) {
	switch from.Lang {
	case ir.Go:
		return l.resolveGo(spec)
	case ir.Python:
		return l.resolvePython(from.Path, spec)
	case ir.Shell:
		return l.resolveSourced(from.Path, spec)
	}
	return l.resolveScript(from.Path, spec)
}

func (l *loader) resolveGo(importPath string) (string, bool) {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		folder, found := l.goModules()[module]
		if len(l.goModules()) == 0 && strings.Contains(importPath, ".") && module != importPath {
			folder, found = ".", true // with no go.mod, any start of the path may be the module's name
		}
		if key := path.Join(folder, importPath[len(module):]) + "/"; found && l.goPackages()[key] != nil {
			return key, true
		}
	}
	return "", false
}

// resolveSourced takes whatever is computed in a path for one of the script's own folders.
func (l *loader) resolveSourced(from, spec string) (string, bool) {
	if computed := strings.LastIndex(spec, fact.Hole); computed >= 0 {
		spec = spec[computed+len(fact.Hole):]
	}
	return nearest(from, func(folder string) (string, bool) {
		file := path.Join(folder, spec)
		return file, l.whole().Has(file)
	})
}

func nearest(from string, try func(folder string) (string, bool)) (string, bool) {
	for folder := path.Dir(from); ; folder = path.Dir(folder) {
		if file, ok := try(folder); ok || folder == "." {
			return file, ok
		}
	}
}

func (l *loader) resolveScript(from, spec string) (string, bool) {
	if strings.HasPrefix(spec, ".") {
		return l.scriptAt(path.Join(path.Dir(from), spec))
	}
	if file, ok := l.resolveAlias(from, spec); ok {
		return file, true
	}
	if alias, rest, ok := strings.Cut(spec, "/"); ok && slices.Contains([]string{"@", "~", "#", "src", "$lib"}, alias) {
		return nearest(from, func(folder string) (string, bool) { return l.inPackage(folder, rest) })
	}
	for name := spec; name != "." && name != "/"; name = path.Dir(name) {
		if folder, ok := l.npmPackages()[name]; ok {
			return l.inPackage(folder, spec[len(name):])
		}
	}
	return "", false
}

func (l *loader) inPackage(folder, rest string) (string, bool) {
	for _, sources := range []string{"src", "", "src/lib", "lib"} {
		if file, ok := l.scriptAt(path.Join(folder, sources, rest)); ok {
			return file, true
		}
	}
	return "", false
}

// scriptAt finds the source behind a specifier, which may name the compiled file, or a folder.
func (l *loader) scriptAt(target string) (string, bool) {
	if slices.Contains(scriptExtensions, path.Ext(target)) {
		if l.whole().Has(target) {
			return target, true
		}
		target = strings.TrimSuffix(target, path.Ext(target))
	}
	for _, stem := range []string{target, path.Join(target, "index")} {
		for _, extension := range scriptExtensions {
			if l.whole().Has(stem + extension) {
				return stem + extension, true
			}
		}
	}
	return "", false
}

// prefetch summarises, in parallel, the modules of the files and all that those import.
func (l *loader) prefetch(files []string) {
	seen := map[string]bool{}
	var keys []string
	for _, file := range files {
		keys = append(keys, l.Key(file))
	}
	for len(keys) > 0 {
		var level, unread []string
		for _, key := range keys {
			if !seen[key] {
				seen[key], level = true, append(level, key)
				unread = append(unread, l.filesOf(key)...)
			}
		}
		unread = slices.DeleteFunc(unread, func(file string) bool { return l.repo.summaries[file] != nil })
		l.whole().Scan(unread, func(file string, text []byte, err error) {
			if err == nil {
				l.repo.summarize(file, text)
			}
		})
		keys = nil
		for _, key := range level {
			for _, unit := range l.Units(key) {
				keys = append(keys, l.imports(unit)...)
			}
		}
	}
}

// imports lists the keys of the repo's modules that a file imports.
func (l *loader) imports(unit eval.Unit) []string {
	var keys []string
	for _, imp := range unit.Imports {
		if key, ok := l.Resolve(unit, imp.From); ok {
			keys = append(keys, key)
		}
	}
	return keys
}
