package extract

import (
	"crypto/sha256"
	"path"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/wire"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// A search finds the uses of some named kinds in one repo. Either of its steps may be nil.
type search struct {
	// sweep does not depend on the names that are asked about, so that it serves every query.
	sweep *sweep
	// then adds what does depend on them, and what is not worth keeping with the sweep.
	then func(e *Extractor, found *findings)
	// isSpelled says that each use which bears on a name spells it, so that a repo with no such file can be passed over.
	isSpelled bool
}

// A sweep goes through a repo's own files, shard by shard.
type sweep struct {
	// key holds all that its functions depend on, apart from the repo's files.
	key []any
	// start may add to the key of each shard what is known of the repo as a whole. It may be nil.
	start func(e *Extractor) any
	reads func(file string) bool
	in    func(r *Repo, files []string) findings
	// finish works on the findings of all shards. It may be nil.
	finish func(e *Extractor, found *findings)
	// finishKey stands for what finish alone depends on. It may be nil.
	finishKey func() [sha256.Size]byte
}

func (s *sweep) gatheredKey(scope Scope) []any {
	key := []any{s.key, scope.Repo, scope.Role}
	if s.finishKey != nil {
		key = append(key, s.finishKey())
	}
	return key
}

// findings are uses, and what a later step needs to settle them.
type findings struct {
	fact.Uses
	// Suspects are meant as tools, unless the code has another use for their names.
	Suspects []fact.ToolName
	// Importers are the programs that import an SDK.
	Importers []string
	// Expanded are the variables that something in the repo itself may read.
	Expanded []string
	// Keys are those of each program that was read for wire types, in order.
	Keys []fileKeys

	merger wire.Merger
}

func (f *findings) add(more findings) {
	f.merger.Add(&f.Wire, more.Wire)
	f.Keys = append(f.Keys, more.Keys...)
	f.Errors.Lists, f.Limits.Figures = append(f.Errors.Lists, more.Errors.Lists...), append(f.Limits.Figures, more.Limits.Figures...)
	f.Methods.Uses, f.Methods.Bindings = append(f.Methods.Uses, more.Methods.Uses...), append(f.Methods.Bindings, more.Methods.Bindings...)
	f.Methods.Listed, f.Importers = append(f.Methods.Listed, more.Methods.Listed...), append(f.Importers, more.Importers...)
	f.Tools.Names, f.Tools.Counts = append(f.Tools.Names, more.Tools.Names...), append(f.Tools.Counts, more.Tools.Counts...)
	f.Env.Uses, f.Expanded = append(f.Env.Uses, more.Env.Uses...), append(f.Expanded, more.Expanded...)
	f.Suspects, f.Defects = append(f.Suspects, more.Suspects...), append(f.Defects, more.Defects...)
	f.Calls, f.Requests, f.Problems = append(f.Calls, more.Calls...), append(f.Requests, more.Requests...), append(f.Problems, more.Problems...)
}

// withNamedKinds adds the uses of the scope's named kinds to the others.
func (e *Extractor) withNamedKinds(uses fact.Uses, scope Scope) fact.Uses {
	var searches []*search
	scope.spellers = sync.OnceValue(func() []string { return e.spellers(slices.Concat(scope.Names, scope.Mentioned)) })
	for _, named := range namedKinds {
		if named.isAmong(scope.Kinds) {
			if planned := named.seek(&scope); planned != nil && (!planned.isSpelled || scope.Names == nil || len(scope.spellers()) > 0) {
				searches = append(searches, planned)
			}
		}
	}
	var all findings
	all.Requests = e.relatedRequests(scope)
	e.Forget() // the sweeps keep only a shard in memory
	for i, found := range e.sweepAll(searches, scope) {
		if searches[i].then != nil {
			searches[i].then(e, &found)
		}
		all.add(found)
	}
	slices.SortStableFunc(all.Problems, func(a, b fact.Problem) int { return a.Place.Compare(b.Place) })
	uses = joined(fact.Uses{Calls: all.Calls, Requests: all.Requests, Problems: slices.Compact(all.Problems)}, uses)
	uses.Wire, uses.Errors, uses.Limits, uses.Methods = all.Wire, all.Errors, all.Limits, all.Methods
	uses.Tools, uses.Env, uses.Defects = all.Tools, all.Env, all.Defects
	return uses
}

// sweepAll returns the findings of each search's sweep. Those that are due go through the files together, so that each is parsed once.
func (e *Extractor) sweepAll(searches []*search, scope Scope) []findings {
	found, gathering := make([]findings, len(searches)), memo.Gather[findings](e.repo)
	parts := *e
	parts.repo = gathering.Repo
	due, starts := []int(nil), make([]any, len(searches))
	for i, s := range searches {
		if s.sweep == nil {
			continue
		}
		var isKept bool
		if found[i], isKept = gathering.Load(s.sweep.gatheredKey(scope)); isKept {
			continue
		}
		if due = append(due, i); s.sweep.start != nil {
			starts[i] = s.sweep.start(&parts)
		}
	}
	if due == nil {
		return found
	}
	parts.inShards(slices.DeleteFunc(slices.Clone(e.repo.Own.Files()), onlyMentions), func(e *Extractor, shard []string) {
		for _, i := range due {
			found[i].add(searches[i].sweep.shard(e, shard, starts[i], scope.Repo, scope.Role))
		}
	})
	for _, i := range due {
		s := searches[i].sweep
		if s.finish != nil {
			s.finish(&parts, &found[i])
		}
		gathering.Save(findings{Uses: found[i].Uses, Keys: found[i].Keys}, s.gatheredKey(scope))
	}
	return found
}

func (s *sweep) shard(e *Extractor, shard []string, key ...any) findings {
	files := slices.DeleteFunc(slices.Clone(shard), func(file string) bool { return !s.reads(file) })
	if len(files) == 0 {
		return findings{}
	}
	return recall(e, func(r *Repo) findings { return s.in(r, files) }, s.key, key, files)
}

// over sweeps just some files.
func (s *sweep) over(e *Extractor, files []string) (found findings) {
	e.inShards(files, func(e *Extractor, shard []string) { found.add(s.shard(e, shard)) })
	return found
}

// readWanted gives read, in order, each of some files that is worth parsing to judge by its bytes. wants is called in parallel.
// It returns the syntax errors that may hide a use. Data that fails to parse is as a rule a template.
func (r *Repo) readWanted(files []string, wants func(file string, text []byte) bool, read func(file string, s *summary)) []fact.Problem {
	files, _ = r.sift(files, func(file string, text []byte) bool { // the search for calls reports those that cannot be read
		return summarizerFor(file, text) != nil && !isMinified(file, text) && wants(file, text) && r.summarize(file, text) != nil
	})
	for _, file := range files {
		read(file, r.summaries[file])
	}
	return r.problems(slices.DeleteFunc(files, func(file string) bool { return isData(file) || path.Ext(file) == ".toml" }))
}
