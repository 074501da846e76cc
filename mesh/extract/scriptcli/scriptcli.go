// Package scriptcli finds the commands and flags of a program in JavaScript, TypeScript or Python. It evaluates the
// program against a sketch of its CLI library, so that subclasses and wrappers work as they do at run time.
package scriptcli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var limits = eval.Limits{Steps: 3_000_000, Depth: 96}

// Entry is where a program starts.
type Entry struct {
	Names  []string // what its manifest installs it as
	Folder string   // of that manifest
	File   string
	// Member is what a Python manifest calls in File, such as "main" or "App.run".
	Member string
	// Nearby lists the files of its package that may add to it, with no import to show it.
	Nearby []string
	// Untraced says that File is a guess at what a manifest installs, which may as well start in a Nearby file.
	Untraced bool
	// Commander is the major version of that library, or zero.
	Commander int

	depth int // of executable subcommands
}

type model struct {
	eval.Asides
	clitree.Builder
	entry   Entry
	machine *eval.Machine
	loader  *sketchLoader

	running  *eval.Func // the innermost function of the repo's own that a call has entered
	made     []*eval.Object
	runs     []run
	followed map[*ir.Node]bool // the calls that reached code
	unplaced []string

	callbacks   map[*eval.Func]*callback
	spans       map[*eval.Unknown][]eval.Item // the arguments of each range()
	loadsUnseen bool                          // a module of a computed name is imported
}

// command is what is known of a library's command, beyond its members.
type command struct {
	library *library
	escaped bool // code that cannot be followed got hold of it
}

// Extract evaluates a program. The surface is nil if it declares nothing, and
// runs says that the program was seen to hand its arguments to it.
func Extract(loader eval.Loader, entry Entry) (surface *contract.Surface, runs bool, problems []fact.Problem) {
	md := &model{
		entry: entry, loader: &sketchLoader{Loader: loader},
		followed: map[*ir.Node]bool{}, callbacks: map[*eval.Func]*callback{}, spans: map[*eval.Unknown][]eval.Item{},
	}
	md.machine = eval.New(md.loader, md, limits)
	problems = fact.Unfollowed(entry.File, md.machine.Safely(func() {
		md.start()
		surface = md.surface()
	}))
	for _, unit := range md.loader.loaded {
		if unit.Problem != nil {
			problems = append(problems, unit.Problem.In(unit.Path))
		}
	}
	if surface == nil {
		return nil, false, problems
	}
	if len(entry.Names) > 0 && !slices.Contains(entry.Names, surface.Program) {
		surface.Program = entry.Names[0]
	} else if len(entry.Names) == 0 && !isProgramName(surface.Program) {
		surface.Program = nameOfScript(entry.File)
	}
	if len(problems) > 0 {
		surface.Distrust()
	}
	return surface, len(md.runs) > 0, problems
}

// start runs the entry's top level and, until something parses the arguments, the functions that it offers.
func (md *model) start() {
	m := md.machine
	md.loadImports(md.entry.File, map[string]bool{})
	for _, file := range md.entry.Nearby {
		if file != md.entry.File && md.addsOnLoad(file) {
			m.Load(file)
		}
	}
	module := m.Load(md.entry.File)
	if md.entry.Member != "" {
		m.CallMember(module, md.entry.Member)
	} else {
		m.RunGuarded(module)
	}
	for _, fn := range m.Functions(module) {
		if !md.hasParsed() && !m.Called(fn.Node()) && md.buildsCommands(fn) {
			m.Apply(fn, unknownArguments(fn)...)
		}
	}
}

// loadImports runs the modules that may matter by being loaded, which the evaluator would leave until a name of theirs is used.
func (md *model) loadImports(key string, seen map[string]bool) {
	seen[key] = true
	for _, unit := range md.loader.Loader.Units(key) {
		for _, imp := range unit.Imports {
			var specs []string
			if unit.Lang == ir.Python { // in `from package import name`, the name may be a module
				specs = []string{imp.From, strings.TrimSuffix(imp.From, ".") + "." + imp.Name}
			} else if imp.Local == "" {
				specs = []string{imp.From}
			}
			for _, spec := range specs {
				if imported, ok := md.loader.Resolve(unit, spec); ok && !seen[imported] && !isSketch(imported) {
					md.loadImports(imported, seen)
					md.machine.Load(imported)
				}
			}
		}
	}
}

func unknownArguments(fn *eval.Func) []eval.Value {
	return slices.Repeat([]eval.Value{&eval.Unknown{}}, len(fn.Node().Kid(0).Kids))
}

func (md *model) hasParsed() bool {
	return slices.ContainsFunc(md.runs, func(r run) bool { return !r.lenient })
}

func (md *model) Call(m *eval.Machine, c *eval.Call) eval.Value {
	if v := md.native(c); v != nil {
		m.Progress()
		return v
	}
	if c.Func == nil {
		return md.foreign(c)
	}
	md.followed[c.Node] = true
	if !isSketch(c.Func.Place().File) {
		defer func(outer *eval.Func) { md.running = outer }(md.running)
		md.running = c.Func
	}
	given, steps := commandsIn(c), m.Steps()
	result := md.Follow(m, c, !md.hasParsed() || isSketch(c.Func.Place().File) || len(given) > 0 || md.buildsCommands(c.Func))
	if _, unknown := result.(*eval.Unknown); unknown && m.Steps() == steps { // too deep, or a recursion with no end in sight
		md.lose(given)
	}
	return result
}

// Escape is not needed: foreign sees every call that is not followed.
func (*model) Escape(*eval.Object, *eval.Call) {}

func commandOf(v eval.Value) *command {
	if o := eval.AsObject(v); o != nil {
		known, _ := o.Data.(*command)
		return known
	}
	return nil
}
