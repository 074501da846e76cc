package scriptcli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxReach is how far into an argument a command is looked for.
const maxReach = 2

// onlookers are the globals and modules that add nothing to a command that they are given.
var onlookers = strings.Fields(`Array Boolean JSON Map Object Promise Set String WeakMap WeakSet assert console process util
	abc argcomplete asyncio atexit bool callable contextlib dict enumerate filter functools getattr hasattr id inspect isinstance len list logging map print
	repr reversed set setattr shtab sorted str sys tuple type typing typing_extensions vars warnings zip`)

// foreign watches code that cannot be followed for signs that it declares something.
func (md *model) foreign(c *eval.Call) eval.Value {
	m := md.machine
	if c.Lang == ir.Python {
		if v := md.pythonForeign(c); v != nil || eval.IsDict(c.Receiver) {
			return v
		}
	}
	callback, _ := c.Arg(0).(*eval.Func)
	switch {
	case c.Path == "Promise.all":
		return c.Arg(0)
	case c.Name == "then" && callback != nil && c.Receiver != nil && !md.hasParsed():
		return m.Apply(callback, c.Receiver) // a promise stands for its value
	case (c.Name == "catch" || c.Name == "finally") && c.Receiver != nil:
		return c.Receiver
	}
	switch c.Receiver.(type) {
	case *eval.List, *eval.Text, *eval.Func:
		if c.Name != "find" {
			return nil
		}
		return md.find(c)
	}
	if isSketch(c.Place.File) {
		return nil
	}
	md.noteStray(c)
	module, _, _ := strings.Cut(strings.TrimPrefix(c.Path, "node:"), ".")
	if slices.Contains(onlookers, module) {
		return nil
	}
	md.lose(commandsIn(&eval.Call{Args: c.All()}))
	if c.Lang == ir.Python {
		md.doubtCallback(c.Arg(0))
	}
	for _, arg := range c.Args {
		// A callback that declares is taken to be called, with who knows what.
		if fn, ok := arg.Value.(*eval.Func); ok && !md.hasParsed() && (c.Node == nil || c.Node.Text != ir.Decorator) && (md.buildsCommands(fn) || md.handsOnCommand(fn)) {
			m.Apply(fn, unknownArguments(fn)...)
		}
	}
	return nil
}

// lose notes that unseen code may add to commands, unless it comes too late for that.
func (md *model) lose(commands []*command) {
	for _, known := range commands {
		known.escaped = known.escaped || !md.hasParsed()
	}
}

// find picks a command from a list, as in program.commands.find(c => c.name() === 'x').
func (md *model) find(c *eval.Call) eval.Value {
	for _, it := range eval.Elements(c.Receiver) {
		if commandOf(it.Value) == nil {
			break
		}
		if verdict := md.machine.Apply(c.Arg(0), it.Value); verdict == eval.Bool(true) {
			return it.Value
		} else if verdict != eval.Bool(false) {
			break
		}
	}
	return nil
}

// commandsIn lists the commands that a call is given.
func commandsIn(c *eval.Call) (found []*command) {
	var look func(v eval.Value, depth int)
	look = func(v eval.Value, depth int) {
		for _, alt := range eval.Alternatives(v) {
			list, isList := alt.(*eval.List)
			switch o := eval.AsObject(alt); {
			case commandOf(alt) != nil:
				found = append(found, commandOf(alt))
			case depth == maxReach:
			case isList:
				look(eval.Choice(list.Items()), depth+1)
			case o != nil:
				for _, member := range eval.Members(o) {
					look(member, depth+1)
				}
			}
		}
	}
	look(c.Receiver, 0)
	look(eval.Choice(c.All()), 0)
	return found
}

// buildsCommands reports whether a function's own code declares something, or parses the arguments.
func (md *model) buildsCommands(fn *eval.Func) bool {
	return fn.Node().Any(func(n *ir.Node) bool { return declared(n) != "" || isParse(n) })
}

// handsOnCommand reports whether a closure passes a command from around it to other code.
func (md *model) handsOnCommand(fn *eval.Func) bool {
	return len(md.made) > 0 && fn.Node().Any(func(n *ir.Node) bool {
		return n.Op == ir.Call && slices.ContainsFunc(n.Kids[1:], func(arg *ir.Node) bool {
			return arg != nil && arg.Op == ir.Name && commandOf(md.machine.Outer(fn, arg)) != nil
		})
	})
}
