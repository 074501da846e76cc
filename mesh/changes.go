package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// diff is the current repo's change.
type diff struct {
	rows       []*member // a monorepo has several
	base, name string    // the merge base, and the ref that it was found from
	paths      []string
}

// Changes draws the matrix of each shared surface that the current repo's change touches.
func (m *Mesh) Changes(ctx context.Context, base string) (*report.Report, error) {
	d, err := m.diff(ctx, base)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.paths, mayTouchSurface) {
		r := report.New()
		r.Notes = append(slices.Clone(m.config.Warnings), d.nothingShared())
		return r, nil
	}
	// The other repos are opened only if a shared surface turns out to be touched.
	if err := m.load(ctx, m.ownersAnd(d.rows)); err != nil {
		return nil, err
	}
	olds := slices.Clone(m.members)
	var bases []*member
	for _, row := range d.rows {
		bases = append(bases, m.at(row, d.base))
		olds[slices.Index(m.members, row)] = m.at(row, d.base)
	}
	each(bases, func(old *member) {
		if old.open(ctx); old.declares() {
			old.declare()
		}
	})
	c := m.newCheck()
	c.before = contractOf(olds)
	var subjects []*subject
	for _, row := range d.rows {
		subjects = c.touched(row, m.at(row, d.base), d.paths, subjects)
	}
	if len(subjects) == 0 && len(c.report.Gaps) == 0 {
		c.report.Notes = append(c.report.Notes, d.nothingShared())
	}
	if len(subjects) > 0 {
		if err := m.open(ctx, m.members); err != nil {
			return nil, err
		}
		c.survey(ctx, subjects)
	}
	for _, s := range subjects {
		c.draw(s)
	}
	return c.finish(), nil
}

func (d *diff) nothingShared() string {
	if len(d.paths) == 0 {
		return "no changes since " + d.name
	}
	return "the change touches no shared surface (" + report.Plural(len(d.paths), "file") + " since " + d.name + ")"
}

func mayTouchSurface(path string) bool {
	return extract.MayHoldFacts(path) || strings.HasSuffix(path, "go.mod") || strings.HasSuffix(path, config.PrivateFile)
}

func (m *Mesh) diff(ctx context.Context, base string) (*diff, error) {
	d := &diff{}
	for _, repo := range m.config.Current(m.options.WorkDir) {
		d.rows = append(d.rows, m.member(repo.Name))
	}
	if len(d.rows) == 0 {
		return nil, usageErrorf("this folder is in none of the mesh's repos, so there is no change to check; run meshcheck inside one, or name a surface, as in --flag --name")
	}
	// Every row of the checkout counts, wherever in it the command runs.
	dir, head := d.rows[0].Path, d.rows[0].ref
	var err error
	if head == "" {
		if d.base, d.name, err = source.MergeBase(ctx, dir, base); err == nil {
			d.paths, err = source.Changed(ctx, dir, d.base)
		}
	} else if d.base, d.name, err = source.MergeBaseOf(ctx, dir, base, head); err == nil {
		d.paths, err = source.ChangedBetween(ctx, dir, d.base, head)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", d.rows[0].Name, err)
	}
	if errors.Is(err, source.ErrBadRef) || errors.Is(err, source.ErrNotRepo) {
		err = UsageError{err}
	}
	return d, err
}

// touched adds a subject for each surface that one row declares or uses differently than at the base.
func (c *check) touched(row, old *member, paths []string, subjects []*subject) []*subject {
	if row.tree == nil {
		c.noteUnread(row, false)
		return subjects
	}
	for _, found := range c.declarationChanges(row, old) {
		c.changes[found.Before] = ownChange{found, row.Name}
		subjects = c.subjectFor(found, row, false, subjects)
	}
	scope := c.wholeScope()
	var before, after fact.Uses
	each([]*member{row, old}, func(m *member) {
		if m == row {
			after = m.uses(scope)
		} else if m.tree != nil {
			before = m.uses(scope)
		}
	})
	broken := slices.DeleteFunc(after.Problems, func(p fact.Problem) bool { return !slices.Contains(paths, p.Place.File) })
	c.noteProblems(row, broken)
	// One contract judges both sides, so that only the repo's own edits show.
	for _, found := range change.OfUses(usage.Resolve(before, c.contract, nil), usage.Resolve(after, c.contract, nil)) {
		covered := slices.ContainsFunc(subjects, func(s *subject) bool { return !s.byClient && slices.Contains(s.ids, found.After) })
		if !covered && (found.Kind == change.Added || len(broken) == 0) {
			subjects = c.subjectFor(found, row, true, subjects)
		}
	}
	return subjects
}

func (c *check) declarationChanges(row, old *member) []change.Change {
	if row.declared == nil {
		return nil
	}
	c.noteProblems(row, row.declared.problems)
	before, after := old.declared.surface, row.declared.surface
	if after == nil {
		c.noteUnread(row, true)
		return nil
	}
	if before == nil {
		before = &contract.Surface{}
	}
	if len(old.declared.problems) > 0 {
		c.gap(row, "could not be read in full at the base", row.Name+" could not be read in full at the base ("+old.declared.problems[0].Place.String()+"), so nothing counts as removed")
	}
	var changes []change.Change
	for _, program := range c.readablePrograms() {
		if program.Owner == row.Name {
			was := contract.NewCLI(before)
			changes = append(changes, change.OfCLI(program, was)...)
			if name := old.programNames()[0]; before.HasCLI() && name != program.Names[0] {
				changes = append(changes, change.OfProgramName(program, name, was)...)
			}
			c.noteDoubts(row, change.DoubtsOfCLI(was, program.CLI))
		}
	}
	if row.Role == config.ControlPlane || c.contract.APIOwner == row.Name {
		was, now := contract.NewAPI(before), contract.NewAPI(after)
		changes = append(changes, change.OfAPI(was, now)...)
		c.noteDoubts(row, change.DoubtsOfAPI(was, now))
	}
	return changes
}

// noteDoubts keeps a surface that is no longer found, but may still be there, from passing unnoticed.
func (c *check) noteDoubts(row *member, names []string) {
	if len(names) > 0 && len(row.declared.problems) == 0 {
		c.gap(row, "has declarations that could not be compared",
			row.Name+" may have removed "+audit.List(names)+": no longer found, but the declarations around there are partly computed")
	}
}

// subjectFor files a change under the subject of its name, so that a flag shared by many commands is one matrix.
func (c *check) subjectFor(found change.Change, row *member, byClient bool, subjects []*subject) []*subject {
	id := cmp.Or(found.After, found.Before)
	heading := report.Surface{Kind: id.Kind, Name: found.Name, Change: found.Kind, Origin: row.Name, Previous: found.Previous, Detail: found.Detail}
	at := slices.IndexFunc(subjects, func(s *subject) bool {
		return s.Kind == heading.Kind && s.Name == heading.Name && s.Change == heading.Change && s.Origin == heading.Origin &&
			s.Previous == heading.Previous && s.Detail == heading.Detail && s.byClient == byClient
	})
	if at < 0 {
		at, subjects = len(subjects), append(subjects, &subject{Surface: heading, byClient: byClient})
	}
	s := subjects[at]
	if found.After != (contract.ID{}) {
		s.add(c.contract, found.After)
	}
	if found.Before != (contract.ID{}) && !slices.Contains(s.ids, found.Before) {
		s.ids = append(s.ids, found.Before)
	}
	if program := c.contract.Program(id.Program); found.Before.Kind == contract.FlagKind && len(program.CLI.Declaring(found.Before.Name)) == 0 {
		s.retired = found.Before.Name
	}
	s.within = append(s.within, id.Command, cmp.Or(found.Before, id).Command)
	if endpoint, ok := parseEndpoint(found.Name); ok && id.Kind == contract.EndpointKind {
		s.asked = &endpoint
	}
	return subjects
}
