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
