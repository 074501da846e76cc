package mesh

import (
	"context"
	"errors"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// LeakCheck says what the leak guard is to look at. With nothing set, that is all of every public repo.
type LeakCheck struct {
	Repos []string
	// Base limits it to what was added since a ref, Staged to the index, and Message to the text of a commit message.
	Base          string
	Staged        bool
	Message       *string
	WriteBaseline bool
	// Texts are what is published beside the change, such as a pull request's title.
	Texts []leaks.Text
	// Released limits each repo to what was added since its last release, if it has one.
	Released []report.RepoVersion
}

func (l LeakCheck) isWhole() bool {
	return l.Base == "" && !l.Staged && l.Message == nil && l.Released == nil
}

// guarded is a public checkout, and what was found in it.
type guarded struct {
	leaks.Scanner
	row *member
	// base is where the change that is checked starts, or "".
	base string
}

// Leaks runs the leak guard.
func (m *Mesh) Leaks(ctx context.Context, l LeakCheck) (*report.Report, error) {
	rows, err := m.leakTargets(l)
	if err != nil {
		return nil, err
	}
	m.kinds = sharedKinds()
	c := m.newCheck()
	accepted, err := baseline.Read(c.baselineFile())
	if err != nil {
		return nil, UsageError{err}
	}
	if len(rows) == 0 {
		c.report.Notes = append(c.report.Notes, "this repo is private, so there is nothing to guard")
		return c.report, nil
	}
	b, err := c.learnBoundary(ctx, false, func(row *member) bool { return l.Staged || l.Message != nil || row.Optional })
	if err != nil {
		return nil, err
	}
	var all []*guarded
	for _, row := range rows {
		g, err := c.scanForLeaks(ctx, row, b, l)
		if _, isUsage := errors.AsType[UsageError](err); isUsage {
			return nil, err
		} else if err != nil && row.Optional {
			c.report.Notes = append(c.report.Notes, row.Name+" is optional and could not be read, so it was left out")
		} else if err != nil {
			c.gap(row, "", row.Name+" could not be scanned: "+err.Error())
		}
		if g != nil {
			defer g.History.Close()
			all = append(all, g)
		}
	}
	c.dropPublic(ctx, all, b)
	var read []*member
	for _, g := range all {
		read = append(read, c.judgeLeaks(g)...)
	}
	if err := c.accept(accepted, read, verdicts{isLeak: true, isWhole: l.isWhole(), write: l.WriteBaseline}); err != nil {
		return nil, err
	}
	if c.tally.Checked = len(all) > 0; !l.isWhole() && l.Released == nil {
		l.Repos = nil // the check of a change is no part
	}
	return c.conclude(report.LeaksCheck, l.Repos), nil
}

// sharedKinds are the named kinds whose names are no secret of the repo that declares them.
func sharedKinds() []contract.Kind {
	return slices.DeleteFunc(slices.Clone(contract.NamedKinds), func(kind contract.Kind) bool { return !kind.IsOfWire() || kind == contract.LimitKind })
}

// leakTargets lists one row for each public checkout that is to be scanned.
func (m *Mesh) leakTargets(l LeakCheck) (rows []*member, err error) {
	names := l.Repos
	if len(names) == 0 && !l.isWhole() && l.Released == nil {
		for _, repo := range m.config.Current(m.options.WorkDir) {
			names = append(names, repo.Name)
		}
		if len(names) == 0 {
			return nil, usageErrorf("this folder is in none of the mesh's repos, so there is no change to guard; run meshcheck inside one, or name it")
		}
	}
	for _, name := range l.Repos {
		if m.member(name) == nil {
			return nil, m.noSuchRepo(name)
		} else if m.member(name).Visibility != config.Public {
			return nil, usageErrorf("%s is private, and the leak guard checks public repos", name)
		}
	}
	for _, row := range m.members {
		isNamed := slices.Contains(names, row.Name) || (len(names) == 0 && row.Path+row.URL != "")
		if isNamed && row.Visibility == config.Public && !slices.ContainsFunc(rows, row.sharesCheckout) {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 && len(names) == 0 {
		return nil, errors.New("nothing was checked: the mesh has no public repo with a path or a url")
	}
	return rows, nil
}

func (m *member) sharesCheckout(other *member) bool {
	return m.Path == other.Path && m.ref == other.ref && (m.Path != "" || m.URL == other.URL)
}

// rowsOf lists the public rows of a member's checkout.
func (m *Mesh) rowsOf(of *member) []*member {
	return slices.DeleteFunc(slices.Clone(m.members), func(row *member) bool { return row.Visibility != config.Public || !row.sharesCheckout(of) })
}

func (c *check) scanForLeaks(ctx context.Context, row *member, b *boundary, l LeakCheck) (*guarded, error) {
	history, err := source.OpenHistory(ctx, row.spec())
	if err != nil {
		return nil, asUsage(row, err)
	}
	g := &guarded{row: row, Scanner: leaks.Scanner{Guard: c.guardOf(row, b), History: history, Skips: c.privateParts(row), IsPart: c.isPart(row)}}
	switch {
	case l.Released != nil:
		err = c.scanRelease(ctx, g, l.Released)
	case l.Staged && !history.HasWorkTree:
		err = usageErrorf("--staged needs a checkout of %s, and no --ref", row.Name)
	case l.Staged:
		err = g.Staged(ctx, slices.Contains(c.config.Current(c.options.WorkDir), row.Repo))
	case l.Base != "":
		if g.base, _, err = history.MergeBase(ctx, l.Base); err == nil {
			err = g.Since(ctx, g.base)
		}
	case l.Message == nil:
		err = g.Whole(ctx)
	}
	if l.Message != nil {
		g.Message(*l.Message)
	}
	g.Texts(l.Texts)
	return g, asUsage(row, err)
}

// asUsage blames the command line for a ref that is not there.
func asUsage(row *member, err error) error {
	if errors.Is(err, source.ErrBadRef) || errors.Is(err, source.ErrNotRepo) {
		return usageErrorf("%s: %w", row.Name, err)
	}
	return err
}
