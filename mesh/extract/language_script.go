package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var scriptExtensions = []string{".ts", ".tsx", ".js", ".mjs", ".cjs", ".mts", ".cts", ".jsx"}

func init() {
	register(&language{
		files: map[string]summarizer{
			".ts .mts .cts":           code(typescript.Summarize),
			".tsx .js .jsx .mjs .cjs": code(typescript.SummarizeJSX),
			".vue .svelte":            code(typescript.SummarizeComponent),
		},
		lang: ir.Script, interpreters: "node bun deno tsx zx", script: ".js",
		// A fragment leaves out the functions that would show what its lists are for.
		fences: "ts typescript tsx js javascript jsx mjs", syntax: ir.ScriptCode, trust: fact.Loose, snippet: typescript.SummarizeSnippet,
		resolve: (*loader).resolveScript, importedAs: (*loader).scriptNames,
	})
}

func (l *loader) npmPackages() map[string]string {
	return l.manifests("package.json", func(file string) string { return l.repo.root(file).Get("name").String() })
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
	if isScript(target) {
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

// scriptNames lists the words that an import of the file may end with.
func (l *loader) scriptNames(file string) []string {
	stem := stemOf(file)
	names := []string{stem}
	for _, alias := range l.aliases() {
		if target, ok := l.scriptAt(alias.target); ok && target == file {
			names = append(names, path.Base(alias.pattern))
		}
	}
	if stem != "index" {
		return names
	}
	names = append(names, path.Base(path.Dir(file)), ".", "..", "./", "../")
	for name, folder := range l.npmPackages() {
		if name != "" && (path.Dir(file) == folder || path.Dir(file) == path.Join(folder, "src")) {
			names = append(names, path.Base(name))
		}
	}
	return names
}

// A script of at least minBundle bytes whose lines average minifiedLine was made by a bundler.
const (
	minBundle    = 8 << 10
	minifiedLine = 500
)

func isMinified(file string, text []byte) bool {
	return len(text) >= minBundle && strings.HasSuffix(file, "js") && len(text) > minifiedLine*bytes.Count(text, []byte("\n"))
}

func isScript(file string) bool { return slices.Contains(scriptExtensions, path.Ext(file)) }
