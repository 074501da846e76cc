package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const cobraPackage = "github.com/spf13/cobra"

// command is what a library keeps of a command outside its exported fields.
type command struct {
	object            *eval.Object
	parent            *command
	children          []*command
	flags, persistent *flagSet
	open              bool // it may have more children
}

func (md *model) commandOf(o *eval.Object) *command {
	known, ok := o.Data.(*command)
	switch {
	case !ok:
		o.Data = &command{object: o, flags: &flagSet{}, persistent: &flagSet{}}
	case known.object != o: // the struct was copied
		clone := *known
		clone.object, clone.children = o, slices.Clone(known.children)
		o.Data = &clone
	default:
		return known
	}
	if !o.Open {
		md.made = append(md.made, o)
	}
	return o.Data.(*command)
}

func (c *command) root() *command {
	for range clitree.MaxNesting {
		if c.parent != nil {
			c = c.parent
		}
	}
	return c
}

func (c *command) name() (string, bool) {
	names, complete := clitree.Spellings(c.object.Get("Use"))
	if !complete || len(names) != 1 {
		return "", false
	}
	return strings.Fields(names[0].Text + " _")[0], true
}

func (md *model) cobra(m *eval.Machine, c *eval.Call, member string) eval.Value {
	o := eval.AsObject(c.Receiver)
	if o == nil || !strings.HasPrefix(member, "Command.") {
		return nil
	}
	cmd := md.commandOf(o)
	switch c.Name {
	case "AddCommand", "SetHelpCommand":
		md.addCommands(cmd, c.Args)
	case "RemoveCommand":
		cmd.children = slices.DeleteFunc(cmd.children, func(child *command) bool {
			return len(m.Path()) == 0 && slices.ContainsFunc(c.Args, func(it eval.Item) bool { return eval.AsObject(it.Value) == child.object })
		})
	case "Flags", "LocalFlags":
		cmd.flags.orphan = o.Open
		return cmd.flags.value(m, pflagPackage)
	case "PersistentFlags":
		cmd.persistent.orphan = o.Open
		return cmd.persistent.value(m, pflagPackage)
	case "Flag":
		return m.Either(cmd.flags.lookup(c.Arg(0)), cmd.persistent.lookup(c.Arg(0)))
	case "MarkFlagRequired":
		cmd.flags.mark(m, c.Arg(0), "Required", eval.Bool(true))
	case "MarkPersistentFlagRequired":
		cmd.persistent.mark(m, c.Arg(0), "Required", eval.Bool(true))
	case "SetGlobalNormalizationFunc":
		cmd.persistent.normalize(m, c.Arg(0))
	case "Execute", "ExecuteC", "ExecuteContext", "ExecuteContextC":
		md.executed = append(md.executed, cmd.root().object)
	default:
		if !o.Open {
			return cmd.navigate(m, c)
		}
	}
	return nil
}

func (md *model) addCommands(cmd *command, args []eval.Item) {
	for _, arg := range args {
		children, complete := clitree.Objects(arg.Value)
		cmd.open = cmd.open || !complete
		for _, o := range children {
			child := md.commandOf(o)
			if _, named := child.name(); named && cmd.object.Open {
				md.Strayed = append(md.Strayed, contract.MoreCommands)
			}
			if !slices.Contains(cmd.children, child) && child != cmd {
				cmd.children, child.parent = append(cmd.children, child), cmd
			}
		}
	}
}

// navigate answers the methods that walk the tree.
func (c *command) navigate(m *eval.Machine, call *eval.Call) eval.Value {
	switch call.Name {
	case "Commands":
		children := make([]eval.Value, len(c.children))
		for i, child := range c.children {
			children[i] = child.object
		}
		return m.ListOf(children...)
	case "Parent":
		if c.parent == nil {
			return eval.Nil{}
		}
		return c.parent.object
	case "Root":
		return c.root().object
	case "HasParent":
		return eval.Bool(c.parent != nil)
	case "HasSubCommands":
		return eval.Bool(len(c.children) > 0)
	case "Name":
		if name, known := c.name(); known {
			return eval.Literal(name, eval.ToText(c.object.Get("Use")).Place())
		}
	case "Find":
		names, complete := clitree.Texts(call.Arg(0))
		for _, name := range names {
			at := slices.IndexFunc(c.children, func(child *command) bool { have, _ := child.name(); return have == name })
			if at < 0 {
				break
			}
			c = c.children[at]
		}
		if complete {
			return eval.Tuple{c.object, &eval.Unknown{}, eval.Nil{}}
		}
	}
	return nil
}

func (md *model) cobraSurface(root *eval.Object) *contract.Surface {
	d := md.describeCobra(md.commandOf(root), nil, 0)
	if global := md.commandLine[pflagPackage]; global != nil {
		d.Doubt(contract.MoreInheritedFlags, !global.describe(d, true, nil))
	}
	surface := md.toSurface(d, contract.Cobra)
	surface.Traverses = clitree.MayBeTrue(root.Get("TraverseChildren"))
	return surface
}

func (md *model) describeCobra(cmd *command, renames map[string]string, depth int) *clitree.Node {
	o := cmd.object
	d := &clitree.Node{Command: contract.Command{Usage: clitree.Prose(o.Get("Short")), Hidden: clitree.IsTrue(o.Get("Hidden")), Deprecated: clitree.Prose(o.Get("Deprecated"))}}
	d.Names, _ = clitree.Spellings(o.Get("Use"))
	for i, use := range d.Names {
		d.Names[i].Text, d.Synopsis, _ = strings.Cut(strings.TrimSpace(use.Text), " ")
	}
	d.Aliases, _ = clitree.Texts(o.Get("Aliases"))
	if cmd.persistent.renames != nil {
		renames = cmd.persistent.renames
	}
	d.Doubt(contract.MoreFlags, !cmd.flags.describe(d, false, renames) || clitree.MayBeTrue(o.Get("DisableFlagParsing")) ||
		clitree.IsSet(o.Get("FParseErrWhitelist")))
	d.Doubt(contract.MoreInheritedFlags, !cmd.persistent.describe(d, true, renames))
	if cmd.flags.stopsAtPositional {
		d.LateFlags = &contract.LateFlags{Others: contract.Positional}
		d.AfterDashes = "args"
	}
	for _, child := range cmd.children {
		_, named := clitree.Spellings(child.object.Get("Use"))
		_, aliased := clitree.Texts(child.object.Get("Aliases"))
		if d.Doubt(contract.MoreCommands, !named || !aliased); md.MayDescend(d, depth) {
			d.Children = append(d.Children, md.describeCobra(child, renames, depth+1))
		}
	}
	d.Doubt(contract.MoreCommands, cmd.open || (len(cmd.children) > 0 && cmd.takesStrayWords()))
	return d
}

// takesStrayWords reports whether a group hands a word that names no subcommand to its own action.
func (c *command) takesStrayWords() bool {
	validator, isLibrarys := c.object.Get("Args").(*eval.Unknown)
	if (isLibrarys && validator.Name == "NoArgs") || (c.parent == nil && !clitree.IsSet(c.object.Get("Args"))) {
		return false
	}
	anyUse := func(*ir.Node) bool { return true }
	return uses(c.object.Get("Run"), 1, anyUse) || uses(c.object.Get("RunE"), 1, anyUse)
}
