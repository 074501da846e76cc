package extract

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/scriptcli"
)

// maxGuessedEntries bounds the files that are tried as a program's start when no manifest names one.
const maxGuessedEntries = 24

var buildFolders = []string{"dist", "build", "lib", "out", "bin"}

// scriptFiles are the files of one language that matter to its CLIs.
type scriptFiles struct {
	importing []string // a CLI library
	declaring []string // a command or a flag, by the look of them
}

func (r *Repo) scriptFiles(isOwn func(string) bool, imports func(text []byte) bool, declarers ...string) (found scriptFiles) {
	var mutex sync.Mutex
	found.importing, _ = r.candidates(r.ownFiles(isOwn), func(file string, text []byte) bool {
		if isMinified(file, text) {
			return false
		}
		if containsAny(text, declarers) {
			mutex.Lock()
			defer mutex.Unlock()
			found.declaring = append(found.declaring, file)
		}
		return imports(text)
	})
	slices.Sort(found.declaring)
	return found
}

// scriptCLIs offers the programs in JavaScript and TypeScript.
func (r *Repo) scriptCLIs(best *bestProgram) {
	isScript := func(file string) bool {
		return slices.Contains(scriptExtensions, path.Ext(file)) || (path.Ext(file) == "" && path.Base(path.Dir(file)) == "bin")
	}
	installed := r.npmBins()
	if len(installed) == 0 && best.surface != nil {
		return
	}
	files := r.scriptFiles(isScript, func(text []byte) bool {
		return bytes.Contains(text, []byte("commander")) && containsAny(text, []string{`commander'`, `commander"`, "commander/", "@commander-js/"})
	}, ".command(", ".addCommand(", ".option(", ".addOption(")
	if len(files.importing) > 0 {
		r.offerEntries(best, installed, files)
	}
}

// offerEntries evaluates the programs that manifests install. If none parses its arguments, it tries the files that use a library.
func (r *Repo) offerEntries(best *bestProgram, installed []scriptcli.Entry, files scriptFiles) {
	isWanted := func(name string) bool { return slices.Contains(best.names, name) }
	if named := slices.DeleteFunc(slices.Clone(installed), func(e scriptcli.Entry) bool { return !slices.ContainsFunc(e.Names, isWanted) }); len(named) > 0 {
		installed = named
	}
	var ran, built bestProgram
	ran.names, built.names = best.names, best.names
	try := func(entry scriptcli.Entry) {
		folder := r.packageFolder(entry.File)
		entry.Nearby = slices.DeleteFunc(slices.Clone(files.declaring), func(file string) bool {
			return r.packageFolder(file) != folder || exampleFolder.MatchString(file)
		})
		if wanted := slices.IndexFunc(entry.Names, isWanted); wanted >= 0 {
			entry.Names = entry.Names[wanted : wanted+1]
		}
		entry.Commander = r.commanderVersion(entry.File)
		if surface, runs, problems := scriptcli.Extract(sourceLoader{r.loader}, entry); runs {
			ran.offer(surface, problems)
		} else {
			built.offer(surface, problems)
		}
	}
	for _, entry := range installed {
		if entry.File != "" {
			try(entry)
		}
	}
	if ran.surface == nil && best.surface == nil {
		guesses := slices.DeleteFunc(slices.Clone(files.importing), helperFolder.MatchString)
		if len(guesses) == 0 {
			guesses = files.importing
		}
		slices.SortStableFunc(guesses, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		for _, file := range guesses[:min(len(guesses), maxGuessedEntries)] {
			entry := scriptcli.Entry{File: file}
			for _, other := range installed {
				if other.Folder == r.packageFolder(file) {
					entry.Names = append(entry.Names, other.Names...)
				}
			}
			try(entry)
		}
	}
	if ran.surface == nil {
		ran = built
	}
	best.offer(ran.surface, ran.problems)
}

// packageFolder is the nearest folder above a file that has a manifest.
func (r *Repo) packageFolder(file string) string {
	folder, _ := nearest(file, func(folder string) (string, bool) {
		return folder, slices.ContainsFunc(append([]string{"package.json"}, pythonManifests...), func(name string) bool {
			return r.whole().Has(path.Join(folder, name))
		})
	})
	return folder
}

// npmBins lists the programs that the package.json files install.
func (r *Repo) npmBins() (entries []scriptcli.Entry) {
	for _, manifest := range r.ownFiles(func(file string) bool { return path.Base(file) == "package.json" && !exampleFolder.MatchString(file) }) {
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

// withEntry adds a program, or else its name to one that starts at the same place.
func withEntry(entries []scriptcli.Entry, entry scriptcli.Entry) []scriptcli.Entry {
	at := slices.IndexFunc(entries, func(e scriptcli.Entry) bool { return e.File != "" && e.File == entry.File && e.Member == entry.Member })
	if at < 0 {
		return append(entries, entry)
	}
	entries[at].Names = append(entries[at].Names, entry.Names...)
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
