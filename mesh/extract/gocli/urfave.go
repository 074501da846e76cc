package gocli

import (
	"cmp"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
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

func (md *model) describeUrfave(o *eval.Object, parser contract.Parser, bundling bool, depth int) *described {
	d := &described{Command: contract.Command{Usage: prose(o.Get("Usage")), Hidden: isTrue(o.Get("Hidden")), Deprecated: prose(o.Get("Deprecated"))}}
	d.literal = o
	d.names, _ = spellings(o.Get("Name"))
	d.Aliases, _ = texts(o.Get("Aliases"))
	if short := prose(o.Get("ShortName")); short != "" {
		d.Aliases = append(d.Aliases, short)
	}
	d.usage, d.Bundling = prose(o.Get("ArgsUsage")), bundling || isTrue(o.Get("UseShortOptionHandling"))
	if isSet(o.Get("StopOnNthArg")) {
		d.LateFlags, d.AfterDashes = &contract.LateFlags{Others: contract.Positional}, "args"
	}
	complete := describeUrfaveFlags(d, o.Get("Flags"), parser)
	for _, group := range eval.Elements(o.Get("MutuallyExclusiveFlags")) {
		groups, known := objects(group.Value)
		for _, exclusive := range groups {
			for _, list := range eval.Elements(exclusive.Get("Flags")) {
				known = describeUrfaveFlags(d, list.Value, parser) && known
			}
		}
		complete = complete && known
	}
	escaped, _ := o.Data.(*command)
	d.lacks(contract.MoreInheritedFlags, !complete && parser == contract.UrfaveV3)
	d.lacks(contract.MoreFlags, !complete || (escaped != nil && escaped.flags.open) ||
		mayBeTrue(o.Get("SkipFlagParsing")) || mayBeTrue(o.Get("AllowExtFlags")) || isSet(o.Get("DefaultCommand")))
	for _, member := range []string{"Commands", "Subcommands"} {
		for _, it := range eval.Elements(o.Get(member)) {
			children, known := objects(it.Value)
			for _, child := range children {
				_, named := spellings(child.Get("Name"))
				_, aliased := texts(child.Get("Aliases"))
				if known = known && named && aliased; md.mayDescend(d, depth) {
					d.children = append(d.children, md.describeUrfave(child, parser, d.Bundling, depth+1))
				}
			}
			d.lacks(contract.MoreCommands, !known)
		}
	}
	d.lacks(contract.MoreCommands, len(d.children) > 0 && ((escaped != nil && escaped.open) || readsArguments(o.Get("Action"), parser) ||
		isSet(o.Get("DefaultCommand")) || mayBeTrue(o.Get("PrefixMatchCommands"))))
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

func describeUrfaveFlags(d *described, list eval.Value, parser contract.Parser) (complete bool) {
	complete = true
	for _, it := range eval.Elements(list) {
		flags, known := objects(it.Value)
		for _, o := range flags {
			library, typ := splitPath(o.Kind)
			names, named := spellings(o.Get("Name"))
			aliases, aliased := texts(o.Get("Aliases"))
			known = known && named && aliased && library == urfavePackage
			for _, name := range names {
				// Version 1 lists the aliases in the name: "output, o".
				all := append(strings.FieldsFunc(name.text, func(r rune) bool { return r == ',' || r == ' ' }), aliases...)
				if len(all) == 0 {
					continue
				}
				flag := describeFlag(o, word{all[0], name.place}, strings.TrimSuffix(strings.TrimSuffix(typ, "Flag"), "Base"), "Value")
				if typ == "BoolWithInverseFlag" {
					all = append(all, cmp.Or(prose(o.Get("InversePrefix")), "no-")+all[0])
				}
				for _, alias := range all[1:] {
					flag.Aliases = append(flag.Aliases, contract.Dashed(alias))
				}
				if flag.Env, _ = texts(o.Get("EnvVars")); flag.Env == nil {
					flag.Env, _ = texts(o.Get("Sources"))
				}
				flag.Inherited = parser == contract.UrfaveV3 && !isTrue(o.Get("Local"))
				d.addFlag(flag)
			}
		}
		complete = complete && known
	}
	return complete
}
