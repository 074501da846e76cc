package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/sdk"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func (s *methodSeeker) importsSDK(unit eval.Unit) bool {
	return slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool { return s.imported(unit, imp.From) != nil }) ||
		unit.File.Any(func(n *ir.Node) bool { return n.Op == ir.Load && s.imported(unit, n.Text) != nil })
}

// imported returns the SDK behind a specifier, or nil.
func (s *methodSeeker) imported(from eval.Unit, spec string) *fact.Reach {
	language, separator := sdk.Languages[from.Lang], "/"
	switch {
	case language == contract.PythonSDK:
		separator = "."
	case from.Lang == ir.Script && strings.HasPrefix(spec, "."):
		return s.importedByPath(from, spec)
	case from.Lang == ir.Script:
		spec = s.manifestOf(from.Path).unaliased(strings.TrimPrefix(spec, "npm:"))
	}
	for name := spec; name != ""; name = name[:max(0, strings.LastIndex(name, separator))] {
		if pkg := s.packages[language+":"+name]; pkg != nil && (from.Lang != ir.Go || name == spec) {
			return &fact.Reach{Step: fact.ImportStep, Name: pkg.Package, Module: strings.ReplaceAll(spec[len(name):], separator, "/")}
		}
	}
	for _, pkg := range s.unnamed {
		if pkg.Language() == language && s.mayName(from, spec, pkg) {
			return &fact.Reach{Step: fact.ImportStep, Name: pkg.Package}
		}
	}
	return nil
}

// importedByPath follows an example's import into the sources of an SDK, or into its build.
func (s *methodSeeker) importedByPath(from eval.Unit, spec string) *fact.Reach {
	target := path.Join(path.Dir(from.Path), spec)
	root, _ := nearest(path.Join(target, "_"), func(folder string) (string, bool) { return folder, s.whole().Has(path.Join(folder, "package.json")) })
	main := s.packages[contract.ScriptSDK+":"+s.root(path.Join(root, "package.json")).Get("name").String()]
	if main == nil && root == "." {
		main = s.packages[contract.ScriptSDK+":"+s.repoName]
	}
	if main == nil || (isAside(target+"/_") && !isAside(root+"/_")) {
		return nil
	}
	file, ok := s.scriptAt(target)
	if first, built, _ := strings.Cut(strings.TrimPrefix(target, root+"/"), "/"); target == root || (slices.Contains(buildFolders, first) && (!ok || onlyMentions(file))) {
		if file, ok = s.sourceOf(root, []string{built}); target == root || built == "" {
			file, ok = main.Place.File, true
		}
	}
	if !ok || onlyMentions(file) || !strings.HasPrefix(file, strings.TrimPrefix(path.Dir(main.Place.File)+"/", "./")) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.packages)) {
		if s.packages[name].Place.File == file && strings.HasPrefix(name, main.Package) {
			return &fact.Reach{Step: fact.ImportStep, Name: name}
		}
	}
	if index, _ := s.inPackage(root, "index"); file == index {
		return &fact.Reach{Step: fact.ImportStep, Name: main.Package}
	}
	return &fact.Reach{Step: fact.ImportStep, Name: main.Package, Module: "/" + strings.TrimSuffix(file, path.Ext(file))}
}
