package gocli

import (
	"cmp"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const urfavePackage = "github.com/urfave/cli"

// urfave evaluates a call into urfave/cli, whose trees are plain struct literals.
func (md *model) urfave(m *eval.Machine, c *eval.Call, member string) eval.Value {
	switch {
	case member == "NewApp":
		app := m.NewObject(strings.TrimSuffix(c.Path, member) + "App")
		md.commandOf(app)
		return app
	case member == "EnvVars" || member == "NewStringSlice":
		return m.NewList(c.Args)
	case strings.HasPrefix(member, "New") && strings.HasSuffix(member, "Flag"), strings.HasSuffix(member, "ByName"):
		return c.Arg(0) // altsrc's wrappers, and the types that sort
	case strings.HasPrefix(c.Name, "Run"):
		if o := eval.AsObject(c.Receiver); o != nil {
			md.executed, md.actions.start = append(md.executed, o), c.Node
		}
	}
	return nil
}

func (md *model) urfaveSurface(root *eval.Object) *contract.Surface {
	parser := contract.UrfaveV1
	if strings.HasPrefix(root.Kind, urfavePackage+"/v2.") {
		parser = contract.UrfaveV2
	} else if strings.HasPrefix(root.Kind, urfavePackage+"/") {
		parser = contract.UrfaveV3
	}
	d := md.describeUrfave(root, parser, false, 0)
	if parser == contract.UrfaveV2 && md.actions.isArgvUntouched() {
		md.actions.inspectUrfave(d)
	}
	return md.toSurface(d, parser)
}

func (md *model) describeUrfave(o *eval.Object, parser contract.Parser, bundling bool, depth int) *clitree.Node {
	d := &clitree.Node{Command: contract.Command{Usage: clitree.Prose(o.Get("Usage")), Hidden: clitree.IsTrue(o.Get("Hidden")), Deprecated: clitree.Prose(o.Get("Deprecated"))}}
	d.Source = o
	d.Names, _ = clitree.Spellings(o.Get("Name"))
	d.Aliases, _ = clitree.Texts(o.Get("Aliases"))
	if short := clitree.Prose(o.Get("ShortName")); short != "" {
		d.Aliases = append(d.Aliases, short)
	}
	d.Synopsis, d.Bundling = clitree.Prose(o.Get("ArgsUsage")), bundling || clitree.IsTrue(o.Get("UseShortOptionHandling"))
	if clitree.IsSet(o.Get("StopOnNthArg")) {
		d.LateFlags, d.AfterDashes = &contract.LateFlags{Others: contract.Positional}, "args"
	}
	complete := md.describeUrfaveFlags(d, o.Get("Flags"), parser)
	for _, group := range eval.Elements(o.Get("MutuallyExclusiveFlags")) {
		groups, known := clitree.Objects(group.Value)
		for _, exclusive := range groups {
			for _, list := range eval.Elements(exclusive.Get("Flags")) {
				known = md.describeUrfaveFlags(d, list.Value, parser) && known
			}
		}
		complete = complete && known
	}
	escaped, _ := o.Data.(*command)
	d.Doubt(contract.MoreInheritedFlags, !complete && parser == contract.UrfaveV3)
	d.Doubt(contract.MoreFlags, !complete || (escaped != nil && escaped.flags.open) ||
		clitree.MayBeTrue(o.Get("SkipFlagParsing")) || clitree.MayBeTrue(o.Get("AllowExtFlags")) || clitree.IsSet(o.Get("DefaultCommand")))
	for _, member := range []string{"Commands", "Subcommands"} {
		for _, it := range eval.Elements(o.Get(member)) {
			children, known := clitree.Objects(it.Value)
			for _, child := range children {
				_, named := clitree.Spellings(child.Get("Name"))
				_, aliased := clitree.Texts(child.Get("Aliases"))
				if known = known && named && aliased; md.MayDescend(d, depth) {
					d.Children = append(d.Children, md.describeUrfave(child, parser, d.Bundling, depth+1))
				}
			}
			d.Doubt(contract.MoreCommands, !known)
		}
	}
	d.Doubt(contract.MoreCommands, len(d.Children) > 0 && ((escaped != nil && escaped.open) || readsArguments(o.Get("Action"), parser) ||
		clitree.IsSet(o.Get("DefaultCommand")) || clitree.MayBeTrue(o.Get("PrefixMatchCommands"))))
	return d
}

// readsArguments reports whether an action may look at its positionals.
func readsArguments(action eval.Value, parser contract.Parser) bool {
	context := 0
	if parser == contract.UrfaveV3 {
		context = 1
	}
	if u, ok := action.(*eval.Unknown); ok && strings.HasPrefix(u.Name, "Show") {
		return false
	}
	return uses(action, context, func(parent *ir.Node) bool {
		if parent.Op == ir.Member {
			return strings.Contains(parent.Text, "Arg")
		}
		return parent.Op != ir.Call || !strings.HasPrefix(parent.Kid(0).Text, "Show")
	})
}

func (md *model) describeUrfaveFlags(d *clitree.Node, list eval.Value, parser contract.Parser) (complete bool) {
	complete = true
	for _, it := range eval.Elements(list) {
		flags, known := clitree.Objects(it.Value)
		for _, o := range flags {
			library, typ := splitPath(o.Kind)
			names, named := clitree.Spellings(o.Get("Name"))
			aliases, aliased := clitree.Texts(o.Get("Aliases"))
			known = known && named && aliased && library == urfavePackage
			for _, name := range names {
				// Version 1 lists the aliases in the name: "output, o".
				all := append(strings.FieldsFunc(name.Text, func(r rune) bool { return r == ',' || r == ' ' }), aliases...)
				if len(all) == 0 {
					continue
				}
				flag := describeFlag(o, clitree.Word{Text: all[0], Place: name.Place}, strings.TrimSuffix(strings.TrimSuffix(typ, "Flag"), "Base"), "Value")
				if typ == "BoolWithInverseFlag" {
					all = append(all, cmp.Or(clitree.Prose(o.Get("InversePrefix")), "no-")+all[0])
				}
				for _, alias := range all[1:] {
					flag.Aliases = append(flag.Aliases, contract.Dashed(alias))
				}
				if flag.Env, _ = clitree.Texts(o.Get("EnvVars")); flag.Env == nil {
					flag.Env, _ = clitree.Texts(o.Get("Sources"))
				}
				// A file or a computed variable may hold its value.
				hasSource := clitree.IsSet(o.Get("FilePath")) || clitree.IsSet(o.Get("Sources")) || clitree.IsSet(o.Get("EnvVars")) || clitree.IsSet(o.Get("EnvVar"))
				d.SuppliesFlags = d.SuppliesFlags || flag.Required && len(flag.Env) == 0 && hasSource
				if typ == "StringFlag" {
					flag.Enum = checker{fn: o.Get("Validator")}.enum(md.actions.machine)
				}
				flag.Inherited = parser == contract.UrfaveV3 && !clitree.IsTrue(o.Get("Local"))
				d.AddFlag(flag)
			}
		}
		complete = complete && known
	}
	return complete
}
