package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/scriptcli"
)

// maxGuessedEntries bounds the files that are tried as a program's start when no manifest names one.
const maxGuessedEntries = 24

// scriptFiles are the files of one language that matter to its CLIs.
type scriptFiles struct {
	importing []string // a CLI library
	declaring []string // a command or a flag, by the look of them
}

func (r *Repo) scriptFiles(isOwn func(string) bool, imports []string, declarers ...string) (found scriptFiles) {
	var mutex sync.Mutex
	found.importing, _ = r.candidates(r.ownHolders(slices.Concat(imports, declarers), isOwn), func(file string, text []byte) bool {
		if isMinified(file, text) {
			return false
		}
		if containsAny(text, declarers) {
			mutex.Lock()
			defer mutex.Unlock()
			found.declaring = append(found.declaring, file)
		}
		return containsAny(text, imports)
	})
	slices.Sort(found.declaring)
	return found
}

// ownManifests lists the files of some names, but for those of examples.
func (r *Repo) ownManifests(names ...string) []string {
	return ownAmong(named(r.files, names...), func(file string) bool { return !exampleFolder().MatchString(file) })
}

// offerEntries evaluates the programs that manifests install. If none parses its arguments, it tries the files that use a library.
func (r *Repo) offerEntries(best *bestProgram, installed []scriptcli.Entry, files scriptFiles) {
	isWanted := func(name string) bool { return slices.Contains(best.names, name) }
	if named := slices.DeleteFunc(slices.Clone(installed), func(e scriptcli.Entry) bool { return !slices.ContainsFunc(e.Names, isWanted) }); len(named) > 0 {
		installed = named
	}
	var ran, built bestProgram
	ran.names, built.names = best.names, best.names
	running := 0
	try := func(entry scriptcli.Entry) {
		folder := r.packageFolder(entry.File)
		entry.Nearby = slices.DeleteFunc(slices.Clone(files.declaring), func(file string) bool {
			return r.packageFolder(file) != folder || exampleFolder().MatchString(file)
		})
		if wanted := slices.IndexFunc(entry.Names, isWanted); wanted >= 0 {
			entry.Names = entry.Names[wanted : wanted+1]
		}
		entry.Commander = r.commanderVersion(entry.File)
		if surface, runs, problems := scriptcli.Extract(sourceLoader{r.loader}, entry); runs {
			running++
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
	// What is built may come from a launcher of the program's name.
	for _, entry := range installed {
		if file, ok := r.scriptAt(path.Join(entry.Folder, "bin", entry.Names[0])); ok && ran.surface == nil && file != entry.File {
			entry.File = file
			try(entry)
		}
	}
	if ran.surface == nil && best.surface == nil {
		for _, entry := range r.guessedEntries(installed, files.importing) {
			try(entry)
		}
		// Which of several programs a manifest installs is not known.
		if len(installed) > 0 && ran.surface != nil && (running > 1 || clitree.Size(built.surface) > clitree.Size(ran.surface)) {
			ran.surface.Distrust()
		}
	}
	if ran.surface == nil {
		ran = built
	}
	best.offer(ran.surface, ran.problems)
}

// guessedEntries takes the files that use a library for the starts of programs, those nearest the top first.
func (r *Repo) guessedEntries(installed []scriptcli.Entry, importing []string) (entries []scriptcli.Entry) {
	files := slices.DeleteFunc(slices.Clone(importing), helperFolder().MatchString)
	if len(files) == 0 || len(installed) > 0 { // a bundler may start anywhere
		files = slices.Clone(importing)
	}
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range files[:min(len(files), maxGuessedEntries)] {
		entry := scriptcli.Entry{File: file}
		for _, other := range installed {
			if other.Folder == r.packageFolder(file) {
				entry.Names, entry.Untraced = append(entry.Names, other.Names...), true
			}
		}
		entries = append(entries, entry)
	}
	return entries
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

// withEntry adds a program, or else its name to one that starts at the same place.
func withEntry(entries []scriptcli.Entry, entry scriptcli.Entry) []scriptcli.Entry {
	at := slices.IndexFunc(entries, func(e scriptcli.Entry) bool { return e.File != "" && e.File == entry.File && e.Member == entry.Member })
	if at < 0 {
		return append(entries, entry)
	}
	entries[at].Names = append(entries[at].Names, entry.Names...)
	return entries
}
