package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

type cliDiff struct {
	program       *contract.Program
	before, after *contract.CLI
	changes       []Change
	gone, came    []*contract.Command
	// heirs gives the new path of each command that is still there.
	heirs map[string]string
}

// OfCLI compares two versions of a program. Nothing is removed or renamed where either may be incomplete.
func OfCLI(program *contract.Program, before *contract.CLI) []Change {
	d := &cliDiff{program: program, before: before, after: program.CLI, heirs: map[string]string{}}
	d.compare(before.Root, d.after.Root)
	for len(d.gone) > 0 && len(d.came) > 0 {
		gone, came := d.gone, d.came
		pairs := pairUp(gone, came, d.likenesses()...)
		if len(pairs) == 0 {
			break
		}
		d.gone = slices.DeleteFunc(slices.Clone(gone), func(c *contract.Command) bool { return pairs[c] != nil })
		d.came = slices.DeleteFunc(slices.Clone(came), func(c *contract.Command) bool { return slices.Contains(slices.Collect(maps.Values(pairs)), c) })
		for _, old := range gone {
			if now := pairs[old]; now != nil {
				d.changes = append(d.changes, Change{Kind: Renamed, Before: program.CommandID(old.Path), After: program.CommandID(now.Path), Name: now.Path, Previous: old.Path})
				d.compare(old, now)
			}
		}
	}
	for _, old := range d.gone {
		d.changes = append(d.changes, Change{Kind: Removed, Before: program.CommandID(old.Path), Name: old.Path})
	}
	for _, group := range d.came {
		for _, now := range d.after.Commands() {
			if contract.Within(now.Path, group.Path) {
				d.changes = append(d.changes, Change{Kind: Added, After: program.CommandID(now.Path), Name: now.Path})
				for _, flag := range now.Flags {
					d.changes = append(d.changes, Change{Kind: Added, After: program.FlagID(now.Path, flag.Name), Name: flag.Name})
				}
			}
		}
	}
	return d.changes
}

// OfProgramName is what a new name for the program does to each of its top-level commands.
func OfProgramName(program *contract.Program, oldName string, before *contract.CLI) []Change {
	was := &contract.Program{Names: []string{oldName}}
	var changes []Change
	for _, command := range before.Children(before.Root) {
		changes = append(changes, Change{
			Kind: Renamed, Before: was.CommandID(command.Path), After: program.CommandID(command.Path),
			Name: program.Names[0] + " " + command.Path, Previous: oldName + " " + command.Path,
		})
	}
	return changes
}

func (d *cliDiff) likenesses() []func(old, now *contract.Command) bool {
	shape := func(cli *contract.CLI, c *contract.Command) string {
		var names []string
		for _, flag := range c.Flags {
			names = append(names, flag.Name)
		}
		for _, child := range cli.Children(c) {
			names = append(names, child.Name())
		}
		return listed(names)
	}
	sameShape := func(old, now *contract.Command) bool { return shape(d.before, old) == shape(d.after, now) }
	related := func(old, now *contract.Command) bool {
		return cmp.Or(d.heirs[old.ParentPath()], old.ParentPath()) == now.ParentPath() || old.Name() == now.Name()
	}
	return []func(old, now *contract.Command) bool{
		func(old, now *contract.Command) bool {
			return related(old, now) && slices.Contains(now.Aliases, old.Name())
		},
		func(old, now *contract.Command) bool {
			return related(old, now) && old.Usage != "" && old.Usage == now.Usage
		},
		func(old, now *contract.Command) bool {
			return related(old, now) && sameShape(old, now) && (shape(d.before, old) != "" || similar(old.Usage, now.Usage))
		},
	}
}

// compare lists the differences of one command, and of those below it.
func (d *cliDiff) compare(old, now *contract.Command) {
	d.heirs[old.Path] = now.Path
	d.compareFlags(old, now)
	aliases := now.Aliases
	if old.Name() != now.Name() {
		aliases = old.Aliases // the rename says it all
	}
	detail := differences(
		[3]string{"aliases", listed(old.Aliases), listed(aliases)},
		[3]string{"arguments", describeArgs(old), describeArgs(now)},
		[3]string{"hidden", yesNo(old.Hidden), yesNo(now.Hidden)},
		[3]string{"deprecated", yesNo(old.Deprecated != ""), yesNo(now.Deprecated != "")},
	)
	if detail != "" && old.Path != "" {
		d.changes = append(d.changes, Change{Kind: Changed, Before: d.program.CommandID(old.Path), After: d.program.CommandID(now.Path), Name: now.Path, Detail: detail})
	}
	find := func(in []*contract.Command, name string) *contract.Command {
		if i := slices.IndexFunc(in, func(c *contract.Command) bool { return c.Name() == name }); i >= 0 {
			return in[i]
		}
		return nil
	}
	for _, child := range d.before.Children(old) {
		if kept := find(d.after.Children(now), child.Name()); kept != nil {
			d.compare(child, kept)
		} else if !now.Lacks(contract.MoreCommands) && !old.Lacks(contract.MoreCommands) {
			d.gone = append(d.gone, child)
		}
	}
	for _, child := range d.after.Children(now) {
		if find(d.before.Children(old), child.Name()) == nil {
			d.came = append(d.came, child)
		}
	}
}

// describeArgs leaves the names out: calling an argument something else changes no call.
func describeArgs(c *contract.Command) string {
	var shapes []string
	for _, arg := range c.Args {
		shape := "<arg>"
		if !arg.Required {
			shape = "[arg]"
		}
		if arg.Variadic {
			shape += "..."
		}
		shapes = append(shapes, shape)
	}
	return strings.Join(shapes, " ")
}

func (d *cliDiff) compareFlags(old, now *contract.Command) {
	// A flag that moved up to a group, or down from one, is still accepted here.
	absent := func(from *contract.Command, cli *contract.CLI, to *contract.Command) (flags []*contract.Flag) {
		for i := range from.Flags {
			if other, _ := cli.Lookup(to, from.Flags[i].Name); other == nil || other.Name != from.Flags[i].Name {
				flags = append(flags, &from.Flags[i])
			}
		}
		return flags
	}
	gone, came := absent(old, d.after, now), absent(now, d.before, old)
	if d.before.MayHaveMoreFlags(old) || d.after.MayHaveMoreFlags(now) {
		gone = nil
	}
	pairs := pairUp(gone, came, flagLikenesses...)
	for i := range old.Flags {
		flag := &old.Flags[i]
		change := Change{Before: d.program.FlagID(old.Path, flag.Name), Name: flag.Name}
		kept := now.Flag(flag.Name)
		switch successor := cmp.Or(pairs[flag], successorOf(flag, kept, came)); {
		case successor != nil:
			change.Kind, change.Name, change.Previous, change.After = Renamed, successor.Name, flag.Name, d.program.FlagID(now.Path, successor.Name)
			came = slices.DeleteFunc(came, func(f *contract.Flag) bool { return f == successor })
		case slices.Contains(gone, flag):
			change.Kind = Removed
		case kept != nil && flagDifferences(flag, kept) != "":
			change.Kind, change.After, change.Detail = Changed, d.program.FlagID(now.Path, kept.Name), flagDifferences(flag, kept)
		default:
			continue
		}
		d.changes = append(d.changes, change)
	}
	for _, flag := range came {
		d.changes = append(d.changes, Change{Kind: Added, After: d.program.FlagID(now.Path, flag.Name), Name: flag.Name})
	}
}

// successorOf returns the new flag that a newly deprecated one points to, or nil.
func successorOf(old, kept *contract.Flag, came []*contract.Flag) *contract.Flag {
	if kept == nil || old.Deprecated != "" {
		return nil
	}
	for _, flag := range came {
		if slices.Contains(strings.FieldsFunc(kept.Deprecated, func(r rune) bool { return strings.ContainsRune(" `'\".,", r) }), flag.Name) {
			return flag
		}
	}
	return nil
}

var flagLikenesses = []func(old, now *contract.Flag) bool{
	func(old, now *contract.Flag) bool { return now.Has(old.Name) },
	func(old, now *contract.Flag) bool {
		return old.Type == now.Type && old.Usage != "" && old.Usage == now.Usage
	},
	func(old, now *contract.Flag) bool {
		return mayBeOne(old, now) && overlap(old.Aliases, now.Aliases)+overlap(old.Env, now.Env) > 0
	},
	func(old, now *contract.Flag) bool {
		namedAlike := contract.Closest(old.Name, []string{now.Name}) != "" || overlap(contract.Words(old.Name), contract.Words(now.Name)) > 0
		helpAgrees := old.Usage == "" || now.Usage == "" || overlap(contract.Words(old.Usage), contract.Words(now.Usage)) > 0
		return mayBeOne(old, now) && (similar(old.Usage, now.Usage) || (namedAlike && helpAgrees))
	},
	func(old, now *contract.Flag) bool {
		return mayBeOne(old, now) && old.Usage+now.Usage == "" && flagDifferences(old, now) == ""
	},
}

func mayBeOne(old, now *contract.Flag) bool {
	return old.Type == now.Type && !areOpposite(old.Name, now.Name, old.Type == "bool")
}

func flagDifferences(old, now *contract.Flag) string {
	return differences(
		[3]string{"type", old.Type, now.Type},
		[3]string{"default", old.Default, now.Default},
		[3]string{"aliases", listed(old.Aliases), listed(now.Aliases)},
		[3]string{"values", listed(old.Enum), listed(now.Enum)},
		[3]string{"variables", listed(old.Env), listed(now.Env)},
		[3]string{"required", yesNo(old.Required), yesNo(now.Required)},
		[3]string{"inherited", yesNo(old.Inherited), yesNo(now.Inherited)},
		[3]string{"hidden", yesNo(old.Hidden), yesNo(now.Hidden)},
		[3]string{"deprecated", yesNo(old.Deprecated != ""), yesNo(now.Deprecated != "")},
	)
}
