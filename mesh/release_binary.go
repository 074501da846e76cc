package mesh

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/helptext"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// MatchBinary checks that a built CLI has the commands and flags that its repo declares, and no others.
func (m *Mesh) MatchBinary(ctx context.Context, file string) (*report.Report, error) {
	m.kinds, m.skipRouters = nil, true
	if err := m.load(ctx, m.ownersAnd(nil)); err != nil {
		return nil, err
	}
	c := m.newCheck()
	program := c.contract.Program(filepath.Base(file))
	if program == nil && len(c.contract.Programs) == 1 {
		program = c.contract.Programs[0]
	} else if program == nil {
		return nil, usageErrorf("--cli: the mesh has %s, and none is called %s; give the file its program's name", report.Plural(len(c.contract.Programs), "program"), filepath.Base(file))
	}
	owner := m.member(program.Owner)
	config := *owner.Repo
	config.Binary = file
	built := &member{Repo: &config, mesh: m, declared: &declarations{}}
	if c.noteReadability(owner); program.CLI == nil {
		return c.finish(), nil
	}
	if err := built.crawl(ctx); err != nil {
		c.gap(owner, "has a build that could not be read", err.Error())
		return c.finish(), nil
	}
	match := binaryMatch{check: c, owner: owner, source: program.CLI, built: contract.NewCLI(built.declared.surface), binary: built.declared.binary}
	match.commands(ctx, match.source.Root, match.built.Root)
	if !m.hides(owner.Name) {
		c.report.Folders[owner.Name] = owner.folder()
	}
	c.report.Notes = append(c.report.Notes, "the build of "+owner.Name+" was compared with its source")
	return c.finish(), nil
}

type binaryMatch struct {
	*check
	owner         *member
	source, built *contract.CLI
	binary        *helptext.Binary
}

// byLibrary is what a CLI's library adds by itself, so that either side may lack it.
var byLibrary = []string{"help", "completion", "--help", "--version", "--install-completion", "--show-completion"}

func (b *binaryMatch) commands(ctx context.Context, declared, built *contract.Command) {
	b.flags(ctx, declared, built)
	for _, child := range b.source.Children(declared) {
		switch other := b.built.Child(built, child.Name()); {
		case other != nil:
			b.aliases(child, other)
			b.commands(ctx, child, other)
		case !child.Hidden && child.Deprecated == "" && !slices.Contains(byLibrary, child.Name()): // help leaves those out
			b.lacks(true, "`"+b.source.Title(child)+"`", child.Path, child.Place, slices.Contains(built.Incomplete, contract.MoreCommands))
		}
	}
	for _, child := range b.built.Children(built) {
		if b.source.Child(declared, child.Name()) == nil && !slices.Contains(byLibrary, child.Name()) {
			b.lacks(false, "`"+b.source.Title(child)+"`", child.Path, declared.Place, slices.Contains(declared.Incomplete, contract.MoreCommands))
		}
	}
}

// aliases compares the other names of a command. A help that shows none at all may be leaving them out.
func (b *binaryMatch) aliases(declared, built *contract.Command) {
	showsAliases := slices.ContainsFunc(b.binary.Surface.Commands, func(c contract.Command) bool { return len(c.Aliases) > 0 })
	names := func(c *contract.Command) []string { return append([]string{c.Name()}, c.Aliases...) }
	of := " of `" + b.source.Title(declared) + "`"
	for _, alias := range declared.Aliases {
		if showsAliases && !slices.Contains(names(built), alias) {
			b.lacks(true, "the alias "+alias+of, alias, declared.Place, false)
		}
	}
	for _, alias := range built.Aliases {
		if !slices.Contains(names(declared), alias) {
			b.lacks(false, "the alias "+alias+of, alias, declared.Place, len(declared.Incomplete) > 0)
		}
	}
}

func (b *binaryMatch) flags(ctx context.Context, declared, built *contract.Command) {
	on := " on `" + b.source.Title(declared) + "`"
	for _, flag := range declared.Flags {
		for _, name := range append([]string{flag.Name}, flag.Aliases...) {
			if slices.Contains(byLibrary, name) {
				break
			}
			if listed, _ := b.built.Lookup(built, name); listed != nil {
				continue
			}
			isShown := !flag.Hidden && flag.Deprecated == ""
			if reply := b.binary.Ask(ctx, built.Path, name); reply == helptext.Refused || (isShown && reply == helptext.Unsure) {
				b.lacks(true, name+on, name, flag.Place, false)
				break
			}
		}
	}
	for _, flag := range built.Flags {
		for _, name := range append([]string{flag.Name}, flag.Aliases...) {
			if known, _ := b.source.Lookup(declared, name); known == nil && !slices.Contains(byLibrary, flag.Name) {
				b.lacks(false, name+on, name, declared.Place, b.source.MayHaveMoreFlags(declared))
				break
			}
		}
	}
}

// lacks reports what the build lacks, or else the source. Where that side was not read in full, it is a gap.
func (b *binaryMatch) lacks(build bool, what, subject string, place fact.Place, unsure bool) {
	if unsure {
		b.gap(b.owner, "could not be compared with its build in full", b.owner.Name+": only one of source and build shows "+what+", and the other was not read in full")
		return
	}
	if place.File == "" {
		place.File = "(command tree)"
	}
	b.noteFinding(b.owner, &judged{Ref: usage.Ref{ID: contract.ID{Kind: contract.FileKind}, Written: subject, Place: place}, fault: audit.Mismatch(build, what)}, nil)
}
