package extract

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/scriptcli"
)

var buildFolders = []string{"dist", "build", "lib", "out", "bin"}

// scriptCLIs offers the programs in JavaScript and TypeScript.
func (r *Repo) scriptCLIs(best *bestProgram) {
	mayBeScript := func(file string) bool {
		return isScript(file) || (path.Ext(file) == "" && path.Base(path.Dir(file)) == "bin")
	}
	installed := r.npmBins()
	if len(installed) == 0 && best.surface != nil {
		return
	}
	files := r.scriptFiles(mayBeScript, []string{`commander'`, `commander"`, "commander/", "@commander-js/"}, ".command(", ".addCommand(", ".option(", ".addOption(")
	if len(files.importing) > 0 {
		r.offerEntries(best, installed, files)
	}
}

// npmBins lists the programs that the package.json files install.
func (r *Repo) npmBins() (entries []scriptcli.Entry) {
	for _, manifest := range r.ownManifests("package.json") {
		add := func(name, target string) {
			file, _ := sourceLoader{r.loader}.Resolve(eval.Unit{Path: manifest, File: &ir.File{Lang: ir.Script}}, "./"+target)
			entries = withEntry(entries, scriptcli.Entry{Names: []string{name}, File: file, Folder: path.Dir(manifest)})
		}
		bin := r.root(manifest).Get("bin")
		if bin.String() != "" {
			add(path.Base(r.root(manifest).Get("name").String()), bin.Text)
		}
		for _, each := range bin.All() {
			add(each.Key, each.Text)
		}
	}
	return entries
}

// commanderVersion is the least major version that the nearest manifest asks for, or zero.
func (r *Repo) commanderVersion(file string) (major int) {
	nearest(file, func(folder string) (string, bool) {
		manifest := r.root(path.Join(folder, "package.json"))
		wanted := manifest.Get("dependencies").Get("commander").String() + manifest.Get("devDependencies").Get("commander").String()
		if numbers := strings.FieldsFunc(wanted, func(r rune) bool { return !unicode.IsDigit(r) }); len(numbers) > 0 {
			major, _ = strconv.Atoi(numbers[0])
		}
		return "", wanted != ""
	})
	return major
}

// sourceLoader follows a path into a build folder back to its source.
type sourceLoader struct{ *loader }

func (l sourceLoader) Resolve(from eval.Unit, spec string) (string, bool) {
	if from.Lang != ir.Script || !strings.HasPrefix(spec, ".") {
		return l.loader.Resolve(from, spec)
	}
	target := path.Join(path.Dir(from.Path), spec)
	file, found := l.scriptAt(target)
	if !found && path.Ext(target) == "" && l.whole().Has(target) {
		return target, true
	}
	parts := strings.Split(target, "/")
	for i := len(parts) - 1; i >= 0 && (!found || onlyMentions(file)); i-- {
		if !slices.Contains(buildFolders, parts[i]) {
			continue
		}
		for _, sources := range []string{"src", ""} {
			if source, ok := l.scriptAt(path.Join(path.Join(parts[:i]...), sources, path.Join(parts[i+1:]...))); ok && source != from.Path {
				return source, true
			}
		}
	}
	return file, found
}
