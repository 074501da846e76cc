package scriptcli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const suppress = "==SUPPRESS=="

func init() {
	register(&library{sketch: "argparse.py", modules: []string{"argparse"}, parser: contract.Argparse, describe: (*model).describeArgparse})
}

func (md *model) describeArgparse(o *eval.Object, parent *clitree.Node, depth int) *clitree.Node {
	name := o.Get("_name")
	if parent == nil {
		name = o.Get("prog")
	}
	d, isNamed := newNode(o, name, o.Get("_aliases"))
	if parent != nil {
		adopt(parent, d, isNamed)
	}
	d.Usage, d.Deprecated = cmp.Or(clitree.Prose(o.Get("_help")), clitree.Prose(o.Get("description"))), deprecation(o.Get("_deprecated"))
	if d.Usage == suppress {
		d.Usage, d.Hidden = "", true
	}
	d.ExactArgs, d.Abbreviates = true, clitree.MayBeTrue(o.Get("allow_abbrev"))
	complete := eachObject(o.Get("_actions"), func(action *eval.Object, sure bool) {
		d.Doubt(contract.MoreFlags, !md.argparseAction(d, action, sure))
	})
	d.Doubt(contract.MoreFlags, !complete || o.Open || md.overrides(o, "_parse_optional", "_parse_known_args", "_get_option_tuples"))
	if d.Lacks(contract.MoreFlags) || clitree.IsSet(o.Get("fromfile_prefix_chars")) || clitree.Prose(o.Get("prefix_chars")) != "-" {
		loosen(d)
	}
	d.Doubt(contract.MoreCommands, !eachObject(o.Get("_commands"), func(child *eval.Object, _ bool) {
		if md.MayDescend(d, depth) {
			md.describeArgparse(child, d, depth+1)
		}
	}))
	// What the parser's own class does with the words comes before any subcommand sees them.
	if md.overrides(o, "parse_known_args") && parent == nil {
		md.Strayed = append(md.Strayed, contract.MoreFlags)
	}
	d.ExactArgs = d.ExactArgs && len(d.Children) == 0
	return d
}

// argparseAction adds an option or a positional, and reports whether it could be read.
func (md *model) argparseAction(d *clitree.Node, o *eval.Object, sure bool) bool {
	names, at := declarations(o.Get("option_strings"))
	if len(eval.Elements(o.Get("option_strings"))) == 0 {
		names, at = declarations(md.machine.ListOf(o.Get("dest")))
	}
	if len(names) == 0 {
		return false
	}
	flag := pythonFlag(o)
	md.argparseChoices(&flag, o)
	nargs, isCounted := eval.Const(o.Get("nargs"))
	count, _ := o.Get("nargs").(eval.Number)
	variadic := slices.Contains([]string{"*", "+", "...", "A..."}, nargs)
	if !strings.HasPrefix(names[0], "-") {
		arg := contract.Arg{Name: names[0], Required: !slices.Contains([]string{"?", "*", "..."}, nargs), Variadic: variadic}
		if !flag.IgnoreCase {
			arg.Enum = flag.Enum
		}
		if addArgument(d, arg, int(count)); strings.HasSuffix(nargs, "...") {
			passOnAfter(d, max(0, len(d.Args)-2))
		}
		if !sure || !isCounted {
			loosen(d)
		}
		return true
	}
	kind := clitree.Prose(md.get(o, "_kind"))
	switch takesSeveral(&flag, int(count)); {
	case kind == "bool" || kind == "count" || nargs == "0":
		flag.Type = cmp.Or(kind, "bool")
	case !isCounted:
		flag.Type = ""
	case variadic || kind == "list":
		flag.Type, flag.NoSplit, flag.Variadic = "list", true, variadic
	}
	flag.Optional = nargs == "?" || nargs == "*"
	d.Doubt(contract.MoreFlags, nargs == "...") // all that follows it is its own
	if flag.Usage == suppress {
		flag.Usage, flag.Hidden = "", true
	}
	if flag.Default == suppress {
		flag.Default = ""
	}
	for _, name := range names {
		if long, isLong := strings.CutPrefix(name, "--"); isLong && clitree.IsTrue(md.get(o, "_negatable")) {
			names = append(names, "--no-"+long)
		}
	}
	d.ArgsFromHelp = d.ArgsFromHelp || md.overrides(o, "__call__") // it may end the run before anything is missed
	if flag = named(flag, names, at); !isUsualHelp(flag) || flag.Type != "bool" {
		d.AddFlag(flag)
	}
	return true
}

// argparseChoices reads the values that an action allows. They are compared with what its type makes of a word.
func (md *model) argparseChoices(flag *contract.Flag, o *eval.Object) {
	typ, allowed := o.Get("type"), o.Get("choices")
	span, _ := allowed.(*eval.Unknown)
	switch ends := md.spans[span]; {
	case len(ends) > 0 && flag.Type == "int":
		first, hasFirst := eval.Number(0), true
		if len(ends) > 1 {
			first, hasFirst = ends[0].Value.(eval.Number)
		}
		if end, ok := ends[min(1, len(ends)-1)].Value.(eval.Number); ok && hasFirst {
			flag.SetRange(clitree.Prose(first), clitree.Prose(end-1))
		}
	case isBuiltIn(typ, "str.lower") || isBuiltIn(typ, "str.upper"):
		flag.Enum = choices(allowed)
		flag.IgnoreCase = flag.Enum != nil
	case !clitree.IsSet(typ) || isBuiltIn(typ, "str") || flag.Type == "int":
		flag.Enum = choices(allowed)
	}
}

// refusesRest reports whether a function that calls parse_known_args goes straight on to fail if any word is left over.
func refusesRest(fn *eval.Func) bool {
	if fn == nil {
		return false
	}
	body := fn.Node().Kid(2).Kids
	for i, statement := range body[:max(0, len(body)-1)] {
		rest, callee, test := statement.Kid(0).Kid(1), statement.Kid(1).Kid(0), body[i+1]
		if statement.Op != ir.Assign || rest == nil || callee == nil || callee.Text != "parse_known_args" || test.Op != ir.If {
			continue
		}
		tested := test.Kid(0).Kid(0)
		return test.Kid(0).Text == ir.Truth && tested.Op == ir.Name && tested.Text == rest.Text && alwaysFails(test.Kid(1))
	}
	return false
}
