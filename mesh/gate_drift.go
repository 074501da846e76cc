package mesh

import (
	"context"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// spot is a token in one version of a repo.
type spot struct {
	repo, written string
	place         fact.Place
	misfit        usage.Misfit
}

func spotOf(m *member, use *judged) spot { return spot{m.Name, use.Written, use.Place, use.Misfit} }

// drift is a fault, with what it can be recognised by in another version.
type drift struct {
	spot
	// kind leaves the rule out, as a change to the surface may word the same wrong token by another.
	kind, command, text string
	entry               string // in the baseline
	isWarning           bool
	// lacksFlag marks a call without a required flag.
	lacksFlag bool
}

// likenesses say when two faults of one token are the same, the surest first. Each blanks what may differ.
// The first is for a repo that has not changed.
var likenesses = []func(d *drift){
	func(d *drift) { d.command = "" },
	func(d *drift) { d.place = fact.Place{File: d.place.File} },
	func(d *drift) { d.place = fact.Place{} },
	func(d *drift) { d.place, d.command = fact.Place{File: d.place.File}, "" }, // the command has a new name
	func(d *drift) { d.place, d.text = fact.Place{File: d.place.File}, "" },
	func(d *drift) { d.place, d.text = fact.Place{}, "" },
}

// pairUp gives each old fault to at most one present fault that is no graver, and returns what is left of both.
func pairUp(now, before []*drift, mayMove func(*drift) bool) (fresh, gone []*drift) {
	isPaired := map[*drift]bool{}
	for i, blank := range likenesses {
		keyOf := func(d *drift) drift {
			key := *d
			key.entry, key.isWarning, key.lacksFlag = "", false, false
			blank(&key)
			return key
		}
		free := map[drift][]*drift{}
		for _, d := range before {
			free[keyOf(d)] = append(free[keyOf(d)], d)
		}
		// Like goes with like first, so that a warning does not use up the error that excuses another.
		for _, mayDiffer := range []bool{false, true} {
			for _, d := range now {
				if isPaired[d] || (i > 0 && !mayMove(d)) {
					continue
				}
				candidates := free[keyOf(d)]
				at := slices.IndexFunc(candidates, func(old *drift) bool {
					return !isPaired[old] && (old.isWarning == d.isWarning || (mayDiffer && d.isWarning))
				})
				if at >= 0 {
					isPaired[d], isPaired[candidates[at]] = true, true
				}
			}
		}
	}
	paired := func(d *drift) bool { return isPaired[d] }
	return slices.DeleteFunc(slices.Clone(now), paired), slices.DeleteFunc(slices.Clone(before), paired)
}

// drifts lists the faults of an audit.
func (c *check) drifts() (all []*drift) {
	for _, m := range c.members {
		lines := map[string]func(int) string{}
		for _, use := range c.surveys[m].judged {
			if use.fault == nil {
				continue
			}
			if lines[use.Place.File] == nil {
				content, _ := m.tree.Read(use.Place.File) // without it, a fault is still known by its token
				lines[use.Place.File] = leaks.LinesIn(content)
			}
			d := &drift{spot: spotOf(m, &use), kind: string(use.ID.Kind), command: use.Path(), entry: entryOf(m, &use).ID, isWarning: use.fault.Warning}
			d.lacksFlag = use.fault.Rule == audit.MissingFlag
			if d.text = strings.TrimSpace(lines[use.Place.File](use.Place.Line)); use.ID.Kind == contract.FileKind {
				d.kind = use.fault.Rule
			}
			all = append(all, d)
		}
	}
	return all
}

// sortOut finds the faults of an audit that the base had too or that the baseline accepts, and returns them with the base's gaps.
func (c *check) sortOut(ctx context.Context, base string, into *Comparison) (old map[spot]bool, oldGaps []string, err error) {
	now, own := c.drifts(), c.options.Gate.Own
	isOwn := func(d *drift) bool { _, is := own[d.repo]; return is }
	if base == "" {
		into.before = slices.DeleteFunc(c.drifts(), isOwn)
	} else if into.before, oldGaps, err = c.auditBase(ctx, base); err != nil {
		return nil, nil, err
	}
	fresh, mended := pairUp(now, into.before, isOwn)
	into.mended = mended

	entries, err := baseline.Read(c.baselineFile())
	spare := map[[2]string]int{}
	for _, entry := range entries {
		spare[[2]string{entry.Repo, entry.ID}] += entry.Count
	}
	for _, d := range into.before {
		spare[[2]string{d.repo, d.entry}]--
	}
	old = map[spot]bool{}
	for _, d := range now {
		old[d.spot] = true
	}
	for _, d := range fresh {
		key := [2]string{d.repo, d.entry}
		if spare[key]--; spare[key] < 0 {
			delete(old, d.spot)
		}
	}
	return old, oldGaps, err
}

// auditBase repeats an audit with the changed repo at the base.
func (c *check) auditBase(ctx context.Context, base string) (faults []*drift, gaps []string, err error) {
	before := c.version(base)
	defer before.Close()
	for i, old := range before.members {
		row := c.members[i]
		if !c.options.Gate.owns(old) || !old.declares() {
			continue
		}
		// The change did not break what it only brings to light by making the declarations readable.
		old.open(ctx)
		if old.declare(ctx); old.declared.surface == nil || (len(old.declared.problems) > 0 && len(row.declared.problems) == 0) {
			old.declared = row.declared
		}
	}
	audited, err := before.checkAudit(ctx, nil, false)
	if err != nil {
		return nil, nil, err
	}
	return audited.drifts(), audited.report.Gaps, nil
}
