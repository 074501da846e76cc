package usage

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// ofFlags ties a figure to the flag of the command that it stands under, or else to each flag of that name.
func (x *limitIndex) ofFlags(figure *fact.Figure) (ties []tie) {
	isPlaced := false
	for _, option := range figure.Options {
		for _, program := range x.Programs {
			for _, ref := range resolveOption(option, program) {
				isPlaced = true
				id := contract.ID{Kind: contract.LimitKind, Owner: program.Owner, Package: contract.InCode, Type: ref.ID.Command, Name: ref.ID.Name}
				if limit, ok := x.Symbol(id).(*contract.Limit); ok && ref.Flag != nil {
					ties = append(ties, tiesTo(figure, limit, isOwnRow(option, &ref))...)
				}
			}
		}
	}
	for _, name := range figure.Names {
		for _, limit := range x.flags[name] {
			// Any other repo may have a program with such a flag, and another command one with no such limit.
			isOnly := !strings.HasPrefix(name, "-") || x.declaring(name) == len(x.flags[name])
			if !isPlaced && figure.As == fact.Documented && isOnly && (x.repo == limit.Owner || x.role == "docs") {
				ties = append(ties, tiesTo(figure, limit, false)...)
			}
		}
	}
	return ties
}

// declaring counts the commands that have a flag.
func (x *limitIndex) declaring(flag string) (count int) {
	for _, program := range x.Programs {
		if program.CLI != nil {
			count += len(program.CLI.Declaring(flag))
		}
	}
	return count
}

// isOwnRow reports whether an option is defined right under the heading or the usage line of its command.
func isOwnRow(option fact.Option, ref *Ref) bool {
	for i, context := range option.Contexts {
		command, sure := commandOf(ref.Program, option.Contexts[i:])
		if command != ref.At || context.Heading {
			return command == ref.At && sure && option.Trust == fact.Exact
		}
	}
	return false
}
