package mesh

import (
	"cmp"
	"context"
	"slices"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Changes draws the matrix of each shared surface that the current repo's change touches.
func (m *Mesh) Changes(ctx context.Context, base string) (*report.Report, error) {
	diffs, err := m.diffs(ctx, base)
	if err != nil {
		return nil, err
	}
	question := []any{"changes"}
	for _, d := range diffs {
		question = append(question, d.row.Name, d.base, d.name, d.paths)
	}
	return m.recall(ctx, func() (*report.Report, error) { return finished(m.compare(ctx, diffs, nothingShared(diffs))) }, question...)
}

func (m *Mesh) checkChanges(ctx context.Context, base string) (*check, error) {
	diffs, err := m.diffs(ctx, base)
	if err != nil {
		return nil, err
	}
	return m.compare(ctx, diffs, nothingShared(diffs))
}

// compare checks the changes of some rows at once. It notes untouched if they touch no shared surface.
func (m *Mesh) compare(ctx context.Context, diffs []diff, untouched string) (*check, error) {
	touching := slices.DeleteFunc(slices.Clone(diffs), func(d diff) bool { return !d.mayTouchSurface() })
	if len(touching) == 0 {
		c := m.newCheck()
		c.report.Notes = append(c.report.Notes, untouched)
		return c, nil
	}
	olds := slices.Clone(m.members)
	var rows, bases []*member
	for _, d := range touching {
		d.row.isCompared = true
		rows, bases = append(rows, d.row), append(bases, m.at(d.row, d.base))
		olds[slices.Index(m.members, d.row)] = m.at(d.row, d.base)
	}
	// The other repos are opened only if a shared surface turns out to be touched.
	if err := m.load(ctx, m.ownersAnd(rows)); err != nil {
		return nil, err
	}
	each(bases, func(old *member) {
		if old.open(ctx); old.declares() {
			old.declare(ctx)
		}
		old.declareSymbols()
	})
	var outdated []string
	for i, row := range rows {
		if notes := row.dropUnrouted(bases[i]); !m.hides(row.Name) {
			outdated = append(outdated, notes...)
		}
	}
	c := m.newCheck()
	c.report.Notes = append(c.report.Notes, outdated...)
	c.before = contractOf(olds)
	var subjects []*subject
	for _, d := range touching {
		subjects = c.touched(ctx, d, subjects)
	}
	if len(subjects) > 0 {
		if err := m.open(ctx, m.members); err != nil {
			return nil, err
		}
		c.survey(ctx, subjects)
	}
	subjects = slices.DeleteFunc(subjects, c.isUnnoticed)
	c.subjects = subjects
	for _, s := range subjects {
		c.draw(s)
	}
	for _, member := range m.members {
		c.noteCollateral(member)
	}
	if len(subjects) == 0 && len(c.report.Gaps)+len(c.report.Findings)+c.report.Withheld.Errors == 0 {
		c.report.Notes, c.surveys = append(c.report.Notes, untouched), nil
	}
	return c, nil
}

// dropUnrouted keeps a description that was not updated from hiding a route that is gone, and returns a note for each.
func (m *member) dropUnrouted(old *member) (notes []string) {
	if m.declared == nil || m.declared.surface == nil || old.declared.surface == nil || len(m.declared.problems) > 0 {
		return nil
	}
	for _, endpoint := range m.declared.surface.DropUnrouted(old.declared.surface) {
		if !endpoint.Internal {
			notes = append(notes, m.Name+" still describes "+endpoint.String()+", which its router no longer serves")
		}
	}
	for _, title := range m.symbols.surface.DropUnserved(&old.symbols.surface) {
		notes = append(notes, m.Name+" still describes "+title+", which its code no longer has")
	}
	return notes
}

// noteCollateral reports the uses that the change breaks without touching their own
// surface, as when a flag starts to take a value and swallows the next word.
func (c *check) noteCollateral(m *member) {
	if survey := c.surveys[m]; survey != nil {
		for _, use := range survey.judged {
			if use.isCollateral {
				c.noteFinding(m, &use, nil)
			}
		}
	}
}

// touched adds a subject for each surface that one row declares or uses differently than at the base.
func (c *check) touched(ctx context.Context, d diff, subjects []*subject) []*subject {
	row, old := d.row, c.at(d.row, d.base)
	if row.tree == nil {
		c.noteUnread(row, false)
		return subjects
	}
	for _, found := range slices.Concat(c.declarationChanges(row, old), c.symbolChanges(d, old)) {
		c.changes[found.Before] = ownChange{found, row.Name}
		subjects = c.subjectFor(found, row, false, subjects)
	}
	if d.ofDeclarations && (d.base == beforeAll || row.Role == config.ControlPlane) {
		return subjects
	}
	scope := c.wholeScope()
	// One contract judges both sides, so that only the repo's own edits show.
	judge := c.contract
	if pins := c.pinsOf(ctx, row); pins != nil {
		judge = pins.contract
	}
	var before, after fact.Uses
	var was, now []usage.Ref
	each([]*member{row, old}, func(m *member) {
		if m == row {
			after = m.uses(scope)
			now = usage.Resolve(after, judge, nil)
		} else if m.tree != nil {
			before = m.uses(scope)
			was = usage.Resolve(before, judge, nil)
		}
	})
	broken := d.own(after.Problems)
	c.noteProblems(row, broken)
	c.noteNamelessPrograms(row, after)
	c.noteUnreadChanges(d, before, after)
	c.noteUnpairedWire(d, old)
	for _, found := range change.OfUses(was, now) {
		covered := slices.ContainsFunc(subjects, func(s *subject) bool { return !s.byClient && slices.Contains(s.ids, found.After) })
		if d.ofDeclarations && (found.Kind != change.Added || found.After.Kind != contract.FieldKind || c.contract.Symbol(found.After) != nil) {
			continue
		}
		if !covered && (found.Kind == change.Added || len(broken) == 0) {
			subjects = c.subjectFor(found, row, true, subjects)
		}
	}
	return subjects
}

// noteNamelessPrograms keeps a change from passing because the program that it calls goes unrecognised.
func (c *check) noteNamelessPrograms(row *member, uses fact.Uses) {
	for _, program := range c.contract.Programs {
		owner := c.member(program.Owner)
		isCalled := slices.ContainsFunc(uses.Calls, func(call fact.Call) bool { return call.Program == program.Names[0] })
		isGuess := program.CLI == nil && len(owner.Program) == 0 && program.Names[0] == owner.Name && !isCalled
		if isGuess && matrix.DutyOf(string(row.Role), string(contract.FlagKind)) != matrix.Never {
			c.noteUnread(owner, true)
		}
	}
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
	if row.declared.binary != nil {
		c.gap(row, "has declarations that could not be compared", row.Name+" cannot be compared with the base: "+errBinaryHasNoPast.Error())
		return nil
	}
	if before == nil {
		before = &contract.Surface{}
	}
	if len(old.declared.problems) > 0 {
		c.gap(row, "could not be read in full at the base", row.Name+" could not be read in full at the base ("+old.declared.problems[0].Place.String()+"), so its declarations cannot be compared")
		return nil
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
	return slices.DeleteFunc(changes, func(found change.Change) bool {
		id := cmp.Or(found.Before, found.After)
		return id.Kind != contract.EndpointKind && row.declared.internal.has(id.Command, id.Name)
	})
}

// noteDoubts keeps a surface that is no longer found, but may still be there, from passing unnoticed.
func (c *check) noteDoubts(row *member, names []string) {
	if len(names) > 0 && len(row.declarationProblems(contract.EndpointKind)) == 0 {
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
	s.programs = append(s.programs, id.Program, found.Before.Program)
	s.within = append(s.within, id.Command, cmp.Or(found.Before, id).Command)
	if endpoint, ok := parseEndpoint(found.Name); ok && id.Kind == contract.EndpointKind {
		s.ask(endpoint)
	}
	return subjects
}
