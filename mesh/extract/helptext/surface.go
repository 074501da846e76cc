package helptext

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// assemble joins the pages into one surface.
func (b *Binary) assemble(root *node) {
	var commands []contract.Command
	var add func(n *node)
	add = func(n *node) {
		b.nodes[n.path()] = n
		n.traceInherited()
		commands = append(commands, n.command())
		for _, child := range n.children {
			add(child)
		}
	}
	add(root)
	b.Surface = &contract.Surface{
		Program: root.page.program, Parser: root.parser(),
		Traverses:   root.parser() == contract.Cobra, // help does not show that it does not
		GlobalFlags: commands[0].Flags, Args: commands[0].Args, Incomplete: commands[0].Incomplete, Commands: commands[1:],
	}
}

// parser names the library. The pages of urfave/cli differ by version only where they have a flag to show it.
func (n *node) parser() contract.Parser {
	if n.page == nil {
		return ""
	}
	parser := n.page.layout.parser
	if parser == contract.UrfaveV2 && slices.ContainsFunc(n.children, func(child *node) bool { return child.parser() == contract.UrfaveV3 }) {
		return contract.UrfaveV3
	}
	return parser
}

// traceInherited marks each flag that the page shows as inherited on the group that declares it.
// One that no group shows becomes the command's own.
func (n *node) traceInherited() {
	if n.page == nil {
		return
	}
	for _, flag := range n.page.inherited {
		if declared := n.parent.findFlag(flag.Name); declared != nil {
			declared.Inherited = true
		} else {
			n.page.flags = withFlag(n.page.flags, flag)
		}
	}
}

func (n *node) findFlag(name string) *contract.Flag {
	for ; n != nil; n = n.parent {
		if flag := (&contract.Command{Flags: n.page.flags}).Flag(name); flag != nil {
			return flag
		}
	}
	return nil
}

func (n *node) command() contract.Command {
	command := contract.Command{Path: n.path(), Usage: n.summary, Aliases: n.aliases}
	p := n.page
	if p == nil {
		command.Incomplete = []contract.Gap{contract.MoreCommands, contract.MoreFlags}
		return command
	}
	command.Flags = p.flags
	for _, alias := range p.aliases {
		if alias != n.name && !slices.Contains(command.Aliases, alias) {
			command.Aliases = append(command.Aliases, alias)
		}
	}
	// A group gets no arguments: a hidden command would pass for one, and its flags for the group's.
	if !p.isGroup() {
		command.Args, command.AfterDashes = p.args, p.afterDashes
	} else if !p.listsAllCommands {
		command.Incomplete = append(command.Incomplete, contract.MoreCommands)
	}
	if !p.canBeAsked() {
		command.Incomplete = append(command.Incomplete, contract.MoreFlags)
	}
	return command
}

// Unaided returns a copy of the surface for a reader who cannot Ask: any command may have hidden flags.
func Unaided(s contract.Surface) *contract.Surface {
	withMoreFlags := func(gaps []contract.Gap) []contract.Gap {
		if slices.Contains(gaps, contract.MoreFlags) {
			return gaps
		}
		return slices.Concat(gaps, []contract.Gap{contract.MoreFlags})
	}
	s.Incomplete, s.Commands = withMoreFlags(s.Incomplete), slices.Clone(s.Commands)
	for i := range s.Commands {
		s.Commands[i].Incomplete = withMoreFlags(s.Commands[i].Incomplete)
	}
	return &s
}
