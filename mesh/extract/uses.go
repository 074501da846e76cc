package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// usesRun is one search for uses.
type usesRun struct {
	*Repo
	*selector
	fact.Uses
	finder *calls.Finder
	// sources lists the repo's programs, which may import a wrapper from a candidate.
	sources []string
	calling map[string]bool
}

// Uses finds what the repo does with the surfaces in scope.
func (r *Repo) Uses(scope Scope) fact.Uses {
	run := &usesRun{Repo: r, selector: newSelector(scope), finder: calls.New(r.loader, scope.Target), calling: map[string]bool{}}
	run.Mentions = map[string][]fact.Place{}
	var mutex sync.Mutex
	files, unread := r.candidates(r.files.Files(), func(file string, text []byte) bool {
		mayUse := run.mayUse(text)
		if scope.ServesAPI && isProgram(file) {
			mayUse = containsAny(text, run.programs)
		}
		isCandidate := (mayUse || containsAny(text, run.fields)) && !onlyMentions(file) && r.summarize(file, text) != nil
		if mayUse {
			mutex.Lock()
			defer mutex.Unlock()
			run.calling[file] = isCandidate
			run.mention(file, text)
		}
		return isCandidate
	})
	var programs []string
	for _, file := range files {
		s := r.summaries[file]
		switch run.fieldsOf(file, s); {
		case !run.calling[file]:
		case s.code != nil:
			programs = append(programs, file)
		default:
			run.document(file, s)
		}
	}
	run.evaluate(programs)
	found, requests := run.finder.Results()
	run.Calls, run.Requests = found, append(run.Requests, requests...)
	run.Requests = slices.DeleteFunc(run.Requests, func(r fact.Request) bool { return scope.ServesAPI && r.As == fact.Used })
	run.Problems = slices.Concat(unread, r.problems(slices.DeleteFunc(files, func(file string) bool { return !run.calling[file] })), run.Problems)
	for _, places := range run.Mentions {
		slices.SortFunc(places, fact.Place.Compare)
	}
	return run.Uses
}

func (run *usesRun) mention(file string, text []byte) {
	for _, word := range run.Words {
		for _, line := range linesWith(text, word) {
			run.Mentions[word] = append(run.Mentions[word], fact.Place{File: file, Line: line})
		}
	}
}

// evaluate runs the candidates, then the files that may call into them, and so on.
func (run *usesRun) evaluate(files []string) {
	done := map[string]bool{}
	for round := 0; len(files) > 0; round++ {
		var shared []string
		for _, file := range files {
			done[file] = true
			passesOn, err := run.finder.File(file)
			run.Problems = append(run.Problems, fact.Unfollowed(file, err)...)
			// A candidate may export no more than the program's name.
			if passesOn || run.exports(file, round == 0) {
				shared = append(shared, file)
			}
		}
		files = run.importers(shared, done)
		run.Problems = append(run.Problems, run.problems(files)...)
	}
}

// exports reports whether a file passes on other modules' names or, if it is a
// candidate itself, holds a string that others may build a call from.
func (run *usesRun) exports(file string, isCandidate bool) bool {
	code := run.summaries[file].code
	if code.Lang == ir.Script && strings.HasPrefix(path.Base(file), "index.") {
		return true
	}
	found := false
	code.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Str && isCandidate {
			found = found || slices.Contains(run.Programs, path.Base(n.Text)) || slices.Contains(run.Words, n.Text) ||
				(!strings.Contains(n.Text, " ") && run.namesResource([]byte(`"`+n.Text)))
		}
		return !found
	})
	return found
}

// importers lists the files, other than those done, that may import one of files.
func (run *usesRun) importers(files []string, done map[string]bool) []string {
	if len(files) == 0 {
		return nil
	}
	if run.sources == nil {
		run.sources = run.ownFiles(isProgram)
	}
	packages, names := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		packages[run.Key(file)] = true
		for _, name := range run.importedAs(file) {
			names[name] = true
		}
	}
	found, _ := run.candidates(run.sources, func(file string, text []byte) bool {
		if done[file] || (!packages[run.Key(file)] && !namesModule(text, names)) {
			return false
		}
		s := run.summarize(file, text)
		return s != nil && s.code != nil
	})
	return found
}

// importedAs lists the words that an import of the file may end with.
func (run *usesRun) importedAs(file string) []string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch {
	case isGo(file):
		return []string{run.programName(file)}
	case stem != "index":
		return []string{stem}
	}
	names := []string{stem, path.Base(path.Dir(file))}
	for name, folder := range run.npmPackages() {
		if path.Dir(file) == folder || path.Dir(file) == path.Join(folder, "src") {
			names = append(names, path.Base(name))
		}
	}
	return names
}

// fieldsOf notes the wanted members of a file's wire types.
func (run *usesRun) fieldsOf(file string, s *summary) {
	add := func(typ, name string, at fact.Place) {
		if slices.ContainsFunc(run.Scope.Fields, func(wanted string) bool { return contract.Fold(wanted) == contract.Fold(name) }) {
			at.File = file
			run.Uses.Fields = append(run.Uses.Fields, fact.Field{Type: typ, Name: name, Place: at})
		}
	}
	if s.code == nil {
		return
	}
	for _, decl := range s.code.Decls {
		if decl.Op != ir.TypeDecl {
			continue
		}
		decl.Walk(func(n *ir.Node) bool {
			if wire := n.Kid(2); n.Op == ir.Field && wire != nil {
				add(decl.Text, wire.Text, n.Place)
			}
			return true
		})
	}
}

// document reads a file that is not a program. A copy of the API's description documents its endpoints.
func (run *usesRun) document(file string, s *summary) {
	if s.data != nil {
		if !openapi.IsSpec(run.root(file)) {
			run.snippets(file, s.data.Commands(), s.as)
			return
		}
		described := &contract.Surface{}
		if !run.ServesAPI {
			openapi.Read(file, run.root, described)
		}
		for _, endpoint := range described.Endpoints {
			run.Requests = append(run.Requests, fact.Request{Method: endpoint.Method, Path: endpoint.Path, Place: endpoint.Place, As: fact.Documented, Client: file})
		}
		return
	}
	run.snippets(file, s.document.Snippets, s.as)
	for _, option := range s.document.Options {
		option.Flag.Place.File = file
		run.Options = append(run.Options, option)
	}
	for _, request := range s.document.Requests {
		request.Place.File, request.Client = file, file
		run.Requests = append(run.Requests, request)
	}
}
