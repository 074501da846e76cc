package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// reading is how far a command's code looks at the words that its parser leaves over.
type reading int

const (
	// unclear covers code that may scan them for flags, and code that could not be followed.
	unclear reading = iota
	readsNone
	readsFirst
	readsAsPositionals
)

// actions finds the reading of each command, for the parsers that stop at the first positional.
type actions struct {
	machine  *eval.Machine // nil if there is no main, and so no telling what the argv has been through
	units    []eval.Unit
	start    *ir.Node   // the call that hands the argv to urfave/cli
	running  *eval.Call // the innermost call that is being evaluated
	sought   map[string]bool
	readings map[*clitree.Node]reading
}

var seeksText = lazy.Regexp(`^(?:Contains|Index|HasPrefix|CutPrefix)$`)

// parseCall is a call of a flag set's Parse.
type parseCall struct {
	within   *eval.Call
	node     *ir.Node
	getsArgv bool
}

// noteReading puts the reading into the declaration.
func (a *actions) noteReading(d *clitree.Node) {
	switch read := a.readings[d]; {
	case len(d.Children) > 0 || d.Incomplete != nil:
	case read == readsNone && len(d.Args) == 0: // help that names a positional suggests a reader that was missed
		d.LateFlags, d.IgnoresExtraArgs = &contract.LateFlags{Others: contract.Dropped}, true
	case read == readsFirst:
		d.LateFlags = &contract.LateFlags{Others: contract.Dropped}
	case read == readsAsPositionals:
		d.LateFlags = &contract.LateFlags{Others: contract.Positional}
	}
}

func isOSArgs(n *ir.Node) bool {
	return n != nil && n.Op == ir.Member && n.Text == "Args" && n.Kid(0).Text == "os"
}

// isArgvUntouched reports whether the library alone sees os.Args. Any other code might move or look for a flag.
func (a *actions) isArgvUntouched() bool {
	untouched := a.start != nil && slices.ContainsFunc(a.start.Kids, isOSArgs)
	for _, unit := range a.units {
		unit.Walk(func(n *ir.Node) bool {
			namesProgram := n.Op == ir.Index && isOSArgs(n.Kid(0)) && n.Kid(1).Op == ir.Num && n.Kid(1).Text == "0"
			untouched = untouched && !isOSArgs(n)
			return untouched && n != a.start && !namesProgram
		})
	}
	return untouched && a.machine != nil
}

// inspectUrfave finds the reading of each command from d down.
func (a *actions) inspectUrfave(d *clitree.Node) {
	inspect := func(members ...string) reading {
		return a.inspect(func(in *inspection) {
			for _, member := range members {
				if hook := d.Source.Get(member); clitree.IsSet(hook) {
					in.call(hook, []cargo{context})
				}
			}
			in.isUnclear = in.isUnclear || (in.keepsWord && len(d.Children) > 0)
		})
	}
	if len(d.Children) == 0 && clitree.IsSet(d.Source.Get("Action")) {
		a.readings[d] = inspect("Before", "Action", "After")
	}
	// A group's hooks see the words of its commands, and may keep one for them.
	if len(d.Children) > 0 && inspect("Before", "After") != unclear {
		for _, child := range d.Children {
			a.inspectUrfave(child)
		}
	}
}

// inspectSet finds the reading of a flag set that one function makes, and parses once from words that it does not otherwise use.
func (a *actions) inspectSet(set *flagSet) reading {
	parse := set.parses[0]
	variable, words := parse.node.Kid(0).Kid(0), parse.node.Kid(1)
	if parse.within == nil || !parse.getsArgv || variable == nil || variable.Op != ir.Name || words.Op != ir.Name ||
		slices.ContainsFunc(set.parses, func(other parseCall) bool { return other.node != parse.node }) {
		return unclear
	}
	isMadeHere, isAlone := false, true
	parse.within.Func.Node().Kid(2).Walk(func(n *ir.Node) bool {
		isMadeHere = isMadeHere || (n.Op == ir.Define && n.Kid(0).Text == variable.Text && n.Kid(1).Kid(0) != nil && n.Kid(1).Kid(0).Text == "NewFlagSet")
		isAlone = isAlone && !isOSArgs(n) && !isGlobalSetsArg(n) && (n == words || n.Op != ir.Name || n.Text != words.Text)
		return true
	})
	if !isMadeHere || !isAlone || mayGetPositional(parse.within) || slices.ContainsFunc(set.flags, a.isSought) {
		return unclear
	}
	return a.inspect(func(in *inspection) {
		if in.function(parse.within.Func, map[string]cargo{variable.Text: context}) > oneWord {
			in.isUnclear = true
		}
	})
}

func isGlobalSetsArg(n *ir.Node) bool {
	return n.Op == ir.Member && n.Kid(0).Text == flagPackage && strings.Contains(n.Text, "Arg")
}

// mayGetPositional reports whether a caller may have taken a positional off the words, as in get(args[0], args[1:]).
func mayGetPositional(c *eval.Call) bool {
	var given []eval.Value
	for _, arg := range append([]eval.Item{{Value: c.Receiver}}, c.Args...) {
		if given = append(given, arg.Value); eval.AsObject(arg.Value) != nil {
			given = append(given, eval.Members(eval.AsObject(arg.Value))...)
		}
	}
	fromArgv := slices.DeleteFunc(given, func(v eval.Value) bool { return !eval.IsArgument(v) })
	return len(fromArgv) > 1 || slices.ContainsFunc(c.Func.Node().Kid(0).Kids, func(param *ir.Node) bool {
		return param.Text == "" && param.Kid(1).Op == ir.Name && param.Kid(1).Text == "string"
	})
}

// isSought reports whether any code compares a word with the flag's spelling, as a caller that scans the argv would.
func (a *actions) isSought(flag *eval.Object) bool {
	if a.sought == nil {
		a.sought = map[string]bool{}
		for _, unit := range a.units {
			unit.Walk(func(n *ir.Node) bool {
				isTest := (n.Op == ir.Binary && n.Text != "+") || (n.Op == ir.Call && seeksText().MatchString(n.Kid(0).Text))
				for _, kid := range n.Kids {
					if isTest && kid != nil && kid.Op == ir.Str && strings.HasPrefix(kid.Text, "-") {
						a.sought[strings.Trim(kid.Text, "-=")] = true
					}
				}
				return true
			})
		}
	}
	name, _ := eval.Const(flag.Get("Name"))
	return a.sought[name]
}

func (a *actions) inspect(look func(*inspection)) reading {
	in := &inspection{machine: a.machine, reading: readsNone, results: map[visit]cargo{}}
	if a.machine == nil || a.machine.Safely(func() { look(in) }) != nil || in.isUnclear {
		return unclear
	}
	return in.reading
}
