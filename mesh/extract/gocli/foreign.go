package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// foreign watches code that cannot be followed for signs that it declares something.
func (md *model) foreign(m *eval.Machine, c *eval.Call) eval.Value {
	if _, unknown := c.Receiver.(*eval.Unknown); unknown && len(md.made) > 0 {
		switch c.Name {
		case "AddCommand":
			md.addCommands(&command{object: &eval.Object{Open: true}}, c.Args)
		case "Flags", "PersistentFlags":
			return (&flagSet{orphan: true}).value(m, pflagPackage)
		}
	}
	if c.Name == "InitFlags" && !clitree.IsSet(c.Arg(0)) { // klog's way to say flag.CommandLine
		md.globalSet(flagPackage).open = true
	}
	for _, arg := range c.Args {
		if set := md.namedSet(arg.Value); set != nil && mayDeclare(c) {
			set.open = true
		}
		// A callback that declares is taken to be called, with who knows what.
		if fn, ok := arg.Value.(*eval.Func); ok && !strings.HasPrefix(c.Path, "sync.") && c.Path != "append" && refersTo(fn.Node(), declaringMembers) {
			m.Apply(fn, slices.Repeat([]eval.Value{&eval.Unknown{}}, len(fn.Node().Kid(0).Kids))...)
		}
	}
	return nil
}

var declaringMembers = []string{"AddCommand", "Flags", "PersistentFlags", "Commands", "Subcommands"}

// refersTo reports whether code refers to a member by one of the names.
func refersTo(code *ir.Node, members []string) bool {
	return code.Any(func(n *ir.Node) bool { return n.Op == ir.Member && slices.Contains(members, n.Text) })
}

// mayDeclare is false for code that only prints, binds or documents what it is given.
func mayDeclare(to *eval.Call) bool {
	pkg, _ := splitPath(to.Path)
	isStandard := to.Path != "" && !strings.Contains(strings.Split(pkg, "/")[0], ".")
	return !isStandard && !strings.HasPrefix(to.Name, "Bind") && !strings.HasPrefix(to.Name, "Gen") && !strings.HasPrefix(pkg, cobraPackage)
}

// Escape opens what another library may add to. Running, printing or binding adds nothing.
func (md *model) Escape(o *eval.Object, to *eval.Call) {
	if strings.HasPrefix(to.Name, "Execute") || to.Name == "Run" || to.Name == "RunNoErrOutput" {
		md.executed = append(md.executed, o)
		return
	}
	if !mayDeclare(to) {
		return
	}
	switch library, typ := splitPath(o.Kind); {
	case typ == "FlagSet" && slices.Contains(Libraries, library):
		setOf(o).open = true
	case (typ == "Command" || typ == "App") && slices.Contains(Libraries, library):
		command := md.commandOf(o)
		command.open, command.flags.open, command.persistent.open = true, true, true
	}
}
