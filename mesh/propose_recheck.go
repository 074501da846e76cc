package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// state is a checkout with some files edited in memory, and checked again.
type state struct {
	texts map[string][]byte
	// rows holds the edited version of each row, which has its own survey.
	rows map[*member]*member
}

// fault identifies a finding, wherever in its file it is.
type fault struct{ rule, file, written string }

func (use *judged) identity() fault { return fault{use.fault.Rule, use.Place.File, use.Written} }

// recheck surveys the checkout as it would be with other texts, and says what they break in each file.
func (d *draft) recheck(ctx context.Context, texts map[string][]byte) (s *state, broken map[string]error) {
	s, broken = &state{texts: texts, rows: map[*member]*member{}}, map[string]error{}
	for _, row := range d.rows {
		if s.rows[row] = row; len(texts) == 0 {
			continue
		}
		s.rows[row] = row.with(texts)
		d.surveyRepos(ctx, []*member{s.rows[row]}, d.sought)
		known, older := map[fault]int{}, d.faultsAtBase(row, s)
		for _, use := range d.faultsOf(row) {
			known[use.identity()]++
		}
		for _, use := range d.faultsOf(s.rows[row]) {
			if known[use.identity()]--; known[use.identity()] < 0 && !older[faultyLine{use.fault.Rule, fact.Place{File: use.Place.File, Line: use.Place.Line}}] {
				broken[use.Place.File] = fmt.Errorf("it would cause a new finding (%s)", use.fault.Rule)
			}
		}
	}
	for path, text := range texts {
		if before, _ := d.rows[0].tree.Read(path); text != nil && !extract.Parses(path, source.Decode(text)) && (before == nil || extract.Parses(path, before)) {
			broken[path] = errors.New("the file would no longer parse")
		}
	}
	return s, broken
}

type faultyLine struct {
	rule string
	at   fact.Place
}

// faultsAtBase holds the lines that were wrong before the change. The change may hide such a fault, and an edit bring it back.
func (d *draft) faultsAtBase(row *member, s *state) map[faultyLine]bool {
	lines := map[faultyLine]bool{}
	if d.before == nil {
		return lines
	}
	for _, ref := range usage.Resolve(d.surveys[row].uses, d.before, nil) {
		if verdict := audit.Check(&ref, d.before); verdict != nil {
			lines[faultyLine{verdict.Rule, s.moved(row, ref.Place)}] = true
		}
	}
	return lines
}

func (d *draft) faultsOf(row *member) []judged {
	if d.Fixes {
		d.surveys[row].judgeDeprecated()
	}
	return slices.DeleteFunc(slices.Clone(d.surveys[row].judged), func(use judged) bool { return use.fault == nil })
}

// with returns the member as it would be with other bytes in some files. It declares what it did.
func (m *member) with(texts map[string][]byte) *member {
	edited := *m
	edited.tree = m.tree.With(texts, func(path string) bool { return source.InScope(m.Root, m.Exclude, path) })
	edited.repo = extract.Open(memo.Repo{Own: edited.tree, Whole: func() *source.Tree {
		if m.whole == nil {
			return edited.tree
		}
		return m.whole.With(texts, func(string) bool { return true })
	}})
	return &edited
}

// moved is where a place is in the edited files.
func (s *state) moved(row *member, at fact.Place) fact.Place {
	if text := s.texts[at.File]; text != nil && at.Line > 0 {
		before, _ := row.tree.Read(at.File)
		at.Line = propose.LineAfter(at.Line, before, source.Decode(text))
	}
	return fact.Place{File: at.File, Line: at.Line}
}

// left counts what a job still has to do in a state: its faults, or the one declaration that is lacking.
func (d *draft) left(j *job, s *state) (count int) {
	row := s.rows[j.row]
	if j.isAddition() {
		cell := d.cell(j.subject, row)
		return len(slices.DeleteFunc(cell.lacking, func(t target) bool { return t.id != j.need.After }))
	}
	now := d.faultsOf(row)
	for _, was := range j.faults {
		line := s.moved(j.row, was.Place).Line
		if slices.ContainsFunc(now, func(use judged) bool { return use.identity() == was.identity() && use.Place.Line == line }) {
			count++
		}
	}
	return count
}

// objection is why a job's edits in one file, or with no file all of them, cannot stay.
type objection struct {
	file  string
	cause error
}

// attempt takes the edits of some jobs if all of them pass, and else objects to each that may be to blame.
func (d *draft) attempt(ctx context.Context, jobs []*job) (suspects map[*job]objection) {
	texts, files, broken := d.build(jobs)
	var s *state
	if len(broken) == 0 {
		s, broken = d.recheck(ctx, texts)
	}
	suspects = map[*job]objection{}
	for _, j := range jobs {
		for _, edit := range j.Edits {
			if broken[edit.File] != nil {
				suspects[j] = objection{edit.File, broken[edit.File]}
			}
		}
		if toDo := max(len(j.faults), 1); len(broken) == 0 && d.left(j, s) == toDo {
			suspects[j] = objection{cause: errors.New("the check would not find it done")}
		}
	}
	if len(suspects) == 0 && len(broken) > 0 { // the harm shows in a file that none of them edits
		for _, j := range jobs {
			suspects[j] = objection{cause: broken[slices.Min(slices.Collect(maps.Keys(broken)))]}
		}
	}
	if len(suspects) == 0 {
		maps.DeleteFunc(files, func(_ string, file propose.File) bool { return slices.Equal(file.Before, file.After) })
		d.files, d.state = files, s
	}
	return suspects
}

// settle keeps the edits that pass the re-check together. It then tries each suspect beside those, and makes tasks of what fails.
func (d *draft) settle(ctx context.Context) {
	isOut := map[*job]bool{}
	attempt := func() map[*job]objection {
		return d.attempt(ctx, slices.DeleteFunc(slices.Clone(d.jobs), func(j *job) bool { return isOut[j] || len(j.Edits) == 0 }))
	}
	for suspects := attempt(); len(suspects) > 0; suspects = attempt() {
		for j := range suspects {
			isOut[j] = true
		}
	}
	for _, j := range d.jobs {
		for wasOut := isOut[j]; wasOut && len(j.Edits) > 0; {
			isOut[j] = false
			suspects := attempt()
			if len(suspects) == 0 {
				break
			}
			d.giveUp(j, cmp.Or(suspects[j], objection{cause: errors.New("it would undo another edit")}))
		}
	}
}

// giveUp turns the edits that are objected to into a task.
func (d *draft) giveUp(j *job, o objection) {
	task := propose.Task{Subject: j.name(), Reason: d.instruction(j) + "; no edit was made, because " + o.cause.Error()}
	isMeant := func(file string) bool { return o.file == "" || file == o.file }
	for _, use := range j.faults {
		if isMeant(use.Place.File) {
			task.Places = append(task.Places, use.Place)
		}
	}
	hasPlaces := len(task.Places) > 0
	j.Edits = slices.DeleteFunc(j.Edits, func(edit propose.Edit) bool {
		if text, _ := j.row.tree.Read(edit.File); isMeant(edit.File) && !hasPlaces {
			task.Places = append(task.Places, propose.PlaceOf(edit.File, text, edit.Start))
		}
		return isMeant(edit.File)
	})
	if j.isAddition() && len(j.Edits) == 0 {
		j.Tasks = nil // they were about finishing those edits
	}
	j.Tasks = append(j.Tasks, task)
}
