// Package audit turns uses that disagree with their declarations into findings. Each rule has a file.
package audit

import (
	"fmt"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// maxListed is how many alternatives a message spells out.
const maxListed = 12

// Verdict is what a rule says of a use.
type Verdict struct {
	Rule    string
	Warning bool
	// Fault says what is wrong, and Advice what would be right. Both draw on the declarations.
	Fault, Advice string
	// Bare is Fault in no other words than the use itself holds.
	Bare string
}

// Message words the verdict for a reader who may, or may not, see the declarations.
func (v Verdict) Message(mayDisclose bool) string {
	if !mayDisclose {
		return v.Bare
	}
	return sentences(v.Fault, v.Advice)
}

// Add appends a remark that discloses nothing.
func (v *Verdict) Add(remark string) { v.Fault, v.Bare = v.Fault+remark, v.Bare+remark }

// A rule returns nil if it has nothing to say.
type rule func(ref *usage.Ref, c *contract.Contract) *Verdict

// rules are tried in order, and the first to speak decides.
var rules = []rule{
	swappedArguments, extraPositional, missingPositional, missingFlagNoninteractive, invalidValue,
	unknownCommand, flagAfterPositional, misplacedGlobalFlag, unknownFlag, unknownEndpoint,
}

// Summaries says, for each rule, what it finds.
var Summaries = map[string]string{
	UnknownCommand:            "A word that names no command of its group.",
	UnknownFlag:               "A flag that its command does not accept.",
	MisplacedGlobalFlag:       "A flag of the program after a command, where it is not read.",
	FlagAfterPositional:       "A flag that its command does not read, because it follows a positional.",
	SwappedArguments:          "Two positionals, each named like the other's place.",
	ExtraPositional:           "A positional that its command ignores or refuses.",
	MissingPositional:         "A call with no terminal that leaves out a required positional.",
	MissingFlagNoninteractive: "A call with no terminal that leaves out the flag which confirms it.",
	InvalidValue:              "A flag's value outside its enum or range.",
	UnknownEndpoint:           "A request that no endpoint serves.",
	NeedsBackend:              "A new request that no endpoint serves yet.",
	DeprecatedUse:             "A deprecated surface, or an old name, that is still accepted.",
}

// Check judges one use, and returns nil if nothing is wrong with it.
func Check(ref *usage.Ref, c *contract.Contract) *Verdict {
	for _, check := range rules {
		if verdict := check(ref, c); verdict != nil {
			return verdict
		}
	}
	return nil
}

// List joins names as a sentence does, and cuts a long list short.
func List(names []string) string {
	switch last := len(names) - 1; {
	case last < 1:
		return strings.Join(names, "")
	case last >= maxListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed-1], ", "), len(names)-maxListed+1)
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

func quoted(text string) string { return "`" + text + "`" }

func titles(cli *contract.CLI, commands []*contract.Command) []string {
	var names []string
	for _, command := range commands {
		if !command.Hidden {
			names = append(names, quoted(cli.Title(command)))
		}
	}
	return names
}

// synopsis spells a command with its positionals.
func synopsis(ref *usage.Ref) string {
	line := ref.Program.CLI.Title(ref.At)
	for _, arg := range ref.At.Args {
		name := "<" + arg.Name + ">"
		if arg.Variadic {
			name += "..."
		}
		if !arg.Required {
			name = "[" + name + "]"
		}
		line += " " + name
	}
	return quoted(line)
}

func sentences(parts ...string) string {
	var said []string
	for _, part := range parts {
		if part != "" {
			said = append(said, part)
		}
	}
	return strings.Join(said, "; ")
}

// when returns the formatted text, or "" if there is nothing to put in it.
func when(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}
