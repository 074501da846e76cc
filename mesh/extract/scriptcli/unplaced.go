package scriptcli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// What is here finds the declarations that the evaluation could not give to a command. Their names
// become unplaced, so that no use of them is an error; one with no known name leaves a gap in every command.

var declarers = map[string]contract.Gap{
	"option": contract.MoreFlags, "requiredOption": contract.MoreFlags, "addOption": contract.MoreFlags,
	"command": contract.MoreCommands, "addCommand": contract.MoreCommands,
	"add_argument": contract.MoreFlags, "add_parser": contract.MoreCommands, "add_command": contract.MoreCommands, "add_typer": contract.MoreCommands,
}

var parsers = []string{"parse", "parseAsync", "parse_args"}

// declared returns the list that a call adds to, to judge by its name, or "".
func declared(n *ir.Node) contract.Gap {
	if n.Op != ir.Call || n.Kid(0) == nil || n.Kid(0).Op != ir.Member {
		return ""
	}
	if n.Kid(0).Text == "group" && n.Text == ir.Decorator {
		return contract.MoreCommands
	}
	return declarers[n.Kid(0).Text]
}

func isParse(n *ir.Node) bool {
	callee := n.Kid(0)
	return n.Op == ir.Call && callee != nil && callee.Op == ir.Member && slices.Contains(parsers, callee.Text) &&
		(len(n.Kids) == 1 || n.Any(isArgv))
}

func isArgv(n *ir.Node) bool { return (n.Op == ir.Name || n.Op == ir.Member) && n.Text == "argv" }

// unplace notes the names in a declaration's text, and reports whether there were any.
func (md *model) unplace(gap contract.Gap, text string) (found bool) {
	for i, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,|/=", r) }) {
		isName := (gap == contract.MoreFlags && len(word) > 1 && word[0] == '-') || (gap == contract.MoreCommands && i == 0)
		if isName && !isComputed(word) {
			md.unplaced, found = append(md.unplaced, word), true
		}
	}
	return found
}

// noteStray notes a declaration on a receiver that could not be worked out.
func (md *model) noteStray(c *eval.Call) {
	if c.Node == nil || declared(c.Node) == "" || len(md.made) == 0 || len(c.Args) == 0 {
		return
	}
	gap := declared(c.Node)
	md.followed[c.Node] = true
	for i, arg := range c.Args {
		subject := arg.Value
		if o := eval.AsObject(subject); o != nil {
			subject = eval.Concat(o.Get("flags"), o.Get("_name"), o.Get("name"))
		}
		for _, variant := range eval.ToText(subject).Variants(nil) {
			if text := variant.String(); (i == 0 || c.Lang == ir.Python) && !md.unplace(gap, text) && i == 0 && isComputed(text) && md.usesLibrary(c.Place.File) {
				md.Strayed = append(md.Strayed, gap)
			}
		}
	}
}

// usesLibrary tells a file that declares from one that calls another library's method of the same name.
func (md *model) usesLibrary(file string) bool {
	isLibrary := func(spec string) bool {
		return libraryWhere(func(lib *library) bool { return slices.Contains(lib.modules, spec) }) != nil
	}
	return slices.ContainsFunc(md.loader.loaded, func(unit eval.Unit) bool {
		return unit.Path == file && (slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool { return isLibrary(imp.From) }) ||
			ir.Make(ir.Sequence, "", unit.Body...).Any(func(n *ir.Node) bool { return n.Op == ir.Load && isLibrary(n.Text) }))
	})
}

// noteUnreached notes the declarations that never ran, such as those in an action. A function that nothing names is dead.
func (md *model) noteUnreached() {
	mentions := map[string]int{}
	for _, unit := range md.loader.loaded {
		unit.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Name || n.Op == ir.Member {
				mentions[n.Text]++
			}
			return true
		})
	}
	for _, unit := range md.loader.loaded {
		unit.Walk(func(n *ir.Node) bool {
			if declared(n) != "" && !md.followed[n] {
				md.noteSite(unit, n)
			}
			// A decorator may name its command after the function.
			if n.Op == ir.Builtin && n.Text == ir.Decorate && slices.ContainsFunc(n.Kids[1:], func(d *ir.Node) bool {
				return declared(d) == contract.MoreCommands && !md.followed[d]
			}) {
				md.unplaced = append(md.unplaced, commandName(n.Kid(0).Text, true), commandName(n.Kid(0).Text, false))
			}
			value := n.Kid(1)
			return n.Op != ir.Define || value == nil || value.Op != ir.Func || mentions[n.Kid(0).Text] > 1 || md.machine.Called(value)
		})
	}
}

func (md *model) noteSite(unit eval.Unit, call *ir.Node) {
	gap, found := declared(call), false
	for _, arg := range call.Kids[1:] {
		var visit func(part *ir.Node) bool
		visit = func(part *ir.Node) bool {
			if part.Op == ir.Pair && slices.Contains([]string{"name", "aliases"}, part.Kid(0).Text) {
				part.Kid(1).Walk(visit)
			} else if part.Op == ir.Str && (!found || unit.Lang == ir.Python) {
				found = md.unplace(gap, part.Text) || found
			}
			return part.Op != ir.Pair && part.Op != ir.Func
		}
		arg.Walk(visit)
	}
	if first := call.Kid(1); !found && first != nil && first.Op != ir.Str && first.Text != ir.Keywords && md.usesLibrary(unit.Path) {
		md.Strayed = append(md.Strayed, gap)
	}
}

// noteArgvReaders notes the words that the program looks for in its arguments by hand, or puts there.
func (md *model) noteArgvReaders(surface *contract.Surface) {
	cli := contract.NewCLI(surface)
	for _, unit := range md.loader.loaded {
		unit.Walk(func(n *ir.Node) bool {
			isCall := n.Op == ir.Call && n.Kid(0) != nil && n.Kid(0).Op == ir.Member
			seeks := (n.Op == ir.Binary && n.Text != "+") || (n.Op == ir.Builtin && n.Text == ir.Within) || (isCall && slices.Contains([]string{"includes", "indexOf", "some", "find", "index"}, n.Kid(0).Text))
			inserts := isCall && slices.Contains([]string{"splice", "unshift", "insert"}, n.Kid(0).Text)
			if (!seeks && !inserts) || !n.Any(isArgv) {
				return true
			}
			n.Walk(func(word *ir.Node) bool {
				switch isCommand := cli.Child(cli.Root, word.Text) != nil; {
				case word.Op != ir.Str || word.Text == "--" || strings.ContainsAny(word.Text, " \n"):
				case inserts && isCommand:
					surface.DefaultCommand = word.Text
				case seeks && !isCommand && word.Text != "":
					md.unplaced = append(md.unplaced, strings.TrimSuffix(word.Text, "="))
				}
				return true
			})
			return false
		})
	}
}

// The settings by which a library takes a flag's value from a file or a variable.
var flagSuppliers = []string{"auto_envvar_prefix", "default_map", "fromfile_prefix_chars", "setOptionValue", "setOptionValueWithSource"}

func (md *model) suppliesFlags() bool {
	for _, unit := range md.loader.loaded {
		if !isSketch(unit.Path) && unit.Any(func(n *ir.Node) bool { return slices.Contains(flagSuppliers, n.Text) }) {
			return true
		}
	}
	return false
}

// addsOnLoad reports whether a file's top level declares on something that it imports. Such a file is there to be
// loaded, be it by a bare import or from a listing of its folder.
func (md *model) addsOnLoad(file string) (adds bool) {
	for _, unit := range md.loader.Loader.Units(md.loader.Key(file)) {
		imported := map[string]bool{}
		for _, imp := range unit.Imports {
			_, isOwn := md.loader.Loader.Resolve(unit, imp.From)
			imported[imp.Local] = isOwn || imp.Local == "program"
		}
		top := ir.Make(ir.Sequence, "", unit.Body...)
		top.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Define && chainStart(n.Kid(1)).Op == ir.Load {
				n.Kid(0).Walk(func(name *ir.Node) bool { imported[name.Text] = true; return true })
			}
			adds = adds || (declared(n) != "" && imported[chainStart(n).Text])
			return n.Op != ir.Func
		})
		adds = adds && !top.Any(isParse)
	}
	return adds
}

// chainStart returns the a of a.b().c().
func chainStart(n *ir.Node) *ir.Node {
	for n != nil && (n.Op == ir.Call || n.Op == ir.Member) {
		n = n.Kid(0)
	}
	if n == nil {
		return &ir.Node{}
	}
	return n
}
