package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	usageToken = lazy.Regexp(`--(?:\s|$)|-[\w-]+(?:[ =]<[^>]*>)?|<[^>]*>(?:\.\.\.|…)?|[\[\](){}|]|[^\s\[\](){}|<]+`)
	// Words of a usage line that stand for flags or for a subcommand.
	notArguments = []string{"flags", "options", "option", "subcommand", "global", "arguments..."}
	otherProgram = lazy.Regexp(`^(?:command|cmd|args?|argv|arguments|.*[-_ ](?:args|command))$`)
)

// SetUsage reads positionals from a usage line such as `<id> [path] -- <cmd...>`.
// A group's lone <command> is its subcommand, not an argument.
func (c *Command) SetUsage(line string, isGroup bool) {
	depth, afterDashes := 0, false
	for _, token := range usageToken().FindAllString(line, -1) {
		name := strings.ToLower(strings.Trim(token, "<>.… "))
		variadic := strings.Contains(token, "...") || strings.Contains(token, "…")
		switch {
		case token == "[":
			depth++
		case token == "]":
			depth--
		case name == "--":
			afterDashes = true
		case name == "" && variadic && len(c.Args) > 0:
			c.Args[len(c.Args)-1].Variadic = true
		case name == "" || strings.ContainsAny(token[:1], "-(){}|") || slices.Contains(notArguments, name):
		case isGroup && (name == "command" || name == "commands" || name == "cmd"):
			return
		default:
			c.Args = append(c.Args, Arg{Name: name, Required: depth <= 0, Variadic: variadic})
			if c.AfterDashes == "" && (afterDashes || otherProgram().MatchString(name)) {
				c.AfterDashes = name
			}
		}
	}
}
