package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/sdk"
)

// looseEntries takes each module for an entry, where no manifest names one. An index stands for the others.
func (r *Repo) looseEntries(files []string, repo string) (entries []sdk.Entry) {
	name := r.root("package.json").Get("name").String()
	script := sdk.Entry{Package: contract.ScriptSDK + ":" + cmp.Or(name, repo), Unnamed: name == ""}
	if script.File, _ = r.inPackage(".", "index"); slices.Contains(files, script.File) {
		return []sdk.Entry{script}
	}
	for _, file := range files {
		switch stem := strings.TrimPrefix(strings.TrimSuffix(file, path.Ext(file)), "src/"); {
		case isScript(file) && !strings.Contains(stem, "."):
			script.File = file
			entries = append(entries, script)
		case path.Ext(file) == ".py" && !strings.Contains("/"+stem, "/_") && stem != "setup":
			entries = append(entries, sdk.Entry{Package: contract.PythonSDK + ":" + strings.ReplaceAll(stem, "/", "."), File: file})
		}
	}
	// The first entry is where the package is said to lie.
	slices.SortStableFunc(entries, func(a, b sdk.Entry) int { return strings.Count(a.File, "/") - strings.Count(b.File, "/") })
	return entries
}

// anySDKWords are in the names of many packages and their classes.
var anySDKWords = strings.Fields("client sdk api js ts node core http")

// mayName reports whether an import is of a package that no manifest names. It must take something
// that the package has, and either be spelled like it or stand in the package's own pages.
func (s *methodSeeker) mayName(from eval.Unit, spec string, pkg *contract.Method) bool {
	return slices.ContainsFunc(from.Imports, func(imp ir.Import) bool {
		if imp.From != spec || from.Lang == ir.Go {
			return imp.From == spec && imp.Local == pkg.ImportName() && strings.Contains(spec, ".")
		}
		own := contract.Words(imp.Name + " " + pkg.Owner)
		isAlike := path.Base(spec) == pkg.Owner || slices.ContainsFunc(contract.Words(spec), func(word string) bool {
			return slices.Contains(own, word) && !slices.Contains(anySDKWords, word)
		})
		return s.Members[pkg.Package][imp.Name] && imp.Name != ir.DefaultExport && (isAlike || (pkg.Owner == s.repoName && isPage(from.Path)))
	})
}
