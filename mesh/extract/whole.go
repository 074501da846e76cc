package extract

import (
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// allUses finds every call and request. The pages are kept apart from the code, and both apart from
// the files that name nothing, so that an edit repeats little.
func (e *Extractor) allUses(scope Scope) fact.Uses {
	return gather(e, func(e *Extractor) fact.Uses {
		code, pages := splitPrograms(e.users(scope.Target))
		if len(scope.Programs) > 0 && e.repo.Whole() != e.repo.Own {
			scope.Borrowers = recall(e, func(r *Repo) []string { return r.borrowers(newSelector(Scope{Target: scope.Target})) }, "borrowers", scope.Target)
			code = append(code, scope.Borrowers...)
		}
		ofPages := e.pass(pagesPass, scope, pages, progress{})
		all := joined(e.pass(wholeSearch, scope, append(code, ofPages.Tied...), progress{}).Uses, ofPages.Uses)
		all.Repo, all.Role = scope.Repo, scope.Role
		return all
	}, "uses", scope)
}

// users lists the files that may hold a call or a request, and those that cannot be read.
func (e *Extractor) users(target calls.Target) (files []string) {
	s := newSelector(Scope{Target: target})
	e.inShards(e.repo.Own.Files(), func(e *Extractor, shard []string) {
		files = append(files, recall(e, func(r *Repo) []string {
			found, unread := r.sift(shard, func(file string, text []byte) bool { return !onlyMentions(file) && s.mayUse(text) })
			for _, problem := range unread {
				found = append(found, problem.Place.File)
			}
			return found
		}, "users", s.programs, target.Resources, shard)...)
	})
	return files
}
