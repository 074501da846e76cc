package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

const packageFile = "__init__.py"

func init() {
	register(&language{
		files: map[string]summarizer{".py": code(python.Summarize)},
		lang:  ir.Python, interpreters: "python pypy uv", script: ".py",
		fences: "python py python3 pycon", syntax: ir.PythonCode, trust: fact.Loose, snippet: python.SummarizeSnippet,
		resolve: (*loader).resolvePython, importedAs: pythonNames, namesModule: importsOneOf,
	})
}

func pythonNames(_ *loader, file string) []string {
	if path.Base(file) == packageFile {
		return []string{path.Base(path.Dir(file)), ". import"}
	}
	return []string{stemOf(file)}
}

// importsOneOf looks for the names in a file's import statements.
func importsOneOf(text []byte, names map[string]bool) bool {
	continued := false
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if !continued && !bytes.HasPrefix(line, []byte("from ")) && !bytes.HasPrefix(line, []byte("import ")) {
			continue
		}
		for name := range names {
			if bytes.Contains(line, []byte(name)) {
				return true
			}
		}
		continued = (continued || bytes.ContainsAny(line, `(\`)) && !bytes.Contains(line, []byte(")"))
	}
	return false
}

// pythonLayout is where a repo keeps its Python.
type pythonLayout struct {
	// folders hold some, at any depth; roots lists, for the name of each top-level package, the folders that it lies in.
	folders map[string]bool
	roots   map[string][]string
}

func (l *loader) python() pythonLayout { return lazy.Get(&l.learnt, "Python", l.readPythonLayout) }

func (l *loader) readPythonLayout() pythonLayout {
	layout := pythonLayout{map[string]bool{}, map[string][]string{}}
	for _, file := range selected(l.whole(), memo.Selection{Endings: []string{".py"}}) {
		if path.Ext(file) != ".py" || onlyMentions(file) {
			continue
		}
		for folder := path.Dir(file); !layout.folders[folder]; folder = path.Dir(folder) {
			layout.folders[folder] = true
		}
		if root := path.Dir(path.Dir(file)); path.Base(file) == packageFile && !l.isPackage(root) {
			name := path.Base(path.Dir(file))
			layout.roots[name] = append(layout.roots[name], root)
		}
	}
	return layout
}

func (l *loader) isPackage(folder string) bool { return l.whole().Has(path.Join(folder, packageFile)) }

// resolvePython looks beside the script or its outermost package, then further up, then for a package that is installed from this repo.
func (l *loader) resolvePython(from, spec string) (string, bool) {
	name := strings.TrimLeft(spec, ".")
	below := strings.ReplaceAll(name, ".", "/")
	if dots := len(spec) - len(name); dots > 0 {
		return l.pythonAt(path.Join(path.Dir(from), strings.Repeat("../", dots-1), below), true)
	}
	top, _, _ := strings.Cut(name, ".")
	under := func(bare bool) (string, bool) {
		return nearest(from, func(folder string) (string, bool) {
			if file, ok := l.pythonAt(path.Join(folder, below), bare); ok && (folder == "." || !l.isPackage(folder) || (bare && l.python().folders[path.Join(folder, top)])) {
				return file, true
			}
			return l.pythonAt(path.Join(folder, "src", below), bare)
		})
	}
	if file, ok := under(false); ok {
		return file, true
	}
	// Of two packages with one name, neither is known to be the one that is meant.
	if roots := l.python().roots[top]; len(roots) == 1 {
		return l.pythonAt(path.Join(roots[0], below), true)
	}
	// A library comes before a mere folder of its name.
	if slices.Contains(strings.Fields("os subprocess asyncio sh http urllib requests httpx aiohttp click mcp"), top) {
		return "", false
	}
	return under(true)
}

// pythonAt finds a module. A bare folder is a package too, and has the key of the __init__.py that it lacks.
func (l *loader) pythonAt(target string, bare bool) (string, bool) {
	if !l.isPackage(target) && l.whole().Has(target+".py") {
		return target + ".py", true
	}
	return path.Join(target, packageFile), l.isPackage(target) || (bare && l.python().folders[target])
}
