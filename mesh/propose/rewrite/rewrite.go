// Package rewrite edits the places that a use resolves to: it renames, states new values, and puts arguments in order.
// Where the one right text is not known, it returns a task.
package rewrite

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// doubt is why a place gets no edit.
type doubt string

func (d doubt) Error() string { return string(d) }

const (
	notSpelled doubt = "it is not spelled out there, or not in just one way"
	shared     doubt = "that text also serves a use which must not change"
	unresolved doubt = "it could not be told whether this is a use of it"
)

// job is the work on one need or one finding.
type job struct {
	*propose.Repo
	propose.Result
	files map[string]*file
}

func newJob(repo *propose.Repo) *job { return &job{Repo: repo, files: map[string]*file{}} }

// Follow brings a repo's uses into line with a surface that was renamed, or whose aliases or limits were changed.
func Follow(repo *propose.Repo, need *propose.Need) propose.Result {
	j := newJob(repo)
	stale := slices.DeleteFunc(slices.Clone(need.Uses), func(use propose.Use) bool {
		return use.ID != need.Before || !(use.IsStale || hadOtherFault(&use, need))
	})
	switch limit, isLimit := need.Now.Symbol.(*contract.Limit); {
	case need.Kind == change.Renamed:
		j.rename(need, stale)
	case need.Now.Command != nil:
		j.replaceLostAliases(need, stale)
	case isLimit:
		for _, use := range need.Uses {
			if use.ID == need.Before && (use.IsStale || (use.Fault != nil && use.Fault.Rule == audit.StaleLimit)) {
				j.restateLimit(&use, limit)
			}
		}
	}
	return j.result()
}

// hadOtherFault reports whether a use has the old name, and is not stale only because it was wrong in another way, as a late flag is.
func hadOtherFault(use *propose.Use, need *propose.Need) bool {
	return need.Kind == change.Renamed && use.Verdict == usage.Wrong && use.Misfit == 0 && (use.ID.Kind == contract.FlagKind || use.ID.Kind == contract.FieldKind)
}

// Fix repairs a finding that has one right answer. All findings in one call come to the same edits.
func Fix(repo *propose.Repo, use *propose.Use) propose.Result {
	j := newJob(repo)
	switch {
	case use.Fault == nil || use.IsStale:
	case isMisplaced(use):
		edits, err := j.reorder(use)
		todo := "it is not read after a positional; move it before the first one"
		if use.Flag == nil {
			todo = "swap it with `" + usage.Spelled(use.Call.Positionals[use.Slots[1]]) + "`"
		}
		j.settle(use.Written, todo, use.Place, edits, err)
	case use.Fault.Rule == audit.StaleLimit:
		j.restateLimit(use, use.Symbol.(*contract.Limit))
	case use.Fault.Rule == audit.StaleCount:
		j.restateCount(use, use.Detail.(*usage.Counting))
	}
	return j.result()
}

func (j *job) result() propose.Result {
	j.Edits = append(j.Edits, j.followHeadings()...)
	return j.Result
}

func isMisplaced(use *propose.Use) bool {
	return use.Fault != nil && (use.Fault.Rule == audit.FlagAfterPositional || use.Fault.Rule == audit.SwappedArguments)
}

// settle takes the edits for a place or, if there is a doubt, adds the place to the task with that reason.
func (j *job) settle(subject, todo string, at fact.Place, edits []propose.Edit, err error) {
	if err == nil {
		for _, edit := range edits {
			if !slices.Contains(j.Edits, edit) {
				j.Edits = append(j.Edits, edit)
			}
		}
		return
	}
	reason := todo + " by hand: " + err.Error()
	i := slices.IndexFunc(j.Tasks, func(task propose.Task) bool { return task.Subject == subject && task.Reason == reason })
	if i < 0 {
		i, j.Tasks = len(j.Tasks), append(j.Tasks, propose.Task{Subject: subject, Reason: reason})
	}
	if task := &j.Tasks[i]; !slices.ContainsFunc(task.Places, func(other fact.Place) bool { return isSameLine(other, at) }) {
		task.Places = append(task.Places, at)
	}
}

func isSameLine(a, b fact.Place) bool { return a.File == b.File && a.Line == b.Line }

// argv is one path through a call, as a version of its program reads it.
type argv struct {
	*fact.Call
	contract.Invocation
}

// argvsThrough lists each argv that has a word which is wanted.
func (j *job) argvsThrough(version *contract.Contract, wanted func(fact.Word) bool) (found []argv) {
	for i := range j.Facts.Calls {
		call := &j.Facts.Calls[i]
		for _, words := range call.Variants {
			if program := version.Program(call.Program); program != nil && program.CLI != nil && slices.ContainsFunc(words, wanted) {
				found = append(found, argv{call, program.CLI.Parse(words)})
			}
		}
	}
	return found
}

func placedAt(at fact.Place) func(fact.Word) bool {
	return func(word fact.Word) bool { return word.Place == at }
}
