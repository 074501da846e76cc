package mesh

import (
	"context"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// maxHints is how many related places a task for an addition points to.
const maxHints = 3

// tasks lists what the edits leave undone, at the lines that it has after them, in words that a plan may hold.
func (d *draft) tasks(ctx context.Context) (tasks []propose.Task) {
	covered := map[fact.Place]bool{}
	add := func(task propose.Task) {
		at := slices.IndexFunc(tasks, func(other propose.Task) bool { return other.Subject == task.Subject && other.Reason == task.Reason })
		if at < 0 {
			at, tasks = len(tasks), append(tasks, propose.Task{Subject: task.Subject, Reason: task.Reason})
		}
		tasks[at].Places = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(tasks[at].Places, task.Places)), fact.Place.Compare))
	}
	// An edit to another word of its line can leave a use wrong, and no longer tied to the change.
	wasToMend := map[fault]bool{}
	for _, j := range d.jobs {
		for _, use := range j.faults {
			wasToMend[use.identity()] = true
		}
		for _, task := range d.tasksOf(j) {
			task.Places = slices.Clone(task.Places)
			for i, at := range task.Places {
				task.Places[i] = d.state.moved(j.row, at)
				covered[task.Places[i]] = covered[task.Places[i]] || !j.isAddition()
			}
			if task.Row != "" {
				at := &task.Places[0]
				if at.Line = propose.LineOf(task.Row, source.Decode(d.state.texts[at.File]), at.Line); at.Line == 0 && d.isHelped {
					continue // the user's program has finished the row
				}
			}
			add(task)
		}
	}
	for _, row := range d.rows {
		for _, use := range d.faultsOf(d.state.rows[row]) {
			if at := (fact.Place{File: use.Place.File, Line: use.Place.Line}); (d.isToMend(&use) || wasToMend[use.identity()]) && !covered[at] {
				add(propose.Task{Subject: use.Written, Reason: d.complaint(&use), Places: []fact.Place{at}})
			}
		}
	}
	for i := range tasks {
		d.vet(ctx, &tasks[i])
	}
	return tasks
}

func (d *draft) tasksOf(j *job) []propose.Task {
	isDone := d.left(j, d.state) == 0
	switch {
	case d.isHelped && isDone && (j.isAddition() || len(j.faults) > 0) && len(j.Edits) == 0:
		return nil
	case len(j.Tasks) > 0 || !j.isAddition() || isDone:
		return j.Tasks
	}
	task := propose.Task{Subject: j.name(), Reason: d.instruction(j) + "; that takes new code or new prose, which has no one right form"}
	t := j.subject.targets[slices.IndexFunc(j.subject.targets, func(t target) bool { return t.id == j.need.After })]
	for _, use := range d.surveys[j.row].judged {
		isNewFile := !slices.ContainsFunc(task.Places, func(at fact.Place) bool { return at.File == use.Place.File })
		if use.Verdict == usage.Valid && t.isRelated(&use.Ref) && isNewFile && len(task.Places) < maxHints {
			task.Places = append(task.Places, use.Place)
		}
	}
	return []propose.Task{task}
}

// complaint words a fault as a plan may.
func (p *planner) complaint(use *judged) string {
	return p.useOf(use).Fault.Message(true) + " [" + use.fault.Rule + "]"
}

// vet masks a task's secrets, and takes out the parts of it that the guard objects to.
func (d *draft) vet(ctx context.Context, task *propose.Task) {
	row := d.rows[0]
	for _, at := range task.Places {
		if _, isScanned := d.secrets[at.File]; !isScanned {
			content, _ := row.tree.Read(at.File)
			d.secrets[at.File] = d.secretsIn(at.File, content)
		}
		for _, secret := range d.secrets[at.File] {
			task.Subject, task.Reason = strings.ReplaceAll(task.Subject, secret, "***"), strings.ReplaceAll(task.Reason, secret, "***")
		}
	}
	task.Subject, task.Reason = leakguard.Mask(task.Subject), leakguard.Mask(task.Reason)
	if d.fence == nil {
		return
	}
	task.Subject, task.Reason = d.withoutUnasked(ctx, task.Subject), d.withoutUnasked(ctx, task.Reason)
	if d.isPrivate(ctx, task.Subject) {
		task.Subject = "***"
	}
	if d.isPrivate(ctx, task.Subject+": "+task.Reason) {
		task.Reason = "the reason is private; `meshcheck --audience private` and `meshcheck audit` give it"
	}
	for i, at := range task.Places {
		if d.isPrivate(ctx, at.File) {
			_, task.Places[i].File = d.guardOf(row, d.fence.boundary).ScanName(at.File)
		}
	}
}
