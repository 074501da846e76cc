// Package gocli finds the commands and flags of a Go program by evaluating it
// from its main function up to the point where it hands over to its CLI library.
package gocli

import (
	"errors"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Libraries are the import paths, less their versions, that declare commands or flags.
var Libraries = []string{cobraPackage, urfavePackage, pflagPackage, flagPackage}

var limits = eval.Limits{Steps: 3_000_000, Depth: 64}

type model struct {
	eval.Asides
	clitree.Builder
	made, executed []*eval.Object
	checkers       map[*eval.Object]checker // of the flags that have a flag.Value
	commandLine    map[string]*flagSet      // the global set of flag and of pflag
	dispatch       dispatch
	actions        actions
}

// Extract evaluates the program whose main function is in the given file. The
// surface is nil if it declares nothing.
func Extract(loader eval.Loader, mainFile string) (*contract.Surface, []fact.Problem) {
	md := newModel()
	machine := eval.New(oneMain{loader, mainFile}, md, limits)
	var units []eval.Unit
	problems := fact.Unfollowed(mainFile, machine.Safely(func() { units = machine.RunMain(mainFile) }))
	for _, unit := range units {
		if unit.Problem != nil {
			problems = append(problems, unit.Problem.In(unit.Path))
		}
	}
	md.actions.machine, md.actions.units = machine, units
	surface := md.surface()
	if surface != nil && len(problems) > 0 {
		surface.Distrust()
	}
	return surface, problems
}

// oneMain leaves out the files whose main function build tags would choose in place of the given file's.
type oneMain struct {
	eval.Loader
	file string
}

func (l oneMain) Units(key string) []eval.Unit {
	return slices.DeleteFunc(slices.Clone(l.Loader.Units(key)), func(unit eval.Unit) bool {
		return unit.Package == "main" && unit.Path != l.file && slices.ContainsFunc(unit.Decls, func(decl *ir.Node) bool {
			return decl.Op == ir.Define && decl.Kid(0).Text == "main"
		})
	})
}

// ExtractLibrary is Extract for a repo with no main: it runs every function of the files.
func ExtractLibrary(loader eval.Loader, files []string) (best *contract.Surface, problems []fact.Problem) {
	md := newModel()
	machine := eval.New(loader, md, limits)
	for _, file := range files {
		if machine.Steps() > limits.Steps {
			problems = append(problems, fact.Unfollowed(file, errors.New("the repo's code does too much to be followed to its end"))...)
			break
		}
		problems = append(problems, fact.Unfollowed(file, machine.Safely(func() {
			machine.RunMain(file)
			machine.RunConstructors(file, func(result eval.Value) {
				if o := eval.AsObject(result); o != nil {
					md.made = append(md.made, o)
				}
			})
		}))...)
	}
	return md.surface(), problems
}

func newModel() *model {
	return &model{
		checkers:    map[*eval.Object]checker{},
		commandLine: map[string]*flagSet{},
		actions:     actions{readings: map[*clitree.Node]reading{}},
		dispatch: dispatch{
			picked: map[any]*clitree.Node{}, named: map[fact.Place]*clitree.Node{},
			addedBy: map[*eval.Object]*clitree.Node{}, readers: map[*ir.Node]bool{},
		},
	}
}

// splitPath cuts "example.com/lib/v2.Type.Method" into its package, less the version, and the rest.
func splitPath(path string) (pkg, member string) {
	if path == "" {
		return "", ""
	}
	slash := strings.LastIndexByte(path, '/') + 1
	name, member, _ := strings.Cut(path[slash:], ".")
	return golang.Unversioned(path[:slash] + name), member
}

func (md *model) Call(m *eval.Machine, c *eval.Call) eval.Value {
	var result eval.Value
	switch pkg, member := splitPath(c.Path); {
	case pkg == cobraPackage:
		result = md.cobra(m, c, member)
	case pkg == pflagPackage || pkg == flagPackage:
		result = md.flagPackage(m, c, pkg, member)
	case pkg == urfavePackage || (strings.HasPrefix(pkg, urfavePackage) && strings.HasSuffix(pkg, "altsrc")):
		result = md.urfave(m, c, member)
	case c.Func != nil:
		outer := md.actions.running
		md.actions.running = c
		defer func() { md.actions.running = outer }()
		return md.enter(m, c)
	default:
		return md.foreign(m, c)
	}
	m.Progress()
	if result == nil {
		return &eval.Unknown{Place: c.Place}
	}
	return result
}

// surface describes the largest tree that was run or, failing that, built.
func (md *model) surface() *contract.Surface {
	md.noteEnums()
	var best *contract.Surface
	for _, roots := range [][]*eval.Object{md.executed, md.made} {
		for _, root := range roots {
			switch library, typ := splitPath(root.Kind); {
			case library == cobraPackage && typ == "Command" && md.commandOf(root).parent == nil:
				best = clitree.Larger(best, md.cobraSurface(root))
			case library == urfavePackage && (typ == "Command" || typ == "App"):
				best = clitree.Larger(best, md.urfaveSurface(root))
			}
		}
		if best != nil {
			return best
		}
	}
	return md.plainSurface()
}

// toSurface flattens a tree whose positionals are known from its help alone.
func (md *model) toSurface(root *clitree.Node, parser contract.Parser) *contract.Surface {
	surface := md.Flatten(root, parser, func(d *clitree.Node) {
		d.Args = nil
		d.SetUsage(d.Synopsis, len(d.Children) > 0)
		d.ArgsFromHelp = len(d.Args) > 0
		md.actions.noteReading(d)
	})
	surface.SuppliesFlags = root.SuppliesFlags || surface.RequiresFlags() && suppliesFlags(md.actions.units)
	return surface
}

// uses reports whether a function reads its i'th parameter in a way that test accepts.
func uses(action eval.Value, i int, test func(parent *ir.Node) bool) bool {
	return slices.ContainsFunc(eval.Alternatives(action), func(alt eval.Value) bool {
		fn, ok := alt.(*eval.Func)
		if !ok {
			_, isNil := alt.(eval.Nil)
			return !isNil
		}
		param, found := fn.Node().Kid(0).Kid(i).Kid(0), false
		fn.Node().Kid(2).Walk(func(n *ir.Node) bool {
			for _, kid := range n.Kids {
				found = found || (param != nil && kid != nil && kid.Op == ir.Name && kid.Text == param.Text && test(n))
			}
			return true
		})
		return found
	})
}
