// Package clitree turns the commands that the model of a CLI library has found into a surface.
package clitree

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// MaxNesting and maxVisits bound a command that is, by mistake or design, its own subcommand.
const (
	MaxNesting = 12
	maxVisits  = 50_000
)

// Node is a command as its library's model reads it, before it has a path.
type Node struct {
	contract.Command
	Names    []Word // one, unless the name depends on the path taken
	Synopsis string // the line of its help that shows its positionals
	Children []*Node
	Source   *eval.Object
}

// Doubt gives the command a gap, if it is lacking.
func (d *Node) Doubt(gap contract.Gap, lacking bool) {
	if lacking && !d.Lacks(gap) {
		d.Incomplete = append(d.Incomplete, gap)
	}
}

// AddFlag declares a flag, unless another path through the code has.
func (d *Node) AddFlag(flag contract.Flag) {
	at := slices.IndexFunc(d.Flags, func(have contract.Flag) bool { return have.Name == flag.Name })
	if at < 0 {
		d.Flags = append(d.Flags, flag)
		return
	}
	have := &d.Flags[at]
	if have.Type != flag.Type {
		have.Type = "" // it depends on the path taken
	}
	if !slices.Equal(have.Enum, flag.Enum) || !slices.Equal(have.Range, flag.Range) {
		have.Enum, have.Range = nil, nil
	}
	for _, alias := range flag.Aliases {
		if !slices.Contains(have.Aliases, alias) {
			have.Aliases = append(slices.Clip(have.Aliases), alias)
		}
	}
}

// Builder makes the surfaces of one program.
type Builder struct {
	// Strayed holds the gaps that additions to an unidentified command leave in all.
	Strayed []contract.Gap
	visits  int
}

// MayDescend reports whether one more child of d is within the bounds, and marks d if not.
func (b *Builder) MayDescend(d *Node, depth int) bool {
	b.visits++
	within := depth < MaxNesting && b.visits <= maxVisits
	d.Doubt(contract.MoreCommands, !within)
	return within
}

// Flatten lists the tree whose root is d. finish sees each command once its gaps are known.
func (b *Builder) Flatten(d *Node, parser contract.Parser, finish func(*Node)) *contract.Surface {
	surface := &contract.Surface{Parser: parser}
	index := map[string]int{}
	var flatten func(d *Node, path string)
	flatten = func(d *Node, path string) {
		for _, gap := range b.Strayed {
			d.Doubt(gap, gap != contract.MoreCommands || len(d.Children) > 0)
		}
		finish(d)
		for _, child := range d.Children {
			for _, name := range child.Names {
				if len(child.Names) > 1 && !b.MayDescend(d, 0) {
					break
				}
				childPath := strings.TrimSpace(path + " " + name.Text)
				at, seen := index[childPath]
				if !seen {
					at, index[childPath] = len(surface.Commands), len(surface.Commands)
					surface.Commands = append(surface.Commands, contract.Command{})
				}
				flatten(child, childPath)
				command := child.Command
				if seen {
					command = either(surface.Commands[at], command)
				}
				command.Path, command.Place = childPath, name.Place
				surface.Commands[at] = command
			}
		}
	}
	flatten(d, "")
	if len(d.Names) > 0 {
		surface.Program = d.Names[len(d.Names)-1].Text
	}
	surface.GlobalFlags, surface.Args, surface.Incomplete = d.Flags, d.Args, d.Incomplete
	return surface
}

// either merges a command that is built once on each of two paths.
func either(a, b contract.Command) contract.Command {
	merged := &Node{Command: a}
	for _, flag := range b.Flags {
		merged.AddFlag(flag)
	}
	for _, gap := range b.Incomplete {
		merged.Doubt(gap, true)
	}
	if len(a.Args) != len(b.Args) {
		merged.ExactArgs, merged.ArgsFromHelp = false, true
	}
	return merged.Command
}

// Size counts a surface's commands and flags.
func Size(s *contract.Surface) int {
	if s == nil {
		return -1
	}
	size := len(s.GlobalFlags)
	for _, command := range s.Commands {
		size += 1 + len(command.Flags)
	}
	return size
}

// Larger returns the surface that declares more, or else the first.
func Larger(a, b *contract.Surface) *contract.Surface {
	if Size(b) > Size(a) {
		return b
	}
	return a
}
