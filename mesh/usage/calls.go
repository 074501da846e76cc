package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	commandName = lazy.Regexp(`^[a-z][a-z\d:_-]*$`)
	// Words that follow a command's name in a sentence, or stand for any command.
	notCommands = strings.Fields(`is are was were has have had will can could does did and or the with for to in of
		cli command commands subcommand subcommands cmd nonexistent`)
	// What a manual writes for any flag.
	notFlags = strings.Fields("--option-name --flag-name --some-flag --some-option --my-flag --my-option --your-flag --other-flags --other-options")
)

// resolveArgv appends the tokens of one variant of a call, which it parses into run.
func resolveArgv(refs []Ref, run *contract.Invocation, call fact.Call, argv []fact.Word, program *contract.Program) []Ref {
	base := Ref{As: call.As, Trust: call.Trust, Program: program}
	if program.CLI == nil {
		return append(refs, withoutDeclarations(base, argv)...)
	}
	program.CLI.ParseInto(run, argv)
	if base.Call = run; run.Unsure {
		base.Trust = max(base.Trust, fact.Inferred)
	}
	// One word such as `run` is any program's, unless a flag bears it out.
	borneOut := len(run.Steps) > 1 || (len(run.Steps) == 1 && slices.ContainsFunc(run.Flags, func(use contract.FlagUse) bool { return use.Flag != nil }))
	if base.Trust == fact.Guessed && (!borneOut || run.Stray != nil) {
		return refs
	}
	for i, step := range run.Steps {
		ref := base.at(step.Word, step.Word.Text, program.CommandID(step.Command.Path))
		ref.Command, ref.At = step.Command, program.CLI.Parent(step.Command)
		ref.Passing = i < len(run.Steps)-1 || run.Stray != nil || run.Computed != nil
		refs = append(refs, ref)
	}
	if run.Stray != nil {
		refs = append(refs, strayWord(base, *run))
	}
	// In a manual, `acme <command>` is not a call that was missed.
	if run.Computed != nil && call.As == fact.Used {
		ref := base.at(*run.Computed, "", program.CommandID(run.Command.Path))
		if ref.Verdict, ref.Why = Unverified, "part of the command line is computed"; ref.Place.Line == 0 {
			ref.Place = call.Place
		}
		refs = append(refs, ref)
	}
	for _, use := range run.Flags {
		refs = append(refs, flagUse(base, use, *run))
	}
	if base.Trust <= fact.Loose {
		refs = append(append(append(refs, unsureLateFlags(base)...), invalidValues(base)...), misfits(base, call, argv)...)
	}
	return refs
}

func (r Ref) at(word fact.Word, written string, id contract.ID) Ref {
	r.Place, r.Written, r.ID = word.Place, written, id
	return r
}

func strayWord(base Ref, run contract.Invocation) Ref {
	word, cli := *run.Stray, base.Program.CLI
	ref := base.at(word, word.Text, base.Program.CommandID(strings.TrimSpace(run.Command.Path+" "+word.Text)))
	ref.At, ref.Verdict = run.Command, Wrong
	switch {
	case !commandName().MatchString(word.Text), (base.As == fact.Documented || base.Trust == fact.Loose) && slices.Contains(notCommands, word.Text):
		ref.Verdict = Incidental // prose, output or a placeholder such as COMMAND
	case run.Command.Lacks(contract.MoreCommands) || slices.Contains(cli.Unplaced, word.Text):
		ref.Verdict, ref.Why = Unverified, "the commands of "+cli.Title(run.Command)+" are not all known"
	case base.Trust == fact.Loose && len(run.Flags) == 0 && (len(run.Steps) == 0 || run.Ignored > 2):
		ref.Verdict = Incidental // a sentence that starts with the program's name
	}
	return ref
}

func flagUse(base Ref, use contract.FlagUse, run contract.Invocation) Ref {
	program, cli := base.Program, base.Program.CLI
	ref := base.at(use.Word, use.Name, program.FlagID("", use.Name))
	if ref.At, ref.Flag = use.At, use.Flag; use.At != nil {
		ref.ID.Command = use.At.Path
	}
	switch {
	case use.Flag != nil:
		if ref.ID = program.FlagID(use.Owner.Path, use.Flag.Name); isLost(use, run) {
			ref.Verdict = Wrong
		}
	case use.At == nil && run.Stray != nil && !run.Command.Lacks(contract.MoreCommands):
		stray := strayWord(base, run)
		ref.Verdict, ref.Behind = Incidental, stray.Token() // the unknown command is the finding
	case use.At == nil:
		ref.Verdict, ref.Why = Unverified, "the command that gets it could not be worked out"
		if base.As == fact.Documented && run.Computed != nil {
			ref.Verdict = Incidental // `acme <command> --json` is about no command in particular
		}
		if flag, owner := cli.Lookup(run.Command, use.Name); flag != nil && flag.Inherited {
			ref.ID, ref.At, ref.Flag, ref.Verdict, ref.Why = program.FlagID(owner.Path, flag.Name), run.Command, flag, Valid, ""
		}
	case base.As == fact.Documented && slices.Contains(notFlags, use.Name):
		ref.Verdict = Incidental
	case cli.MayHaveMoreFlags(use.At) || slices.Contains(cli.Unplaced, use.Name):
		ref.Verdict, ref.Why = Unverified, "the flags of "+cli.Title(use.At)+" are not all known"
	case mayBePassedOn(cli, use) && !isOwnFlag(cli, use):
		ref.Verdict, ref.Why = Unverified, "it follows a positional, and may be meant for another program"
	case mayFillSlot(cli, use, run):
		ref.Verdict, ref.Why = Unverified, "it follows a positional, and may be the next one"
	default:
		ref.Verdict = Wrong
	}
	return ref
}

// isLost reports whether a command is declared not to read a flag that comes after a positional, and this one does.
func isLost(use contract.FlagUse, run contract.Invocation) bool {
	return use.At != nil && use.At.LateFlags != nil && !slices.Contains(use.At.LateFlags.Honoured, use.Name) && isLate(use, run)
}

// unsureLateFlags notes each flag after a positional that its command may or may not look for there.
// The doubt is the call's, so that the flag still counts as taken up.
func unsureLateFlags(base Ref) []Ref {
	var refs []Ref
	for _, use := range base.Call.Flags {
		if use.Flag != nil && use.At != nil && use.At.LateFlags == nil && isLate(use, *base.Call) {
			ref := base.at(use.Word, "", base.Program.CommandID(use.At.Path))
			ref.Verdict, ref.Why = Unverified, use.Name+" follows a positional, where only the command's own code could read it"
			refs = append(refs, ref)
		}
	}
	return refs
}

// isLate reports whether a flag stands where the parser has stopped.
func isLate(use contract.FlagUse, run contract.Invocation) bool {
	// A computed word may itself be a flag, unless the command has a place for it: one that it is named for, or that nothing else fills.
	required := len(slices.DeleteFunc(slices.Clone(use.At.Args), func(arg contract.Arg) bool { return !arg.Required }))
	return slices.ContainsFunc(run.Positionals[:use.After], func(word fact.Word) bool {
		return word.Literal() || (!word.Spread && len(use.At.Args) > 0 && !strings.HasPrefix(word.Name, "[") && (word.Name != "" || len(run.Positionals) == required))
	})
}

// mayBePassedOn reports whether a flag follows positionals of which the declaration says nothing.
func mayBePassedOn(cli *contract.CLI, use contract.FlagUse) bool {
	takesAny := use.At.LateFlags == nil || use.At.LateFlags.Others == contract.Positional
	return takesAny && len(use.At.Args) == 0 && (use.After > 0 || (cli.Parser == "" && use.Preceding > 1))
}

// mayFillSlot reports whether a word such as -Xmx2g stands where the parser has stopped, and a positional is still due.
func mayFillSlot(cli *contract.CLI, use contract.FlagUse, run contract.Invocation) bool {
	late, args := use.At.LateFlags, use.At.Args
	isDue := len(run.Positionals) < len(args) || (len(args) > 0 && args[len(args)-1].Variadic)
	return late != nil && late.Others == contract.Positional && isDue && isLate(use, run) &&
		!strings.HasPrefix(use.Name, "--") && len(cli.Declaring(use.Name)) == 0
}

// isOwnFlag reports whether a flag that a command lacks is, even so, one of its program's.
func isOwnFlag(cli *contract.CLI, use contract.FlagUse) bool {
	var names []string
	for _, flag := range use.At.Flags {
		names = append(names, flag.Name)
	}
	return strings.HasPrefix(use.Name, "--") && (use.After == 1 || len(cli.Declaring(use.Name)) > 0 || contract.Closest(use.Name, names) != "")
}

// withoutDeclarations lists the words of a call whose program is not known.
func withoutDeclarations(base Ref, argv []fact.Word) []Ref {
	base.Verdict, base.Why = Unverified, "the declarations of "+base.Program.Owner+" could not be read"
	var refs []Ref
	var words []string
	var first fact.Word
	for _, word := range argv {
		if word.Text == "--" {
			break
		}
		if name, _, _ := strings.Cut(word.Text, "="); len(name) > 1 && name[0] == '-' && !strings.Contains(name, fact.Hole) {
			refs = append(refs, base.at(word, name, base.Program.FlagID("", name)))
		} else if commandName().MatchString(word.Text) {
			if words = append(words, word.Text); len(words) == 1 {
				first = word
			}
		}
	}
	if path := strings.Join(words, " "); path != "" {
		refs = append(refs, base.at(first, path, base.Program.CommandID(path)))
	}
	return refs
}
