package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// noteUnverified makes a task of the old name where it may be a use.
func (r *renaming) noteUnverified() {
	before := r.need.Before
	for _, use := range r.Uses {
		if use.Verdict == usage.Unverified && use.ID.Kind == before.Kind && use.ID.Program == before.Program && use.Written == r.need.Previous &&
			(use.At == nil || use.At.Path == r.need.After.Command) && !r.isStaleAt(use.Place) {
			r.note(use.Place, nil, unresolved)
		}
	}
}

func (r *renaming) isStaleAt(at fact.Place) bool {
	return slices.ContainsFunc(r.Uses, func(use propose.Use) bool { return use.Fault != nil && use.Place == at })
}

// noteMentions makes a task of the comments, tests and sentences that have a name which is gone from the whole mesh.
func (r *renaming) noteMentions() {
	word, isGone := r.oldWord()
	if !isGone {
		return
	}
	seen := map[fact.Place]bool{}
	for _, use := range r.Uses {
		if use.ID.Kind == r.need.Before.Kind && (use.Fault != nil || use.Verdict == usage.Unverified) {
			seen[fact.Place{File: use.Place.File, Line: use.Place.Line}] = true
		}
	}
	for _, at := range r.Facts.Mentions[word] {
		hasTask := slices.ContainsFunc(r.Tasks, func(task propose.Task) bool {
			return slices.ContainsFunc(task.Places, func(other fact.Place) bool { return isSameLine(at, other) })
		})
		if extract.IsKeptUp(at.File) && !seen[at] && !hasTask && !r.isEdited(at) {
			r.note(at, nil, doubt("it is only mentioned there, and may mean something else"))
		}
	}
}

// oldWord is the text that mentions of the old name were sought by. isGone says that it is telling, and that nothing declares it now.
func (r *renaming) oldWord() (word string, isGone bool) {
	before := r.need.Before
	switch program := r.Contract.Program(before.Program); {
	case before.Kind == contract.EndpointKind:
		_, path, _ := strings.Cut(before.Name, " ")
		literals := slices.DeleteFunc(contract.ParseRoute(path).Segments, isParameter)
		if len(literals) == 0 {
			return "", false
		}
		word = literals[len(literals)-1]
		return "/" + word, !slices.ContainsFunc(r.Contract.API.Endpoints, func(e contract.Endpoint) bool { return slices.Contains(segmentsOf(e.Path), word) })
	case before.Kind.IsNamed():
		return before.Name, len(contract.Words(before.Name)) > 1 &&
			!slices.ContainsFunc(r.Contract.Of(before.Kind), func(symbol contract.Symbol) bool { return symbol.Base().Name == before.Name })
	case before.Kind == contract.FlagKind:
		return before.Name, program != nil && len(program.CLI.Declaring(before.Name)) == 0
	}
	return r.need.Previous, len(contract.Words(r.need.Previous)) > 1
}
