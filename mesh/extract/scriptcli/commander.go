package scriptcli

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// refusesExcessSince is the version of commander that made an excess argument an error.
const refusesExcessSince = 13

const maxExecutables = 3

func init() {
	register(&library{
		sketch: "commander.js", modules: []string{"commander", "commander/esm.mjs", "@commander-js/extra-typings"},
		parser: contract.Commander, describe: (*model).describeCommander,
	})
}

func (md *model) describeCommander(o *eval.Object, parent *clitree.Node, depth int) *clitree.Node {
	d, isNamed := newNode(o, o.Get("_name"), o.Get("_aliases"))
	d.Usage, d.Hidden = cmp.Or(clitree.Prose(o.Get("_summary")), clitree.Prose(o.Get("_description"))), clitree.IsTrue(o.Get("_hidden"))
	if parent != nil {
		adopt(parent, d, isNamed)
	}
	excess := o.Get("_allowExcessArguments")
	d.ExactArgs = excess == eval.Bool(false) || (!clitree.IsSet(excess) && md.entry.Commander >= refusesExcessSince)
	md.commanderArguments(d)
	if clitree.MayBeTrue(o.Get("_executableHandler")) {
		md.graftExecutable(d, parent)
		return d
	}
	d.Doubt(contract.MoreCommands, !eachObject(o.Get("commands"), func(child *eval.Object, _ bool) {
		if md.MayDescend(d, depth) {
			md.describeCommander(child, d, depth+1)
		}
	}))
	md.commanderFallback(d)

	passesThrough := o.Get("_passThroughOptions")
	if clitree.MayBeTrue(passesThrough) {
		passOnAfter(d, 0)
	}
	// Unless it is told not to, a group picks its own options out of the whole command line.
	inherited := len(d.Children) > 0 && !clitree.IsTrue(o.Get("_enablePositionalOptions")) && !clitree.IsTrue(passesThrough)
	complete := true
	add := func(option *eval.Object, _ bool) { complete = commanderOption(d, option, inherited) && complete }
	complete = eachObject(o.Get("options"), add) && complete && !d.Lacks(contract.MoreFlags)
	own := len(d.Flags)
	eachObject(o.Get("_helpOptions"), add)
	d.Flags = append(d.Flags[:own], slices.DeleteFunc(d.Flags[own:], isUsualHelp)...)
	d.Doubt(contract.MoreInheritedFlags, !complete && inherited)
	d.Doubt(contract.MoreFlags, !complete || clitree.MayBeTrue(o.Get("_allowUnknownOption")))
	return d
}

// isUsualHelp reports whether the argv parser knows a help flag without being told.
func isUsualHelp(flag contract.Flag) bool {
	return !slices.ContainsFunc(flag.Names(), func(name string) bool { return name != "--help" && name != "-h" })
}

// commanderOption reads a declaration such as "-p, --port <number>", and reports whether it could.
func commanderOption(d *clitree.Node, o *eval.Object, inherited bool) bool {
	specs := eval.ToText(o.Get("flags")).Variants(nil)
	for _, spec := range specs {
		text := spec.String()
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ',' || r == '|' })
		count := slices.IndexFunc(append(words, "."), func(word string) bool { return word[0] != '-' })
		value := strings.Join(words[count:], " ")
		if count == 0 || slices.ContainsFunc(words[:count], isComputed) || (isComputed(value) && !strings.ContainsAny(value[:1], "<[")) {
			return false
		}
		flag := contract.Flag{
			Type: "bool", Usage: clitree.Prose(o.Get("description")), Default: defaultOf(o.Get("defaultValue")), Enum: choices(o.Get("argChoices")),
			Hidden: clitree.IsTrue(o.Get("hidden")), Required: clitree.IsTrue(o.Get("mandatory")), Inherited: inherited,
		}
		if strings.ContainsAny(text, "<[") {
			flag.Type, flag.Optional = "string", !strings.Contains(text, "<")
		}
		if strings.HasSuffix(text, "...>") || strings.HasSuffix(text, "...]") {
			flag.Type, flag.Variadic, flag.NoSplit = "list", true, true
		}
		if env := clitree.Prose(o.Get("envVar")); env != "" {
			flag.Env = []string{env}
		}
		d.SuppliesFlags = d.SuppliesFlags || flag.Required && (clitree.IsSet(o.Get("defaultValue")) || len(flag.Env) == 0 && clitree.IsSet(o.Get("envVar")))
		d.AddFlag(named(flag, words[:count], spec.Place()))
	}
	return true
}

func (md *model) commanderArguments(d *clitree.Node) {
	complete := eachObject(d.Source.Get("registeredArguments"), func(o *eval.Object, sure bool) {
		specs, known := eval.Const(o.Get("spec"))
		if !known || (!sure && specs != "") {
			loosen(d)
		}
		for spec := range strings.FieldsSeq(specs) {
			name, variadic := strings.CutSuffix(strings.Trim(spec, "<>[]"), "...")
			required := clitree.IsTrue(o.Get("required")) || (spec[0] != '[' && !clitree.IsSet(o.Get("required")))
			d.Args = append(d.Args, contract.Arg{Name: name, Required: required, Variadic: variadic, Enum: choices(o.Get("argChoices"))})
		}
	})
	if !complete || d.Lacks(contract.MoreFlags) {
		loosen(d)
	}
}

// commanderFallback notes what a group does with a word that names none of its commands.
func (md *model) commanderFallback(d *clitree.Node) {
	var handlers []eval.Value
	d.Children = slices.DeleteFunc(d.Children, func(child *clitree.Node) bool {
		if len(child.Names) != 1 {
			return false
		}
		if clitree.MayBeTrue(child.Source.Get("_isDefault")) {
			d.DefaultCommand = child.Names[0].Text
		}
		isWildcard := child.Names[0].Text == "*"
		if isWildcard {
			handlers = append(handlers, child.Source.Get("_actionHandler"))
		}
		return isWildcard
	})
	if handlers = append(handlers, d.Source.Get("_strayHandler")); !d.ExactArgs && len(d.Args) == 0 {
		handlers = append(handlers, d.Source.Get("_actionHandler"))
	}
	d.Doubt(contract.MoreCommands, len(d.Children) > 0 && slices.ContainsFunc(handlers, mayAcceptWord))
}

// mayAcceptWord is false for a handler that does nothing but complain, or show help.
func mayAcceptWord(handler eval.Value) bool {
	fn, ok := handler.(*eval.Func)
	if !ok {
		return clitree.IsSet(handler)
	}
	return !alwaysFails(fn.Node().Kid(2))
}

// graftExecutable reads the script that a subcommand hands its words to.
func (md *model) graftExecutable(d, parent *clitree.Node) {
	var surface *contract.Surface
	if file, found := md.executableFile(d, parent); found && md.entry.depth < maxExecutables {
		entry := Entry{File: file, Commander: md.entry.Commander, depth: md.entry.depth + 1}
		if inner, runs, _ := Extract(md.loader.Loader, entry); runs {
			surface = inner
		}
	}
	if surface == nil {
		loosen(d)
		d.Incomplete = []contract.Gap{contract.MoreCommands, contract.MoreFlags}
		return
	}
	md.unplaced = append(md.unplaced, surface.Unplaced...)
	cli := contract.NewCLI(surface)
	d.Flags, d.Args, d.Parsing, d.Incomplete = cli.Root.Flags, cli.Root.Args, cli.Root.Parsing, cli.Root.Incomplete
	var graft func(to *clitree.Node, from *contract.Command)
	graft = func(to *clitree.Node, from *contract.Command) {
		for _, child := range cli.Children(from) {
			node := &clitree.Node{Command: *child, Names: []clitree.Word{{Text: child.Name(), Place: child.Place}}}
			to.Children = append(to.Children, node)
			graft(node, child)
		}
	}
	graft(d, cli.Root)
}

// executableFile looks beside the entry, as commander does, for the file that it is told or for entry-command.
func (md *model) executableFile(d, parent *clitree.Node) (string, bool) {
	if len(d.Names) != 1 || parent == nil {
		return "", false
	}
	base := path.Base(md.entry.File)
	name, known := eval.Const(d.Source.Get("_executableFile"))
	folder, knownFolder := eval.Const(parent.Source.Get("_executableDir"))
	if !known || !knownFolder {
		return "", false
	}
	name = cmp.Or(name, strings.TrimSuffix(base, path.Ext(base))+"-"+d.Names[0].Text)
	return md.loader.Loader.Resolve(eval.Unit{Path: md.entry.File, File: &ir.File{Lang: ir.Script}}, "./"+path.Join(folder, name))
}
