package gate

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const aliasAdvice = " and this change each need the other, so neither can merge first: keep the old name as an alias, " +
	"and remove it once every repo has moved to the new one"

func (r *run) decide(ctx context.Context) (*Result, error) {
	w := World{Config: r.config, Options: r.Mesh, hasForksCode: r.Event.IsFork}
	guarded, leaked, err := r.guard(ctx, w)
	if err != nil {
		return nil, err
	}
	verdict := Verdict{Event: r.Event.Name, Base: r.base, Head: r.Event.Head, Own: r.Mesh.Gate.Own, Anchor: r.anchor(ctx)}
	c, err := r.compareWithPairs(ctx, w, &verdict)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil { // what the guard found still counts
		c = &mesh.Comparison{Report: report.New(), Existing: report.New()}
		c.Gaps = strings.Split(err.Error(), "\n")
	}
	if c.Existing.Withheld.Errors > 0 {
		r.note("a private repo has drift that was there before this change")
	}
	c.Findings, c.Gaps = append(guarded.Findings, c.Findings...), report.Distinct(slices.Concat(r.gaps, guarded.Gaps, c.Gaps))
	c.Notes = report.Distinct(slices.Concat(r.notes, guarded.Notes, c.Notes))
	for repo, folder := range r.Mesh.Gate.Own {
		c.Folders[repo] = folder
	}
	if verdict.Status = r.statusOf(c); verdict.Status != Fail && len(verdict.WaitingFor) > 0 {
		verdict.Status = Waiting
	}
	if verdict.Status == Incomplete && r.isAdoption && slices.ContainsFunc(r.siblings, func(s *sibling) bool { return s.isWithheld }) {
		verdict.Advice = "a first config is given no private repo, so review this change by hand; once it has merged, the gate reads them"
	}
	verdict.Existing, verdict.ExistingGaps, verdict.Deferred = c.Existing.Findings, c.Existing.Gaps, report.Distinct(r.deferred)
	verdict.HasNews = r.hasNews || c.Lags || len(c.Findings) > 0
	result := &Result{c.Report, verdict}
	if mesh.MaskSecrets(result); r.Mesh.Public {
		result.blot(leaked)
	}
	return result, err
}

func (r *run) statusOf(c *mesh.Comparison) Status {
	if r.FailOnMissing && c.Lags {
		return Fail
	}
	return map[report.Outcome]Status{report.Passed: Pass, report.Failed: Fail, report.Incomplete: Incomplete}[c.Outcome(false)]
}

// compareWithPairs returns the comparison that decides: the one with the open pairs merged, unless they cannot merge first.
func (r *run) compareWithPairs(ctx context.Context, w World, verdict *Verdict) (*mesh.Comparison, error) {
	open, merged := r.findPairs(ctx)
	for _, p := range merged {
		w = r.caughtUp(ctx, w, p)
	}
	alone, err := r.compare(ctx, w)
	if err != nil {
		return nil, err
	}
	var titles []string
	for _, p := range open {
		if with, err := r.withPull(ctx, w, p.sibling, p.PullRequest); err != nil {
			r.notePairGap(p, err)
		} else {
			w, titles = with, append(titles, p.title)
		}
	}
	if len(titles) == 0 {
		r.showCarried(ctx, w, alone.Report)
		return alone, nil
	}
	paired, err := r.compare(ctx, w)
	if err != nil {
		return nil, err
	}
	titles = report.Distinct(titles)
	named := strings.Join(titles, " and ")
	switch without, with := r.statusOf(alone), r.statusOf(paired); {
	case with == Fail || without == Pass || without == with:
		r.note("checked against the head of " + named)
	case alone.Count(report.Error) > 0 && paired.Needs(alone):
		verdict.Advice = named + aliasAdvice
		return alone, nil
	case alone.Outcome(false) == report.Passed && paired.Needs(alone):
		r.note("checked against the head of " + named + ", which needs this change to merge first")
	default:
		verdict.WaitingFor, verdict.WithoutPair = titles, alone.Findings
		verdict.Advice = "waiting for " + named + ", without which this change does not pass; run this job again once that has merged"
	}
	r.showCarried(ctx, w, paired.Report)
	return paired, nil
}

// compare runs the matrix, the audit and the scenarios on a world.
func (r *run) compare(ctx context.Context, w World) (*mesh.Comparison, error) {
	m, err := mesh.New(w.Config, w.Options)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	base := r.base
	if r.isLost {
		base = r.head // no fault is known to be the change's
	}
	c, err := m.Compare(ctx, base)
	switch {
	case err != nil || r.Scenarios == nil:
		return c, err
	case w.hasForksCode && r.holdsSecrets():
		r.deferred = append(r.deferred, "the scenarios, since a job that holds secrets runs no code of a fork")
		if !r.Event.IsFork {
			c.Gaps = append(c.Gaps, "the scenarios were not run with the pair, which comes from a fork")
		}
		return c, nil
	}
	return c, r.addScenarios(ctx, w, c.Report)
}

// addScenarios runs the scenarios, and again at the base those that fail. What fails there in the same way is known.
func (r *run) addScenarios(ctx context.Context, w World, into *report.Report) error {
	w = w.copy()
	for name := range r.Mesh.Gate.Deferred {
		w.Config.Repo(name).Optional = true
	}
	now, err := r.Scenarios(ctx, w, nil)
	if err != nil {
		return err
	}
	into.Scenarios, into.NotSelected = now.Scenarios, now.NotSelected
	into.Gaps, into.Notes = append(into.Gaps, now.Gaps...), append(into.Notes, now.Notes...)
	var failed []string
	for _, s := range now.Ended(report.Fail) {
		failed = append(failed, s.Key)
	}
	if len(failed) == 0 || r.base == "" {
		return nil
	}
	for name := range r.Mesh.Gate.Own {
		w.Options.Refs[name] = r.base
	}
	before, err := r.Scenarios(ctx, w, failed)
	if err != nil {
		r.note("the scenarios could not be run at the base, so each failure counts as new")
		return ctx.Err()
	}
	for i, s := range into.Scenarios {
		into.Scenarios[i].Known = s.Known || (s.Result == report.Fail && slices.ContainsFunc(before.Scenarios, func(old report.Scenario) bool {
			return old.Result == report.Fail && old.Key == s.Key && old.Cause == s.Cause
		}))
	}
	return nil
}

// guard runs the leak guard on all that the change publishes.
func (r *run) guard(ctx context.Context, w World) (guarded *report.Report, leaked []string, err error) {
	w = w.copy()
	base, head := r.base, r.head
	if base == "" && !r.isLost { // every commit is new, also one that a later one reverts
		if base, head, err = r.own.fromNothing(ctx, head); err != nil {
			return nil, nil, err
		}
	}
	for name := range r.Mesh.Gate.Own {
		w.Options.Refs[name] = head
	}
	for i := range w.Config.Repos {
		row := &w.Config.Repos[i]
		if folder, isOwn := r.Mesh.Gate.Own[row.Name]; !isOwn {
			// A stand-in is all that the config offers of a repo with no url.
			row.Optional = row.Optional || (row.URL == "" && row.Snapshot+row.Contract != "")
		} else if r.Event.IsPublic && folder != "" { // what lies outside the row's folder is no less public
			row.Path, row.Root = r.own.Dir, path.Join(folder, row.Root)
		}
	}
	m, err := mesh.New(w.Config, w.Options)
	if err != nil {
		return nil, nil, err
	}
	defer m.Close()
	if guarded, leaked, err = m.Guard(ctx, base, r.texts()); err != nil {
		return nil, nil, err
	}
	for i, finding := range guarded.Findings {
		if folder := r.Mesh.Gate.Own[finding.Repo]; r.Event.IsPublic && folder != "" && !strings.HasPrefix(finding.File, "(") {
			guarded.Findings[i].File, _ = filepath.Rel(folder, finding.File) // both are relative to the top
		}
	}
	return guarded, leaked, nil
}

// texts lists what the event publishes beside the commits. To name a private pair is no leak, or there could be none.
func (r *run) texts() []leaks.Text {
	body := r.Event.Body
	for _, ref := range references(body) {
		if s := r.siblingAt(ref.repo); s != nil && s.Visibility != config.Public {
			body = strings.Replace(body, ref.written, "", 1)
		}
	}
	return []leaks.Text{{Label: "title", Content: r.Event.Title}, {Label: "description", Content: body}, {Label: "branch name", Content: r.Event.Branch, IsName: true}}
}

// anchor picks the file that a sibling's finding is shown at where one of this repo is needed.
func (r *run) anchor(ctx context.Context) string {
	if file, inRepo := strings.CutPrefix(r.config.File, r.own.Dir+"/"); inRepo {
		return file
	}
	if changed, _ := source.ChangedBetween(ctx, r.own.Dir, r.base, r.head); len(changed) > 0 {
		return changed[0]
	}
	return config.FileName
}
