package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The rules that commander, click and argparse have, and Go's parsers lack.

// lookupExactly finds a flag by its very spelling or, where that will do, by a start that no other shares.
func (r *argvReader) lookupExactly(command *Command, written string) (*Flag, *Command) {
	if flag, owner := r.Lookup(command, written); flag != nil && slices.Contains(flag.Names(), written) {
		return flag, owner
	}
	if !command.Abbreviates || !strings.HasPrefix(written, "--") {
		return nil, nil
	}
	var found *Flag
	for i := range command.Flags {
		if slices.ContainsFunc(command.Flags[i].Names(), func(name string) bool { return strings.HasPrefix(name, written) }) {
			if found != nil {
				return nil, nil
			}
			found = &command.Flags[i]
		}
	}
	return found, command
}

// goesToDefault reports whether a word is the first that a group leaves to its default command.
func (r *argvReader) goesToDefault(word fact.Word) bool {
	group := r.Invocation.Command
	if group.DefaultCommand == "" || r.Child(group, group.DefaultCommand) == nil || r.Child(group, word.Text) != nil || strings.HasPrefix(word.Text, fact.Hole) {
		return false
	}
	if r.isFlag(word.Text) {
		name, _, _ := strings.Cut(word.Text, "=")
		if isBundle(name) {
			name = name[:len("-n")]
		}
		return !r.declares(group, name) && !r.isAutomatic(group, name)
	}
	mayBeCommand := (group.Lacks(MoreCommands) && !strings.Contains(word.Text, " ")) || slices.Contains(r.Unplaced, word.Text)
	return !mayBeCommand && !r.isBuiltIn(group, word.Text)
}

// readsArgumentsFirst reports whether the current command is a group whose own positionals come before its subcommand.
func (r *argvReader) readsArgumentsFirst() bool {
	group := r.Invocation.Command
	return (r.Parser == Click || r.Parser == Argparse) && len(r.Children(group)) > 0 &&
		!slices.ContainsFunc(group.Args, func(arg Arg) bool { return arg.Variadic }) && !group.ArgsFromHelp
}

func (r *argvReader) awaitsArgument() bool {
	return r.readsArgumentsFirst() && len(r.Positionals) < len(r.Invocation.Command.Args)
}

// followsGroupsArguments reports whether a word after a positional may still be a subcommand.
func (r *argvReader) followsGroupsArguments(word fact.Word) bool {
	return r.readsArgumentsFirst() || (r.Parser != Commander && r.Parser.ofScripts() && r.Child(r.Invocation.Command, word.Text) != nil)
}

// isValue reports whether a flag that may do without a word takes this one.
func (r *argvReader) isValue(word fact.Word) bool { return !r.isFlag(word.Text) && !isDashes(word) }

func (r *argvReader) takeMoreValues(use *FlagUse) {
	for use.Flag != nil && len(r.rest) > 0 && (use.Flag.Variadic || 1+len(use.More) < use.Flag.Values) && r.isValue(r.rest[0]) {
		use.More, r.rest = append(use.More, r.rest[0]), r.rest[1:]
	}
}
