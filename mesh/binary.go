package mesh

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/helptext"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

const helpTimeoutVariable = "MESHCHECK_HELP_TIMEOUT"

var errBinaryHasNoPast = errors.New("its `binary` describes only the present, and no commands were found in its source; commit the output of \"meshcheck surface\" and name it as its `contract`")

// hasBinary reports whether a binary gives the member's present declarations.
func (m *member) hasBinary() bool { return m.Binary != "" && m.Contract == "" }

// declareWithBinary reads the binary, unless versions are involved. Help and source differ in what they
// show, so both sides of a comparison come from the source.
func (m *member) declareWithBinary(ctx context.Context) {
	d := m.declared
	if m.tree != nil && (m.ref != "" || m.isCompared) {
		if m.extractSurface(); d.surface != nil && d.surface.HasCLI() {
			return
		}
		*d = declarations{}
	}
	if m.ref != "" {
		d.missing = errBinaryHasNoPast
		return
	}
	switch err := m.crawl(ctx); {
	case errors.Is(err, fs.ErrNotExist) && m.tree == nil && m.Snapshot != "":
		m.readSurfaceFile(m.Snapshot)
	case err != nil:
		d.missing = err
	case m.tree != nil && m.Role == config.ControlPlane:
		m.extractAPI(d.surface)
	}
}

func (m *member) crawl(ctx context.Context) (err error) {
	d, limits := m.declared, helptext.DefaultLimits
	if given := os.Getenv(helpTimeoutVariable); given != "" {
		if limits.Timeout, err = time.ParseDuration(given); err != nil || limits.Timeout <= 0 {
			d.invalid = true
			return fmt.Errorf("%s is %q; write a duration such as 30s", helpTimeoutVariable, given)
		}
	}
	// Its runs have sessions of their own, which the terminal's signals do not reach.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	file := path.Join(m.mesh.relative(filepath.Dir(m.Binary)), filepath.Base(m.Binary)) // a link keeps its name
	if d.binary, err = helptext.Crawl(ctx, m.Binary, limits); err != nil {
		return fmt.Errorf("the binary %s %w", file, m.explainCrawl(err, limits))
	}
	d.file, d.surface = file, d.binary.Surface
	if d.surface.Program == "" {
		d.surface.Program = filepath.Base(m.Binary)
	}
	place := func(flags []contract.Flag) {
		for i := range flags {
			flags[i].Place.File = file
		}
	}
	place(d.surface.GlobalFlags)
	for i := range d.surface.Commands {
		d.surface.Commands[i].Place.File = file
		place(d.surface.Commands[i].Flags)
	}
	return nil
}

// explainCrawl gives the cause and the fix, as the rest of a sentence about the binary.
func (m *member) explainCrawl(err error, limits helptext.Limits) error {
	info, statErr := os.Stat(m.Binary)
	switch {
	case errors.Is(statErr, fs.ErrNotExist):
		return fmt.Errorf("cannot be run: %w; build it, or correct `binary`", fs.ErrNotExist)
	case statErr == nil && info.IsDir():
		return errors.New("is a folder; let `binary` name the program in it")
	case errors.Is(err, fs.ErrPermission):
		return errors.New("is not executable; run chmod +x on it")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("needs an interpreter or loader that is missing; install it, or correct the #! line")
	case errors.Is(err, syscall.ENOEXEC):
		return errors.New("is no program for this machine; build it for this one, or give a script its #! line")
	case errors.Is(err, context.Canceled):
		return errors.New("was not read in full, as the run was interrupted")
	case errors.Is(err, helptext.ErrHangs):
		return fmt.Errorf("did not answer --help within %s; make it answer with no terminal, config or login, or raise %s", limits.Timeout, helpTimeoutVariable)
	}
	return fmt.Errorf("could not be read: %w; make --help work with an empty home and environment, or give a `contract` file", err)
}

// askBinaries puts each flag that help does not list to its binary, since it may be only hidden.
func (c *check) askBinaries(ctx context.Context, uses fact.Uses, refs []usage.Ref) []usage.Ref {
	var unlisted []*usage.Ref
	for i := range refs {
		if ref := &refs[i]; ref.Verdict == usage.Wrong && ref.ID.Kind == contract.FlagKind && ref.Flag == nil && c.binaryOf(ref.Program) != nil {
			unlisted = append(unlisted, ref)
		}
	}
	if len(unlisted) == 0 {
		return refs
	}
	doubtful := c.flagsOfUncertainCommand(uses)
	iter.ForEach(unlisted, func(each **usage.Ref) {
		ref := *each
		switch reply := c.binaryOf(ref.Program).Ask(ctx, ref.At.Path, ref.Written); {
		case reply == helptext.Accepted:
			ref.Verdict, ref.Flag = usage.Valid, &contract.Flag{Name: ref.Written, Hidden: true}
		case reply == helptext.Unsure:
			ref.Verdict, ref.Why = usage.Unverified, "help does not list it, and the binary does not say whether it is hidden"
		case doubtful[ref.Place]:
			ref.Verdict, ref.Why = usage.Unverified, "it may be meant for another command on its line"
		}
	})
	return refs
}

// isHiddenFromHelp reports whether a use is of a flag that its binary accepts, and that no place declares.
func isHiddenFromHelp(ref *usage.Ref) bool {
	return ref.Flag != nil && ref.Flag.Hidden && ref.Flag.Place == fact.Place{}
}

func (c *check) binaryOf(program *contract.Program) *helptext.Binary {
	return c.member(program.Owner).declared.binary
}

// flagsOfUncertainCommand finds the flags that another command than the one asked may read: those after a word that
// may be a hidden subcommand or start another program's words, and those before a subcommand, which cobra may leave to the group.
func (c *check) flagsOfUncertainCommand(uses fact.Uses) map[fact.Place]bool {
	places := map[fact.Place]bool{}
	for _, call := range uses.Calls {
		program := c.contract.Program(call.Program)
		if program == nil || c.binaryOf(program) == nil {
			continue
		}
		for _, argv := range call.Variants {
			run := program.CLI.Parse(argv)
			for _, use := range run.Flags {
				followsWord := use.Preceding > 0 && (run.Command.AfterDashes != "" || (len(run.Command.Args) == 0 && run.Positionals[0].Literal()))
				precedesCommand := program.CLI.Parser == contract.Cobra && len(run.Steps) > 0 && use.Word.Place.Compare(run.Steps[len(run.Steps)-1].Word.Place) < 0
				places[use.Word.Place] = places[use.Word.Place] || followsWord || precedesCommand
			}
		}
	}
	return places
}
