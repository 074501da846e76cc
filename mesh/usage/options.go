package usage

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// resolveOption finds the command that a listed flag belongs to: the nearest
// one above it that has the flag. It is wrong only in the section of a command
// that lacks it, with nothing else in between that it could belong to.
func resolveOption(option fact.Option, program *contract.Program) []Ref {
	name := option.Flag.Text
	if name == "" {
		return resolveTitle(option, program)
	}
	ref := Ref{As: fact.Documented, Trust: option.Trust, Program: program}.at(option.Flag, name, program.FlagID("", name))
	cli := program.CLI
	if cli == nil {
		ref.Verdict, ref.Why = Unverified, "the declarations of "+program.Owner+" could not be read"
		if !slices.ContainsFunc(option.Contexts, func(c fact.Context) bool { return len(c.Words) > 0 && runs(program, c.Words[0]) }) {
			return nil
		}
		return []Ref{doubted(ref)}
	}
	var between []*contract.Command
	for i, context := range option.Contexts {
		command, sure := commandOf(program, option.Contexts[i:])
		if command == nil {
			between = append(between, nil)
			continue
		}
		ref.At = command
		flag, owner := cli.Lookup(command, name)
		if flag == nil && (context.Heading || option.Trust == fact.Exact) {
			flag, owner = cli.Root.Flag(name), cli.Root // pages repeat the global flags
		}
		if flag != nil {
			ref.ID, ref.Flag = program.FlagID(owner.Path, flag.Name), flag
			return []Ref{ref}
		}
		if between = append(between, command); context.Heading {
			alone := !slices.ContainsFunc(between, func(other *contract.Command) bool { return other != command })
			if !sure || !alone || len(cli.Children(command)) > 0 || cli.MayHaveMoreFlags(command) || name == "--help" || name == "-h" {
				break
			}
			ref.ID.Command, ref.Verdict = command.Path, Wrong
			return []Ref{doubted(ref)}
		}
	}
	return nil
}

// resolveTitle finds the command that a heading or a row is about. A lone word
// such as "Status" needs its group above it, and may be plain English even so.
func resolveTitle(title fact.Option, program *contract.Program) []Ref {
	cli := program.CLI
	if cli == nil {
		return nil
	}
	command, sure := commandOf(program, title.Contexts)
	if command == nil || command == cli.Root || (!sure && command.ParentPath() == "") {
		return nil
	}
	words, base := title.Contexts[0].Words, Ref{As: fact.Documented, Trust: fact.Inferred, Program: program}
	if !runs(program, words[0]) {
		base.Trust = fact.Disclaimed
	}
	var refs []Ref
	for step := command; step != cli.Root && len(refs) < len(words); step = cli.Parent(step) {
		ref := base.at(title.Flag, step.Name(), program.CommandID(step.Path))
		ref.Command, ref.At, ref.Passing = step, cli.Parent(step), step != command
		refs = append(refs, ref)
	}
	return refs
}

func runs(program *contract.Program, word string) bool {
	return slices.Contains(program.Names, path.Base(word))
}

// commandOf resolves the first context. A heading may lean on those above it,
// as "create" does under "sandbox". sure says that it can mean nothing else.
func commandOf(program *contract.Program, contexts []fact.Context) (command *contract.Command, sure bool) {
	cli, context := program.CLI, contexts[0]
	words := context.Words
	if context.Heading && len(words) > 0 && words[0] != "" && !strings.ContainsFunc(words[0], unicode.IsSpace) {
		if first := strings.ToLower(words[0]); !cli.HasName(first) && !runs(program, first) {
			return nil, false // as most headings, which spares looking at those above
		}
	}
	if context.Heading {
		words = strings.Fields(strings.ToLower(strings.TrimSuffix(strings.Join(words, " "), " command")))
	}
	if len(words) == 0 {
		return nil, false
	}
	named := runs(program, words[0])
	if named {
		words = words[1:]
	}
	if context.Heading && !named {
		for i := 1; i < len(contexts); i++ {
			if group, _ := commandOf(program, contexts[i:]); group != nil {
				if inner, rest := cli.Descend(group, words); len(rest) == 0 {
					// Two levels under a title that names the program are no plain English.
					return inner, group != cli.Root && slices.ContainsFunc(contexts[i:], func(above fact.Context) bool {
						return len(above.Words) > 0 && runs(program, strings.ToLower(above.Words[0]))
					})
				}
				break
			}
		}
	}
	command, rest := cli.Descend(cli.Root, words)
	if (command == cli.Root && !named) || (len(rest) > 0 && (context.Heading || len(cli.Children(command)) > 0)) {
		return nil, false
	}
	return command, named || len(words) > 1
}
