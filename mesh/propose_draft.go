package mesh

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// draft is the proposal for one checkout while it is being made. Edits are worked out and
// checked on the files as they were read, and the patch is against the committed ones.
type draft struct {
	*planner
	rows []*member
	jobs []*job
	// fence is nil for a private checkout.
	fence     *fence
	history   *source.History
	committed map[string]source.Version
	secrets   map[string][]string // by file

	// files are the edited files as they are to be committed, and state is the checkout with them.
	files map[string]propose.File
	state *state
	// isHelped says that the user's program has edited it too.
	isHelped bool
}

// proposeFor returns nil if the rows have nothing to do.
func (p *planner) proposeFor(ctx context.Context, rows []*member) (*propose.Proposal, error) {
	d := &draft{planner: p, rows: rows, committed: map[string]source.Version{}, secrets: map[string][]string{}}
	byRow := map[*member][]*job{}
	for _, row := range rows {
		byRow[row] = p.jobsOf(row)
		d.jobs = append(d.jobs, byRow[row]...)
	}
	if len(d.jobs) == 0 {
		return nil, nil
	}
	if err := d.open(ctx); err != nil {
		return nil, err
	}
	defer d.history.Close()
	for _, row := range rows {
		p.workOut(row, byRow[row], d.prose(ctx, row))
	}
	d.settle(ctx)
	var refusal error
	if p.With != nil {
		refusal = d.handOver(ctx)
	}
	return d.finishProposal(ctx, refusal), ctx.Err()
}

func (d *draft) open(ctx context.Context) (err error) {
	row := d.rows[0]
	if row.Visibility == config.Public {
		if d.fence, err = d.learnFence(ctx); err != nil {
			return err
		}
		d.report.Gaps, d.report.Notes = append(d.report.Gaps, d.fence.report.Gaps...), append(d.report.Notes, d.fence.report.Notes...)
	}
	var files source.Step
	if d.history, err = source.OpenHistory(ctx, row.spec()); err == nil {
		if files, err = d.history.Files(ctx, d.history.Head); err != nil {
			err = errors.Join(err, d.history.Close())
		}
	}
	if err != nil && d.hides(row.Name) {
		return errors.New(row.Name + " could not be read")
	} else if err != nil {
		return fmt.Errorf("%s: %w", row.Name, err)
	}
	for _, file := range files.Edits {
		d.committed[file.Path] = file.New
	}
	if d.history.Head == "" {
		d.report.Notes = append(d.report.Notes, row.Name+" has no git commit, so `meshcheck apply` cannot make a branch there")
	}
	return nil
}

// build makes the edits of some jobs: in the files as they were read, and in the committed ones.
func (d *draft) build(jobs []*job) (texts map[string][]byte, files map[string]propose.File, failed map[string]error) {
	texts, files, failed = map[string][]byte{}, map[string]propose.File{}, map[string]error{}
	byFile := map[string][]propose.Edit{}
	for _, j := range jobs {
		for _, edit := range j.Edits {
			byFile[edit.File] = append(byFile[edit.File], edit)
		}
	}
	for path, edits := range byFile {
		if text, file, err := d.edit(path, edits); err != nil {
			failed[path] = err
		} else {
			texts[path], files[path] = text, file
		}
	}
	return texts, files, failed
}

func (d *draft) edit(path string, edits []propose.Edit) (edited []byte, file propose.File, err error) {
	if d.committed[path] == "" {
		return nil, file, errors.New("the file is not committed")
	}
	file.Path = path
	text, err := d.rows[0].tree.Read(path)
	if err == nil {
		edited, err = propose.Splice(text, edits)
	}
	if err == nil {
		file.Before, err = d.history.Read(path, d.committed[path])
	}
	if err == nil {
		edits, err = propose.Rebase(edits, text, source.Decode(file.Before))
	}
	if err == nil {
		file.After, err = propose.Splice(file.Before, edits)
	}
	return edited, file, err
}

// finishProposal words the proposal, and takes its edits out again if the guard has a hit or there is a refusal.
func (d *draft) finishProposal(ctx context.Context, refusal error) *propose.Proposal {
	row := d.rows[0]
	proposal := &propose.Proposal{Repo: row.Name, Private: d.fence == nil, Base: d.history.Head}
	tasks := d.tasks(ctx)
	for _, task := range tasks {
		proposal.Tasks = append(proposal.Tasks, task.String())
	}
	proposal.Unpublished = slices.ContainsFunc(d.jobs, func(j *job) bool { return j.isPrivate && (j.need != nil || len(j.Edits)+len(j.Tasks) > 0) })
	if len(d.files) == 0 && refusal == nil {
		return proposal
	}
	var files []propose.File
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		files = append(files, d.files[path])
		proposal.Patch += d.diffOf(ctx, d.files[path])
	}
	d.word(ctx, proposal, tasks)
	var blocked []string
	if d.fence != nil {
		found := d.fence.leaksIn(ctx, row, proposal, files)
		d.report.Findings, d.report.Folders[row.Name] = append(d.report.Findings, d.hits(row, found)...), row.folder()
		blocked = describeHits(d.public.hits(row, found))
		names, arePrivate := d.newNames(ctx, proposal.Patch)
		proposal.NewNames, proposal.Unpublished = names, proposal.Unpublished || arePrivate
	}
	if len(blocked) == 0 && refusal != nil {
		blocked = []string{refusal.Error()}
		d.report.Gaps = append(d.report.Gaps, "the proposal for "+row.Name+" is blocked, because the edits of --with were not accepted")
	}
	if len(blocked) > 0 {
		return &propose.Proposal{Repo: row.Name, Private: proposal.Private, Unpublished: proposal.Unpublished, Base: proposal.Base, Tasks: proposal.Tasks, Blocked: report.Distinct(blocked)}
	}
	return proposal
}

// diffOf leaves out the context of a file's hunks if that would quote a leak which the file has already.
func (d *draft) diffOf(ctx context.Context, file propose.File) string {
	const usual = 3
	for context := usual; ; context-- {
		diff := file.Diff(context)
		if context == 0 || d.fence == nil || len(d.hits(d.rows[0], d.fence.quotedBy(ctx, d.rows[0], diff, file))) == 0 {
			return diff
		}
	}
}
