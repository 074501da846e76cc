package extract

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/sdk"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.MethodKind}, declare: declareMethods, seek: seekMethods})
}

// wrapperDepth is how many imports may lie between a call and the file that imports the SDK.
const wrapperDepth = 2

// methodSeeker finds the uses of SDKs in code and in documents.
type methodSeeker struct {
	*usesRun
	packages map[string]*contract.Method
	// unnamed are those of them that no manifest names.
	unnamed   []*contract.Method
	languages []string
	// imports are the words without which code does not import an SDK, and names those without which a document is of no interest.
	imports []string
	names   map[string]bool
	// ownSources are the modules in which this very repo declares methods.
	ownSources map[string]bool
	code       []string
	pages      []methodPage
	manifests  map[string]*manifest
}

type methodPage struct {
	file     string
	passages []*ir.Passage
}

func seekMethods(run *usesRun) seeker {
	s := &methodSeeker{usesRun: run, packages: map[string]*contract.Method{}, names: map[string]bool{}, ownSources: map[string]bool{}, manifests: map[string]*manifest{}}
	for _, m := range contract.All[*contract.Method](&run.Declared) {
		if m.Form == contract.Package {
			s.packages[m.Package], s.languages = m, append(s.languages, m.Language())
			s.imports = append(s.imports, golang.Unversioned(m.ImportName()))
		}
		if m.Unnamed {
			s.unnamed = append(s.unnamed, m)
		}
		if m.Owner == run.Uses.Repo {
			s.ownSources[run.Key(m.Place.File)] = true
		}
		s.names[m.Name] = true
	}
	if len(s.packages) == 0 {
		return nil
	}
	for _, pkg := range s.unnamed {
		for _, m := range contract.NewSDKs(&run.Declared).Members(pkg) {
			s.imports = append(s.imports, m.Name)
		}
	}
	for _, file := range run.files.Files() {
		if path.Base(file) == "package.json" && !onlyMentions(file) {
			s.imports = slices.AppendSeq(s.imports, maps.Keys(s.manifestAt(path.Dir(file)).aliases))
		}
	}
	slices.Sort(s.imports)
	s.imports = slices.DeleteFunc(slices.Compact(slices.Clone(s.imports)), func(name string) bool { return slices.Contains(s.imports, path.Dir(name)) })
	return s
}

func (s *methodSeeker) wants(file string, text []byte) bool {
	switch extension := path.Ext(file); {
	case isData(file) || extension == ".toml":
		return false
	case isProgram(file):
		// An SDK's own examples may import it by a path.
		byPath := len(s.ownSources) > 0 && (isAside(file) || !strings.Contains(file, "/")) && containsAny(text, []string{`"..`, `'..`, `"./`, `'./`})
		return (byPath || containsAny(text, s.imports)) && !s.isSDKSource(file)
	}
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || r == '-' || !isNameByte(byte(r)) }) {
		if s.names[string(word)] {
			return true
		}
	}
	return containsAny(text, s.imports)
}

// isSDKSource reports whether a file is part of an SDK that the repo declares, and so no use of it.
func (s *methodSeeker) isSDKSource(file string) bool {
	if isGo(file) || isAside(file) {
		return s.ownSources[s.Key(file)]
	}
	for _, pkg := range s.packages {
		if folder := path.Dir(pkg.Place.File); pkg.Owner == s.Uses.Repo && pkg.Language() != contract.GoSDK && (folder == "." || strings.HasPrefix(file, folder+"/")) {
			return true
		}
	}
	return s.ownSources[file]
}

func (s *methodSeeker) read(file string, summary *summary) {
	if summary.document != nil {
		s.pages = append(s.pages, methodPage{file, summary.document.Passages})
	} else if unit := (eval.Unit{Path: file, File: summary.code}); summary.code != nil && s.importsSDK(unit) {
		s.code = append(s.code, file)
	}
}

// nearLoader keeps to the modules that may hand on a value of an SDK.
type nearLoader struct {
	*loader
	keys map[string]bool
}

func (l nearLoader) Resolve(from eval.Unit, spec string) (string, bool) {
	key, ok := l.loader.Resolve(from, spec)
	return key, ok && l.keys[key]
}

func (s *methodSeeker) finish() {
	near, done, level := nearLoader{s.loader, map[string]bool{}}, map[string]bool{}, s.code
	for depth := 0; len(level) > 0; depth++ {
		for _, file := range level {
			near.keys[s.Key(file)], done[file] = true, true
		}
		if depth == wrapperDepth {
			break
		}
		level = slices.DeleteFunc(s.importers(level, done), s.isSDKSource)
	}
	tracer, found := sdk.NewTracer(near, s.imported), &s.Methods
	for _, file := range slices.Sorted(maps.Keys(done)) {
		requires := s.manifestOf(file).requires
		for _, use := range tracer.Code(file) {
			use.Requires = requires
			found.Uses = append(found.Uses, use)
		}
	}
	for _, in := range s.readPages() {
		found.Uses, found.Bindings, found.Listed = append(found.Uses, in.Uses...), append(found.Bindings, in.Bindings...), append(found.Listed, in.Listed...)
	}
}

func (s *methodSeeker) readPages() []fact.Methods {
	var mutex sync.Mutex
	imported := func(from eval.Unit, spec string) *fact.Reach {
		mutex.Lock()
		defer mutex.Unlock()
		return s.imported(from, spec)
	}
	return iter.Map(s.pages, func(page *methodPage) fact.Methods {
		return sdk.Document(page.file, page.passages, s.languages, imported)
	})
}
