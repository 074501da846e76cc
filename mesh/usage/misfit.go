package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// Misfit is a way in which a call of a declared command, with declared flags, is still wrong.
type Misfit int

// The misfits. A bad value concerns its flag, and the others their command.
const (
	BadValue Misfit = iota + 1
	BadArgument
	Swapped
	ExtraArgument
	MissingArgument
	MissingConfirmation
	MissingFlag
)

// ofCommand reports whether the misfit depends on the whole argv, and so must show on every path that builds it.
func (m Misfit) ofCommand() bool { return m > BadValue }

var (
	// The name of a placeholder that may stand for flags, or for nothing.
	standsForMore = lazy.Regexp(`(?i)^$|^\[|\.\.\.|…|flag|opt|args|param|extra`)
	startsRemark  = lazy.Regexp(`^(?://|[-=–—→])$`)
	trailsOff     = lazy.Regexp(`\.\.\.|…|^\[|^\\$`)
	// How manuals write "some value" without brackets.
	standsForValue = lazy.Regexp(`^(?:[A-Z][A-Z_]*|value|strings?|int|duration)$`)
)

func invalidValues(base Ref) []Ref {
	var refs []Ref
	for _, use := range base.Call.Flags {
		if use.Flag == nil || use.Value == nil || isLost(use, *base.Call) {
			continue
		}
		values := []fact.Word{*use.Value}
		if base.Trust == fact.Exact { // a sentence may go on after the first
			values = append(values, use.More...)
		}
		at := slices.IndexFunc(values, func(value fact.Word) bool { return isRefused(base, use.Flag, value) })
		if at < 0 || (base.As == fact.Documented && base.Trust == fact.Loose && len(base.Call.Positionals) > len(use.At.Args)) {
			continue
		}
		value := values[at].Text
		ref := base.at(use.Word, use.Name+" "+value, base.Program.FlagID(use.Owner.Path, use.Flag.Name))
		ref.At, ref.Flag, ref.Verdict, ref.Misfit = use.At, use.Flag, Wrong, BadValue
		refs = append(refs, ref)
	}
	return refs
}

func isRefused(base Ref, flag *contract.Flag, value fact.Word) bool {
	return value.Literal() && flag.Refuses(value.Text) && (base.As != fact.Documented || (!standsForValue().MatchString(value.Text) && !flag.Has(value.Text)))
}

// badArgument finds the first positional that lies outside its enum, or returns -1.
func badArgument(base Ref) int {
	args := base.Call.Command.Args
	for i, word := range base.Call.Positionals[:min(len(args), len(base.Call.Positionals))] {
		// After a computed word, or a place that may be left empty, it is not known which place a word has.
		if !word.Literal() || base.Trust != fact.Exact || base.Call.Command.ArgsFromHelp || (i < len(args)-1 && (!args[i].Required || args[i].Variadic)) {
			break
		}
		if isRefused(base, &contract.Flag{Name: args[i].Name, Enum: args[i].Enum}, word) {
			return i
		}
	}
	return -1
}

// misfits judges a call's positionals, and what it leaves out.
func misfits(base Ref, call fact.Call, argv []fact.Word) []Ref {
	run := base.Call
	if !isLaidOut(base.Program.CLI, run) || slices.ContainsFunc(argv, asksHelp) {
		return nil
	}
	command, name := run.Command, fact.Word{Text: call.Program, Place: call.Place}
	if len(run.Steps) > 0 {
		name = run.Steps[len(run.Steps)-1].Word
	}
	var refs []Ref
	add := func(misfit Misfit, word fact.Word, flag *contract.Flag, slots ...int) {
		ref := base.at(word, Spelled(word), base.Program.CommandID(command.Path))
		if ref.Place.Line == 0 {
			ref.Place = name.Place
		}
		ref.At, ref.Flag, ref.Verdict, ref.Misfit, ref.Slots = command, flag, Wrong, misfit, slots
		refs = append(refs, ref)
	}
	if pair := swappedPair(run); pair != nil {
		add(Swapped, run.Positionals[pair[0]], nil, pair...)
	}
	if at := badArgument(base); at >= 0 {
		add(BadArgument, run.Positionals[at], nil, at)
	}
	if hasExtra(base) {
		add(ExtraArgument, run.Positionals[len(command.Args)], nil)
	}
	if (call.As == fact.Used || isWorkedExample(run, argv)) && base.Trust == fact.Exact && len(LackedFlags(base.Program.CLI, run)) > 0 && isWhole(base, call, argv) {
		add(MissingFlag, name, nil)
	}
	// Docs abbreviate, and a person can answer a prompt.
	if !call.Unattended || slices.ContainsFunc(argv, func(word fact.Word) bool { return word.Spread }) {
		return refs
	}
	if lacksArgument(run) {
		add(MissingArgument, name, nil, len(run.Positionals))
	} else if flag := lackedConfirmation(run); flag != nil {
		add(MissingConfirmation, name, flag)
	}
	return refs
}

// isLaidOut reports whether it is known which words of a call are its positionals.
func isLaidOut(cli *contract.CLI, run *contract.Invocation) bool {
	return (len(run.Steps) > 0 || run.Command.ExactArgs) && run.Stray == nil && run.Computed == nil &&
		len(cli.Children(run.Command)) == 0 && !run.Command.Lacks(contract.MoreCommands) &&
		!slices.ContainsFunc(run.Flags, func(use contract.FlagUse) bool { return use.Flag == nil || use.Flag.Type == "" })
}

func asksHelp(word fact.Word) bool {
	name := strings.TrimLeft(word.Text, "-")
	return name == "help" || name == "h" || word.Text == "--version"
}

// Spelled is a word as its author wrote it, with a computed part shown by its name.
func Spelled(word fact.Word) string { return strings.ReplaceAll(word.Text, fact.Hole, word.Name) }

func hasExtra(base Ref) bool {
	command, given := base.Call.Command, base.Call.Positionals
	if (!command.ExactArgs && !command.IgnoresExtraArgs) || command.AfterDashes != "" || len(given) <= len(command.Args) ||
		slices.ContainsFunc(command.Args, func(arg contract.Arg) bool { return arg.Variadic }) {
		return false
	}
	extra := given[len(command.Args)]
	if extra.Text == "" || slices.ContainsFunc(given[:len(command.Args)+1], base.mayBeFlag) {
		return false
	}
	// A sentence or a remark may go on after the command, but not with a lone word.
	isLone := len(given) == len(command.Args)+1
	if base.Trust == fact.Exact {
		return base.As == fact.Used || (isLone && !startsRemark().MatchString(extra.Text))
	}
	return isLone && extra.Text == fact.Hole
}

// mayBeFlag reports whether a word may stand for flags. In code, a computed one may unless it is named as an ID.
func (r Ref) mayBeFlag(word fact.Word) bool {
	return word.Spread || (strings.HasPrefix(word.Text, fact.Hole) && ((r.As == fact.Used && !isID(word.Name)) || standsForMore().MatchString(word.Name)))
}

// isWhole reports whether a call is sure to get no flag beyond those that it spells.
func isWhole(base Ref, call fact.Call, argv []fact.Word) bool {
	// An eager option of click's may end the run before anything is missed.
	mayEndEarly := base.Program.CLI.Parser == contract.Click && base.Call.Command.ArgsFromHelp
	return !mayEndEarly && (call.Unattended || call.As == fact.Documented) && !slices.ContainsFunc(argv, func(word fact.Word) bool { return word.Spread }) &&
		!slices.ContainsFunc(base.Call.Positionals, base.mayBeFlag)
}

// isWorkedExample tells a line that is meant to be copied from one that only names a command, or that trails off.
func isWorkedExample(run *contract.Invocation, argv []fact.Word) bool {
	return len(run.Flags) > 0 && !slices.ContainsFunc(argv, func(word fact.Word) bool { return trailsOff().MatchString(word.Text) })
}

// LackedFlags lists the required flags that a call leaves out, and that nothing else supplies.
func LackedFlags(cli *contract.CLI, run *contract.Invocation) (lacked []*contract.Flag) {
	for owner := run.Command; owner != nil; owner = cli.Parent(owner) {
		if owner.SuppliesFlags {
			return nil
		}
		for i := range owner.Flags {
			flag := &owner.Flags[i]
			if !flag.Required || len(flag.Env) > 0 || slices.ContainsFunc(run.Flags, func(use contract.FlagUse) bool { return use.Flag == flag }) {
				continue
			}
			if inForce, _ := cli.Lookup(run.Command, flag.Name); inForce == flag {
				lacked = append(lacked, flag)
			}
		}
	}
	return lacked
}

func isID(name string) bool {
	words := contract.Words(name)
	return len(words) > 0 && (words[len(words)-1] == "id" || words[len(words)-1] == "name")
}

func lacksArgument(run *contract.Invocation) bool {
	command := run.Command
	if command.ArgsFromHelp || len(run.Positionals) >= len(command.Args) {
		return false
	}
	// A flag may choose what is run in place of another program's words.
	next := command.Args[len(run.Positionals)]
	return next.Required && (next.Name != command.AfterDashes || len(run.Flags) == 0)
}

func lackedConfirmation(run *contract.Invocation) *contract.Flag {
	command := run.Command
	if len(run.Positionals) > len(command.Args) && slices.ContainsFunc(run.Positionals, func(word fact.Word) bool { return !word.Literal() }) {
		return nil // one of them may be the flag
	}
	for i := range command.Flags {
		flag := &command.Flags[i]
		if flag.Confirms && len(flag.Env) == 0 && !slices.ContainsFunc(run.Flags, func(use contract.FlagUse) bool { return use.Flag == flag }) {
			return flag
		}
	}
	return nil
}
