package extract

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

func init() {
	register(&language{
		files: map[string]summarizer{".go": code(golang.Summarize)},
		lang:  ir.Go, fences: "go golang", syntax: ir.GoCode, snippet: golang.SummarizeSnippet,
		resolve:    func(l *loader, _, spec string) (string, bool) { return l.resolveGo(spec) },
		importedAs: func(l *loader, file string) []string { return []string{l.repo.programName(file)} },
	})
}

func isGo(file string) bool { return strings.HasSuffix(file, ".go") }

// goPackage lists the files of a package.
func (l *loader) goPackage(key string) []string {
	return lazy.Get(&l.learnt, key, func() []string {
		return slices.DeleteFunc(selected(l.whole(), memo.Selection{Folder: strings.TrimSuffix(key, "/"), Endings: []string{".go"}}), func(file string) bool {
			return !isGo(file) || strings.HasSuffix(file, "_test.go")
		})
	})
}

func (l *loader) goModules() map[string]string {
	return l.manifests("go.mod", func(file string) string {
		text, _ := l.whole().Read(file)
		return modfile.ModulePath(text)
	})
}

func (l *loader) resolveGo(importPath string) (string, bool) {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		folder, found := l.goModules()[module]
		if len(l.goModules()) == 0 && strings.Contains(importPath, ".") && module != importPath {
			folder, found = ".", true // with no go.mod, any start of the path may be the module's name
		}
		if key := path.Join(folder, importPath[len(module):]) + "/"; found && len(l.goPackage(key)) > 0 {
			return key, true
		}
	}
	return "", false
}
