package extract

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// evaluate runs the candidates, then the files that may call into them, and so on.
func (run *usesRun) evaluate(files []string) {
	done, shared := run.progress.Done, run.progress.Shared
	for len(files) > 0 {
		var fresh []string
		for _, file := range files {
			done[file] = true
			passesOn := false
			if !run.earlier.Done[file] {
				var err error
				passesOn, err = run.finder.File(file, run.entries[file])
				run.Problems = append(run.Problems, fact.Unfollowed(file, err)...)
			}
			if !run.earlier.Shared[file] && (passesOn || run.holdsName(file)) {
				fresh, shared[file] = append(fresh, file), true
			}
		}
		// A barrel may have been run before the file that it passes on.
		for grown := true; grown; {
			grown = false
			for file := range done {
				if !shared[file] && !run.earlier.Shared[file] && run.handsOn(file, shared) {
					fresh, shared[file], grown = append(fresh, file), true, true
				}
			}
		}
		files = run.importers(fresh, done)
		run.Problems = append(run.Problems, run.problems(files)...)
	}
}

// holdsName reports whether a file holds a string that others may build a call from.
// The pass over words has its own rule for a flag or a command.
func (run *usesRun) holdsName(file string) bool {
	return run.summaries[file].code.Any(func(n *ir.Node) bool {
		return n.Op == ir.Str && (slices.Contains(run.Programs, path.Base(n.Text)) || (slices.Contains(run.Words, n.Text) && (run.pass != wordsPass || n.Text[0] == '/')) ||
			(!strings.Contains(n.Text, " ") && run.namesResource([]byte(`"`+n.Text))))
	})
}

// handsOn reports whether a script may export what it has from a shared file:
// as it is, as an instance or a subclass, or in a constant.
func (run *usesRun) handsOn(file string, shared map[string]bool) bool {
	unit := eval.Unit{Path: file, File: run.summaries[file].code}
	if unit.Lang == ir.Go || unit.Lang == ir.Shell {
		return false
	}
	isShared := func(spec string) bool { key, _ := run.Resolve(unit, spec); return shared[key] }
	onlyCalled := map[string]bool{}
	for _, imp := range unit.Imports {
		if slices.ContainsFunc(imp.Modules(unit.Lang), isShared) && (imp.Local != "" || unit.Lang == ir.Script) {
			onlyCalled[imp.Local] = false
		}
	}
	escapes := false
	var visit func(n *ir.Node, inFunction bool)
	visit = func(n *ir.Node, inFunction bool) {
		n.Walk(func(n *ir.Node) bool {
			_, imported := onlyCalled[n.Text]
			switch {
			case n.Op == ir.Func && !inFunction:
				visit(n, true)
				return false
			case inFunction && (n.Op == ir.New || (n.Op == ir.Call && unit.Lang == ir.Python && n.Kid(0).Text != strings.ToLower(n.Kid(0).Text))):
				visit(n.Kid(0), false)
			case n.Op == ir.Name && imported:
				onlyCalled[n.Text], escapes = true, escapes || !inFunction
			case n.Op == ir.Load && unit.CommonJS:
				escapes = escapes || isShared(n.Text)
			}
			return !escapes
		})
	}
	visit(ir.Make(ir.Sequence, "", unit.Body...), false)
	for _, called := range onlyCalled {
		escapes = escapes || !called // never named again, so it is a re-export
	}
	return escapes
}

// modulesOf returns the keys of the files' modules, and the words that an import of one holds.
func (r *Repo) modulesOf(files []string) (keys, names map[string]bool) {
	keys, names = map[string]bool{}, map[string]bool{}
	for _, file := range files {
		keys[r.Key(file)] = true
		for _, name := range r.importedAs(file) {
			names[name] = true
		}
	}
	return keys, names
}

// importers lists the files, other than those done, that may import one of files.
func (r *Repo) importers(files []string, done map[string]bool) []string {
	return r.importersAmong(files, func(file string, _ []byte) bool { return !done[file] })
}

func (r *Repo) importersAmong(files []string, wanted func(file string, text []byte) bool) []string {
	if len(files) == 0 {
		return nil
	}
	keys, names := r.modulesOf(files)
	found, _ := r.candidates(r.mayBeImporters(keys, names), func(file string, text []byte) bool {
		if !wanted(file, text) || (!keys[r.Key(file)] && !spellsImport(file, text, names)) || isMinified(file, text) {
			return false
		}
		s := r.summarize(file, text)
		return s != nil && s.code != nil
	})
	return slices.DeleteFunc(found, func(file string) bool { return !keys[r.Key(file)] && !r.mayImport(file, keys, names) })
}

// mayBeImporters lists the programs that lie in one of the modules, or may spell one of their names.
func (r *Repo) mayBeImporters(keys, names map[string]bool) []string {
	files, isNarrowed := r.mayHold(slices.Sorted(maps.Keys(names)), notCode...)
	if isNarrowed {
		files = slices.Clone(files)
		for key := range keys {
			files = append(files, slices.DeleteFunc(slices.Clone(r.filesOf(key)), func(file string) bool { return !r.files.Has(file) })...)
		}
		files = slices.Compact(slices.Sorted(slices.Values(files)))
	}
	return ownAmong(files, isProgram)
}

// mayImport weeds out files that only spell a module's name, or import another of that name.
func (r *Repo) mayImport(file string, keys, names map[string]bool) bool {
	unit := eval.Unit{Path: file, File: r.summaries[file].code}
	leads := func(spec string) bool {
		key, resolved := r.Resolve(unit, spec)
		return keys[key] || (!resolved && names[stemOf(spec)] && unit.Lang != ir.Python)
	}
	return unit.Problem != nil || slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool { return slices.ContainsFunc(imp.Modules(unit.Lang), leads) }) ||
		unit.File.Any(func(n *ir.Node) bool {
			return (n.Op == ir.Load && leads(n.Text)) || (n.Op == ir.Builtin && n.Text == ir.Include)
		})
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (r *Repo) importedAs(file string) []string {
	if l := languageOf(file, nil); l != nil && l.importedAs != nil {
		return l.importedAs(r.loader, file)
	}
	return []string{stemOf(file)}
}

func spellsImport(file string, text []byte, names map[string]bool) bool {
	if l := languageOf(file, text); l != nil && l.namesModule != nil {
		return l.namesModule(text, names)
	}
	return namesModule(text, names)
}

// namesModule reports whether text holds a path or a quoted name that ends in one of names.
func namesModule(text []byte, names map[string]bool) bool {
	for name := range names {
		for at := 0; name != ""; {
			found := bytes.Index(text[at:], []byte(name))
			if found < 0 {
				break
			}
			start := at + found
			at = start + len(name)
			if start > 0 && at < len(text) && startsSpecifier(text[:start]) && endsSpecifier().Match(text[at:min(len(text), at+7)]) {
				return true
			}
		}
	}
	return false
}

var endsSpecifier = lazy.Regexp(`^(?:["']|\.(?:[cm]?[jt]sx?["']|(?:ba|z)?sh\b))`)

// startsSpecifier reports whether a module's name may follow: after a folder, or a word that imports.
func startsSpecifier(before []byte) bool {
	lead := bytes.TrimRight(before, "\"' (")
	return before[len(before)-1] == '/' || slices.ContainsFunc([]string{"from", "import", "require", "source", "."}, func(word string) bool {
		return len(lead) < len(before) && bytes.HasSuffix(lead, []byte(word))
	})
}
