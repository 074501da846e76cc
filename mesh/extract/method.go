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

// methodTerms are what a search needs to know of the SDKs.
type methodTerms struct {
	// Packages are in the order of their declarations, and have no line.
	Packages []*contract.Method
	// Members holds the names in each package that no manifest names.
	Members map[string]map[string]bool
	// Sources holds, for each repo, the modules in which it declares methods.
	Sources map[string]map[string]bool
}

// methodNames are the words without which a document that imports no SDK is of no interest.
type methodNames map[string]bool

func distilMethods(d *Declared) methodTerms {
	terms := methodTerms{Members: map[string]map[string]bool{}, Sources: map[string]map[string]bool{}}
	for _, symbol := range d.Symbols[contract.MethodKind] {
		m := symbol.(*contract.Method)
		if m.Form == contract.Package {
			named := contract.Named{Package: m.Package, Name: m.Name, Owner: m.Owner, Place: fact.Place{File: m.Place.File}}
			terms.Packages = append(terms.Packages, &contract.Method{Named: named, Form: m.Form, Unnamed: m.Unnamed})
		}
		if m.Unnamed {
			terms.Members[m.Package] = map[string]bool{}
		}
		if terms.Sources[m.Owner] == nil {
			terms.Sources[m.Owner] = map[string]bool{}
		}
		terms.Sources[m.Owner][(*loader).Key(nil, m.Place.File)] = true
	}
	for _, symbol := range d.Symbols[contract.MethodKind] {
		if m := symbol.(*contract.Method); terms.Members[m.Package] != nil && m.Type == "" && m.Form != contract.Package {
			terms.Members[m.Package][m.Name] = true
		}
	}
	return terms
}

// methodSeeker finds the uses of SDKs in code and in documents.
type methodSeeker struct {
	*Repo
	methodTerms
	repoName string
	packages map[string]*contract.Method
	// unnamed are those of them that no manifest names.
	unnamed   []*contract.Method
	languages []string
	// imports are the words without which code does not import an SDK.
	imports []string
	names   methodNames
	// ownSources are the modules in which this very repo declares methods.
	ownSources map[string]bool
	manifests  map[string]*manifest
}

func (t methodTerms) seeker(r *Repo, repo string) *methodSeeker {
	s := &methodSeeker{Repo: r, methodTerms: t, repoName: repo, ownSources: t.Sources[repo], packages: map[string]*contract.Method{}, manifests: map[string]*manifest{}}
	for _, m := range t.Packages {
		s.packages[m.Package], s.languages = m, append(s.languages, m.Language())
		if m.Unnamed {
			s.unnamed = append(s.unnamed, m)
		}
	}
	return s
}

func seekMethods(scope *Scope) *search {
	terms, digest := termsOf(scope.Declared, distilMethods)
	if len(terms.Packages) == 0 {
		return nil
	}
	names, namesDigest := termsOf(scope.Declared, func(d *Declared) methodNames {
		names := methodNames{}
		for _, symbol := range d.Symbols[contract.MethodKind] {
			names[symbol.Base().Name] = true
		}
		return names
	})
	var imports []string
	return &search{isSpelled: true, sweep: &sweep{
		key: []any{"methods", digest, namesDigest},
		start: func(e *Extractor) any {
			imports = recall(e, func(r *Repo) []string { return terms.seeker(r, scope.Repo).importWords() }, "imports", digest)
			return imports
		},
		reads: func(file string) bool { return !isData(file) && path.Ext(file) != ".toml" },
		in: func(r *Repo, files []string) findings {
			s := terms.seeker(r, scope.Repo)
			s.imports, s.names = imports, names
			return s.in(files)
		},
		finish: func(e *Extractor, found *findings) {
			if len(found.Importers) > 0 {
				trace := func(r *Repo) []fact.MethodUse { return terms.seeker(r, scope.Repo).trace(found.Importers) }
				found.Methods.Uses = append(recall(e, trace, "traced", digest, scope.Repo, found.Importers), found.Methods.Uses...)
			}
		},
	}}
}

func (s *methodSeeker) importWords() (words []string) {
	for _, m := range s.Packages {
		words = slices.AppendSeq(append(words, golang.Unversioned(m.ImportName())), maps.Keys(s.Members[m.Package]))
	}
	for _, file := range named(s.files, "package.json") {
		if !onlyMentions(file) {
			words = slices.AppendSeq(words, maps.Keys(s.manifestAt(path.Dir(file)).aliases))
		}
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(slices.Clone(words)), func(name string) bool { return slices.Contains(words, path.Dir(name)) })
}

func (s *methodSeeker) wants(file string, text []byte) bool {
	if isProgram(file) {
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
		if folder := path.Dir(pkg.Place.File); pkg.Owner == s.repoName && pkg.Language() != contract.GoSDK && (folder == "." || strings.HasPrefix(file, folder+"/")) {
			return true
		}
	}
	return s.ownSources[file]
}

// in reads the documents among some files, and lists the programs that import an SDK.
func (s *methodSeeker) in(files []string) (found findings) {
	var pages []string
	problems := s.readWanted(files, s.wants, func(file string, summary *summary) {
		if summary.document != nil {
			pages = append(pages, file)
		} else if unit := (eval.Unit{Path: file, File: summary.code}); summary.code != nil && s.importsSDK(unit) {
			found.Importers = append(found.Importers, file)
		}
	})
	for _, methods := range s.readPages(pages) {
		found.add(findings{Uses: fact.Uses{Methods: methods}})
	}
	found.Problems = problems
	return found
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

// trace follows the SDKs through the programs that import one, and through those that import them.
func (s *methodSeeker) trace(importers []string) (uses []fact.MethodUse) {
	near, done, level := nearLoader{s.loader, map[string]bool{}}, map[string]bool{}, importers
	for depth := 0; len(level) > 0; depth++ {
		for _, file := range level {
			near.keys[s.Key(file)], done[file] = true, true
		}
		if depth == wrapperDepth {
			break
		}
		level = slices.DeleteFunc(s.importers(level, done), s.isSDKSource)
	}
	tracer := sdk.NewTracer(near, s.imported)
	for _, file := range slices.Sorted(maps.Keys(done)) {
		requires := s.manifestOf(file).requires
		for _, use := range tracer.Code(file) {
			use.Requires = requires
			uses = append(uses, use)
		}
	}
	return uses
}

func (s *methodSeeker) readPages(files []string) []fact.Methods {
	pages := make([]*ir.Document, len(files))
	for i, file := range files {
		pages[i] = s.summaries[file].document
	}
	var mutex sync.Mutex
	imported := func(from eval.Unit, spec string) *fact.Reach {
		mutex.Lock()
		defer mutex.Unlock()
		return s.imported(from, spec)
	}
	found := make([]fact.Methods, len(files))
	iter.ForEachIdx(files, func(i int, file *string) { found[i] = sdk.Document(*file, pages[i].Passages, s.languages, imported) })
	return found
}
