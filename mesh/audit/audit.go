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
	// Fault says what is wrong, in words that the use itself already holds.
	Fault string
	// Advice draws on the declarations, so it is only for those who may see them.
	Advice string
}

// Message joins the fault and the advice.
func (v Verdict) Message(withAdvice bool) string {
	if !withAdvice || v.Advice == "" {
		return v.Fault
	}
	return v.Fault + "; " + v.Advice
}

// A rule returns nil if it has nothing to say.
type rule func(ref *usage.Ref, c *contract.Contract) *Verdict

// rules are tried in order, and the first to speak decides.
var rules = []rule{unknownCommand, misplacedGlobalFlag, unknownFlag, unknownEndpoint}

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
