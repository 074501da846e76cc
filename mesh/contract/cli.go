package contract

import (
	"cmp"
	"strings"
)

// CLI is a program's command tree, ready for look-ups.
type CLI struct {
	Program   string
	Parser    Parser
	Traverses bool
	Unplaced  []string
	// Root stands for the program itself. Its Path is empty.
	Root *Command

	commands []*Command
	byPath   map[string]*Command
	children map[*Command][]*Command
	// byName holds the commands that go by a name or an alias, in any group.
	byName map[string][]child
}

type child struct {
	group, command *Command
	isAlias        bool
}

// NewCLI indexes a surface. Groups that it leaves out are implied by their members.
func NewCLI(s *Surface) *CLI {
	root := &Command{Flags: s.GlobalFlags, Args: s.Args, Parsing: s.Parsing, Incomplete: s.Incomplete}
	cli := &CLI{
		Program: s.Program, Parser: s.Parser, Traverses: s.Traverses, Unplaced: s.Unplaced, Root: root,
		commands: []*Command{root}, byPath: map[string]*Command{"": root}, children: map[*Command][]*Command{}, byName: map[string][]child{},
	}
	for i := range s.Commands {
		cli.byPath[s.Commands[i].Path] = &s.Commands[i]
	}
	for i := range s.Commands {
		cli.add(&s.Commands[i])
	}
	return cli
}

func (c *CLI) add(command *Command) {
	parent := c.byPath[command.ParentPath()]
	if parent == nil {
		parent = &Command{Path: command.ParentPath(), Place: command.Place}
		c.byPath[parent.Path] = parent
		c.add(parent)
	}
	c.commands, c.children[parent] = append(c.commands, command), append(c.children[parent], command)
	c.byName[command.Name()] = append(c.byName[command.Name()], child{parent, command, false})
	for _, alias := range command.Aliases {
		c.byName[alias] = append(c.byName[alias], child{parent, command, true})
	}
}

// Commands lists every command, starting with Root.
func (c *CLI) Commands() []*Command { return c.commands }

// Command returns the command with exactly that path, or nil.
func (c *CLI) Command(path string) *Command { return c.byPath[path] }

// Children lists a group's commands.
func (c *CLI) Children(group *Command) []*Command { return c.children[group] }

// Parent returns the group that holds a command, or nil for Root.
func (c *CLI) Parent(command *Command) *Command {
	if command == c.Root {
		return nil
	}
	return c.byPath[command.ParentPath()]
}

// Child returns the command of a group that goes by the name, or nil.
func (c *CLI) Child(group *Command, name string) (byAlias *Command) {
	for _, each := range c.byName[name] {
		switch {
		case each.group != group:
		case !each.isAlias:
			return each.command
		case byAlias == nil:
			byAlias = each.command
		}
	}
	return byAlias
}

// HasName reports whether a command of any group goes by the name.
func (c *CLI) HasName(name string) bool { return len(c.byName[name]) > 0 }

// Descend follows names and aliases from a group as far as they go, and returns the rest.
func (c *CLI) Descend(from *Command, words []string) (*Command, []string) {
	for len(words) > 0 {
		child := c.Child(from, words[0])
		if child == nil {
			break
		}
		from, words = child, words[1:]
	}
	return from, words
}

// Lookup finds the flag that a command accepts by that name, and the command that declares it.
func (c *CLI) Lookup(command *Command, name string) (*Flag, *Command) {
	for owner := command; owner != nil; owner = c.Parent(owner) {
		if flag := owner.Flag(name); flag != nil && (owner == command || flag.Inherited || (c.Parser == "" && owner == c.Root)) {
			return flag, owner
		}
	}
	return nil, nil
}

// MayHaveMoreFlags reports whether a command may accept flags that are not listed.
func (c *CLI) MayHaveMoreFlags(command *Command) bool {
	for owner := command; owner != nil; owner = c.Parent(owner) {
		if owner.Lacks(MoreInheritedFlags) {
			return true
		}
	}
	return command.Lacks(MoreFlags)
}

// Declaring lists the commands that declare a flag of that name.
func (c *CLI) Declaring(name string) []*Command {
	var commands []*Command
	for _, command := range c.commands {
		if command.Flag(name) != nil {
			commands = append(commands, command)
		}
	}
	return commands
}

// Title names a command in a message.
func (c *CLI) Title(command *Command) string { return cmp.Or(command.Path, c.Program, "the program") }

// Within reports whether path is the command group or lies below it.
func Within(path, group string) bool {
	return group == "" || path == group || strings.HasPrefix(path, group+" ")
}
