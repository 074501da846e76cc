package extract

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// usesRun is one search for uses.
type usesRun struct {
	*Repo
	*selector
	fact.Uses
	finder  *calls.Finder
	calling map[string]bool
	pass    pass
	// progress is this run's, and earlier that of a pass before it, whose work is not repeated.
	progress, earlier progress
	pages             pages
	// entries holds, for a file that is not evaluated in full, the functions that are.
	entries map[string]map[*ir.Node]bool
}

// progress says which programs have been evaluated, and which of those had their importers evaluated too.
type progress struct {
	Done, Shared map[string]bool
	// Modules holds the key of each of Done, and Names the words that an import of one holds.
	Modules, Names map[string]bool
}

func (r *Repo) newRun(scope Scope) *usesRun {
	run := &usesRun{Repo: r, selector: newSelector(scope), finder: calls.New(r.loader, scope.Target), calling: map[string]bool{}}
	run.Uses = fact.Uses{Repo: scope.Repo, Role: scope.Role, Mentions: map[string][]fact.Place{}}
	run.progress = progress{Done: map[string]bool{}, Shared: map[string]bool{}}
	run.entries, run.pages.read = map[string]map[*ir.Node]bool{}, map[string]*page{}
	run.pages.target = sync.OnceValue(func() [sha256.Size]byte { return memo.Digest(scope.Target) })
	return run
}

// over looks in some of the repo's files, and in those that import what it finds there.
func (run *usesRun) over(searched []string) fact.Uses {
	r, scope := run.Repo, run.Scope
	var mutex sync.Mutex
	files, unread := r.sift(searched, func(file string, text []byte) bool {
		mayUse := run.mayUse(text)
		if scope.ServesAPI && isProgram(file) {
			mayUse = run.namesProgram(text)
		}
		mayUse = mayUse || run.isBorrower(file)
		if mayUse && isData(file) {
			mayUse = run.namesProgram(text) || containsAny(text, run.Words) || mayHoldRequests(text)
		}
		if mayUse && scope.Only != nil && !isProgram(file) {
			mayUse = containsAny(text, scope.Only)
		}
		mayUse = mayUse && run.isOfPass(file, text)
		isOwn := func() bool { return !onlyMentions(file) && !isMinified(file, text) }
		isCalling := mayUse && isOwn() && run.needsSummary(file, text)
		isCandidate := (isCalling || (run.mayHoldField(file, text) && isOwn())) && r.summarize(file, text) != nil
		if mayUse || containsAny(text, run.Mentioned) {
			mutex.Lock()
			defer mutex.Unlock()
			run.calling[file] = isCandidate && isCalling
			run.mention(file, text)
			if mayUse && isMinified(file, text) && !onlyMentions(file) {
				run.Skipped = append(run.Skipped, fact.Problem{Place: fact.Place{File: file}, Message: "it is a minified bundle", Unread: true})
			}
			if mayUse && IsUnreadCode(file) {
				run.Unread = append(run.Unread, run.unreadLines(file, text)...)
			}
		}
		return isCandidate
	})
	files = run.addPages(files)
	var programs []string
	for _, file := range files {
		s := r.summaries[file]
		switch run.fieldsOf(file, s); {
		case !run.calling[file]:
		case s.code == nil:
			run.document(file, s)
		case s.code.Problem != nil || run.isBorrower(file) || run.isConcerned(s.code):
			programs = append(programs, file)
			run.hints(file, s.code)
		}
	}
	run.evaluate(run.withLeads(programs))
	run.takeBackTied()
	run.collect()
	run.markUnattended()
	run.Requests = slices.DeleteFunc(run.Requests, func(r fact.Request) bool { return len(scope.Resources) == 0 || (scope.ServesAPI && r.As == fact.Used) })
	for i, request := range run.Requests {
		run.Requests[i].Dedicated = scope.WrapsAPI && request.As == fact.Used && !helperFolder().MatchString(request.Place.File)
	}
	run.Skipped = append(run.Skipped, unread...)
	run.Problems = slices.Concat(mayHideFacts(unread), r.problems(slices.DeleteFunc(files, func(file string) bool { return !run.calling[file] })), run.Problems)
	for _, places := range run.Mentions {
		slices.SortFunc(places, fact.Place.Compare)
	}
	slices.SortFunc(run.Unread, func(a, b fact.Word) int { return a.Place.Compare(b.Place) })
	return run.Uses
}

// mayHoldRequests reports whether a data file may hold or describe one.
func mayHoldRequests(text []byte) bool { return bytes.Contains(text, []byte("curl")) || isSpec(text) }

// collect adds what the evaluation has found.
func (run *usesRun) collect() {
	found, requests := run.finder.Results()
	run.Calls, run.Requests = append(run.Calls, found...), append(run.Requests, requests...)
}

func (run *usesRun) mention(file string, text []byte) {
	for _, word := range slices.Concat(run.Words, run.Mentioned) {
		for _, line := range linesWith(text, word) {
			run.Mentions[word] = append(run.Mentions[word], fact.Place{File: file, Line: line})
		}
	}
}

// document reads a file that is not a program. A copy of the API's description documents its endpoints.
func (run *usesRun) document(file string, s *summary) {
	if s.data != nil {
		if !openapi.IsSpec(run.root(file)) {
			run.snippets(file, run.withoutLeft(file, s.data.Commands()), s.as)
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
	run.snippets(file, run.withoutLeft(file, s.document.Snippets), s.as)
	for _, option := range s.document.Options {
		option.Flag.Place.File = file
		run.Options = append(run.Options, option)
	}
	for _, request := range s.document.Requests {
		request.Place.File, request.Client = file, file
		run.Requests = append(run.Requests, request)
	}
}
