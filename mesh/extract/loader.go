package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// loader resolves imports within a repo. A Go package's key is its folder and a slash.
type loader struct {
	repo  *Repo
	whole func() Files
	// learnt holds what each language has worked out about the repo's layout.
	learnt lazy.Table
	// resolved holds the resolution of each specifier.
	resolved sync.Map
}

// A specifier means the same in all files of a folder.
type specifier struct {
	lang         ir.Lang
	folder, text string
}

type resolution struct {
	key string
	ok  bool
}

func newLoader(repo *Repo, whole func() Files) *loader {
	return &loader{repo: repo, whole: sync.OnceValue(whole)}
}

// manifests lists the folder of each manifest, by the name that it gives its package.
func (l *loader) manifests(name string, nameIn func(file string) string) map[string]string {
	return lazy.Get(&l.learnt, name, func() map[string]string {
		folders := map[string]string{}
		for _, file := range named(l.whole(), name) {
			if !isForeign(file) {
				folders[nameIn(file)] = path.Dir(file)
			}
		}
		return folders
	})
}

func (*loader) Key(file string) string {
	if isGo(file) {
		return path.Dir(file) + "/"
	}
	return file
}

func (l *loader) filesOf(key string) []string {
	if strings.HasSuffix(key, "/") {
		return l.goPackage(key)
	}
	return []string{key}
}

func (l *loader) Units(key string) []eval.Unit {
	var units []eval.Unit
	for _, file := range l.filesOf(key) {
		switch s := l.repo.summary(file); {
		case s != nil && s.code != nil:
			units = append(units, eval.Unit{Path: file, File: s.code})
		case isGo(file):
			units = append(units, eval.Unit{Path: file, File: &ir.File{Lang: ir.Go, Problem: &fact.Problem{Message: "cannot be read", Unread: true}}})
		case !l.whole().Has(file) && languageOf(file, nil) != nil: // a package that is only a folder
			units = append(units, eval.Unit{Path: file, File: &ir.File{Lang: languageOf(file, nil).lang}})
		}
	}
	return units
}

func (l *loader) Resolve(from eval.Unit, spec string) (string, bool) {
	asked := specifier{from.Lang, path.Dir(from.Path), spec}
	known, isKnown := l.resolved.Load(asked)
	if !isKnown {
		key, ok := byLang[from.Lang].resolve(l, from.Path, spec)
		known, _ = l.resolved.LoadOrStore(asked, resolution{key, ok})
	}
	return known.(resolution).key, known.(resolution).ok
}

func nearest(from string, try func(folder string) (string, bool)) (string, bool) {
	for folder := path.Dir(from); ; folder = path.Dir(folder) {
		if file, ok := try(folder); ok || folder == "." {
			return file, ok
		}
	}
}

// prefetch summarises, in parallel, the modules of the files and all that those import. It returns their keys.
func (l *loader) prefetch(files []string) (seen map[string]bool) {
	seen = map[string]bool{}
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
	return seen
}

// importsAny reports whether a file is, or leads by its imports to, one that has a problem.
func (l *loader) importsAny(file string, problems []fact.Problem) bool {
	if len(problems) == 0 {
		return false
	}
	reached := l.prefetch([]string{file})
	return slices.ContainsFunc(problems, func(problem fact.Problem) bool { return reached[l.Key(problem.Place.File)] })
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
