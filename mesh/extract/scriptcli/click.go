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

func init() {
	register(&library{
		sketch: "click.py", modules: []string{"click", "click.core", "click.decorators", "click.types", "rich_click", "asyncclick", "click_default_group"},
		parser: contract.Click, describe: (*model).describeClick,
	})
}

func (md *model) describeClick(o *eval.Object, _ *clitree.Node, depth int) *clitree.Node {
	name := o.Get("name")
	if clitree.IsSet(o.Get("_prog_name")) {
		name = o.Get("_prog_name")
	}
	d, _ := newNode(o, name, eval.Nil{})
	d.Usage = cmp.Or(clitree.Prose(o.Get("short_help")), clitree.Prose(o.Get("help")))
	d.Hidden, d.Deprecated = clitree.IsTrue(o.Get("hidden")), deprecation(o.Get("deprecated"))
	isGroup := clitree.IsSet(o.Get("commands"))
	d.ExactArgs = !isGroup && !clitree.MayBeTrue(md.setting(o, "allow_extra_args"))
	complete := eachObject(o.Get("params"), func(param *eval.Object, sure bool) {
		d.Doubt(contract.MoreFlags, !md.clickParameter(d, param, sure))
	})
	parsesByHand := o.Open || md.overrides(o, "parse_args", "make_parser", "get_params", "make_context")
	if d.Doubt(contract.MoreFlags, !complete || parsesByHand); d.Lacks(contract.MoreFlags) {
		loosen(d)
	}
	d.Doubt(contract.MoreFlags, clitree.MayBeTrue(md.setting(o, "ignore_unknown_options")))
	if !isGroup && !clitree.IsTrue(md.setting(o, "allow_interspersed_args")) {
		passOnAfter(d, 0)
	}
	md.clickHelp(d)
	if clitree.IsSet(md.setting(o, "token_normalize_func")) {
		md.Strayed = append(md.Strayed, contract.MoreCommands, contract.MoreFlags)
	}
	if !isGroup {
		d.Incomplete = slices.DeleteFunc(d.Incomplete, func(gap contract.Gap) bool { return gap == contract.MoreCommands })
		return d
	}
	// It may take flags out of its commands' words.
	d.Doubt(contract.MoreInheritedFlags, md.overrides(o, "parse_args", "make_context") || (md.overrides(o, "resolve_command") && handlesWords(md.get(o, "resolve_command"))))
	d.Doubt(contract.MoreCommands, parsesByHand || md.overrides(o, "get_command", "resolve_command"))
	d.DefaultCommand = clitree.Prose(o.Get("default_cmd_name"))
	md.clickCommands(d, o, depth)
	return d
}

// handlesWords reports whether a group's resolve_command gives its words to any code but click's own.
func handlesWords(method eval.Value) bool {
	code := method.(*eval.Func).Node()
	words := code.Kid(0).Kid(2).Kid(0)
	isWords := func(n *ir.Node) bool { return n != nil && words != nil && n.Op == ir.Name && n.Text == words.Text }
	return code.Kid(2).Any(func(n *ir.Node) bool {
		handsOn := n.Op == ir.Call && n.Kid(0).Op != ir.Super && n.Kid(0).Text != "resolve_command"
		return (handsOn || n.Op == ir.Member || n.Op == ir.Builtin) && n.Text != ir.Truth && slices.ContainsFunc(n.Kids, isWords)
	})
}

// setting returns a setting of a command's context.
func (md *model) setting(o *eval.Object, name string) eval.Value {
	for _, holder := range []string{"_extra", "context_settings"} {
		settings, known := clitree.Objects(o.Get(holder))
		if !known {
			return &eval.Unknown{}
		}
		for _, each := range settings {
			if v := each.Get(name); clitree.IsSet(v) {
				return v
			}
		}
	}
	return md.get(o, name)
}

// clickHelp declares the names that help goes by, beside --help. Subcommands inherit them.
func (md *model) clickHelp(d *clitree.Node) {
	given := md.setting(d.Source, "help_option_names")
	names, at := declarations(given)
	if names == nil && clitree.IsSet(given) {
		md.unplaced = append(md.unplaced, "-h")
	}
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "--help" }); len(names) > 0 {
		d.AddFlag(named(contract.Flag{Type: "bool", Hidden: true, Inherited: true}, names, at))
	}
}

func (md *model) clickCommands(d *clitree.Node, group *eval.Object, depth int) {
	tables, known := clitree.Objects(group.Get("commands"))
	if table := eval.AsObject(group.Get("commands")); table != nil {
		tables = []*eval.Object{table} // some of its keys may be known
	}
	d.Doubt(contract.MoreCommands, !known)
	for _, table := range tables {
		for _, key := range table.Keys() {
			found, known := clitree.Objects(table.Get(key))
			d.Doubt(contract.MoreCommands, !known && len(found) > 0)
			if !known && len(found) == 0 && !eval.IsComputedKey(key) { // another package's command
				gaps := []contract.Gap{contract.MoreCommands, contract.MoreFlags}
				adopt(d, &clitree.Node{Names: []clitree.Word{{Text: key, Place: table.KeyPlace(key)}}, Command: contract.Command{Incomplete: gaps}}, true)
			}
			for _, o := range found {
				if !eval.IsComputedKey(key) && md.MayDescend(d, depth) {
					md.clickCommand(d, clitree.Word{Text: key, Place: table.KeyPlace(key)}, o, depth)
				}
			}
		}
	}
	d.Doubt(contract.MoreCommands, !eachObject(group.Get("sources"), func(source *eval.Object, _ bool) {
		if md.MayDescend(d, depth) {
			md.clickCommands(d, source, depth+1)
		}
	}))
}

// clickCommand adds a command to a group. A second name for one is an alias.
func (md *model) clickCommand(group *clitree.Node, name clitree.Word, o *eval.Object, depth int) {
	if at := slices.IndexFunc(group.Children, func(have *clitree.Node) bool { return have.Source == o }); at >= 0 {
		group.Children[at].Aliases = append(group.Children[at].Aliases, name.Text)
		return
	}
	child := md.describeClick(o, group, depth+1)
	// Which of the two names a function gives depends on the version of click.
	if full := clitree.Prose(o.Get("_derived_name")); full != name.Text && commandName(full, true) == name.Text {
		child.Aliases = append(child.Aliases, full)
	}
	if child.Names = []clitree.Word{name}; clitree.MayBeTrue(group.Source.Get("chain")) {
		child.Doubt(contract.MoreFlags, true) // the words after its own start the next command
		loosen(child)
	}
	adopt(group, child, true)
}

// clickParameter adds an option or an argument, and reports whether it could be read.
func (md *model) clickParameter(d *clitree.Node, o *eval.Object, sure bool) bool {
	names, at := declarations(o.Get("opts"))
	kind := clitree.Prose(md.get(o, "param_type_name"))
	if len(names) == 0 || kind == "" {
		return false
	}
	flag := pythonFlag(o)
	count, isCounted := md.clickType(&flag, o)
	isCounted = isCounted && !md.overrides(o, "add_to_parser")
	flag.Env, _ = clitree.Texts(o.Get("envvar"))
	if kind == "argument" {
		isPlain := !clitree.IsSet(o.Get("required")) && !clitree.IsSet(o.Get("default")) && count > 0
		required := (flag.Required || isPlain) && !clitree.IsSet(o.Get("envvar")) && !md.overrides(o, "handle_parse_result", "process_value", "consume_value")
		arg := contract.Arg{Name: strings.ToLower(names[0]), Required: required, Variadic: count < 0}
		if !flag.IgnoreCase {
			arg.Enum = flag.Enum
		}
		if addArgument(d, arg, count); !sure || !isCounted {
			loosen(d)
		}
		return true
	}
	var spellings []string
	for _, name := range names {
		spellings = append(spellings, strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ' ' })...)
	}
	if spellings = slices.DeleteFunc(spellings, func(name string) bool { return name[0] != '-' }); len(spellings) == 0 {
		return false
	}
	isFlag := o.Get("is_flag")
	isSwitch := clitree.IsSet(o.Get("flag_value")) || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "/") })
	switch takesSeveral(&flag, count); {
	case clitree.IsTrue(o.Get("count")):
		flag.Type = "count"
	case clitree.IsTrue(isFlag) || (isSwitch && !clitree.IsSet(isFlag)):
		flag.Type, flag.Enum, flag.Range = "bool", nil, nil
	case !isCounted || clitree.MayBeTrue(isFlag) || clitree.MayBeTrue(o.Get("count")):
		flag.Type = ""
	case clitree.IsTrue(o.Get("multiple")):
		flag.Type, flag.NoSplit = "list", true
	}
	hasDefault := clitree.IsSet(o.Get("default")) && !isBuiltIn(o.Get("default"), "Ellipsis")
	hasSource := clitree.MayBeTrue(o.Get("prompt")) || hasDefault || len(flag.Env) == 0 && clitree.IsSet(o.Get("envvar"))
	d.SuppliesFlags = d.SuppliesFlags || flag.Required && (hasSource || md.overrides(o, "handle_parse_result", "process_value", "consume_value"))
	flag.Confirms = clitree.IsTrue(o.Get("_confirms"))
	flag.Optional = isFlag == eval.Bool(false) || (clitree.MayBeTrue(o.Get("prompt")) && !clitree.IsTrue(o.Get("prompt_required")))
	flag.Hidden = clitree.IsTrue(o.Get("hidden"))
	d.ArgsFromHelp = d.ArgsFromHelp || clitree.MayBeTrue(o.Get("is_eager")) // it may end the run before anything is missed
	d.AddFlag(named(flag, spellings, at))
	return true
}

// clickType reads the values that a parameter allows, and how many words it takes.
func (md *model) clickType(flag *contract.Flag, param *eval.Object) (count int, known bool) {
	typ := param.Get("type")
	if o := eval.AsObject(typ); o != nil && !o.Open && !md.overrides(o, "convert", "normalize_choice") && !md.overrides(param, "type_cast_value", "process_value") {
		flag.Enum = choices(o.Get("choices"))
		flag.IgnoreCase = flag.Enum != nil && !clitree.IsTrue(o.Get("case_sensitive"))
		if o.Get("clamp") == eval.Bool(false) {
			clickRange(flag, o)
		}
		if clitree.IsSet(o.Get("types")) {
			typ = o.Get("types")
		}
	}
	if nargs, ok := param.Get("nargs").(eval.Number); ok {
		return int(nargs), true
	}
	if list, ok := typ.(*eval.List); ok {
		return len(list.Items()), true
	}
	return 1, !clitree.IsSet(param.Get("nargs"))
}

func clickRange(flag *contract.Flag, o *eval.Object) {
	step := 1.0
	if flag.Type = "int"; o.TypeName() != "IntRange" {
		flag.Type, step = "float", 0 // an open end is let pass
	}
	end := func(side, unbounded string, inwards float64) string {
		bound, known := o.Get(side).(eval.Number)
		if !known {
			return unbounded
		}
		if clitree.IsTrue(o.Get(side + "_open")) {
			bound += eval.Number(inwards)
		}
		return clitree.Prose(bound)
	}
	flag.SetRange(end("min", "-inf", step), end("max", "inf", -step))
}
