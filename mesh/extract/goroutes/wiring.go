package goroutes

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// wiring tells, from syntax alone, the few functions of a server that set up
// routes from the many that handle requests or do other work.
type wiring struct {
	direct  map[*ir.Node]bool // makes a router, or seems to register a route
	callers map[*ir.Node]bool // calls a function that does
	files   []string          // hold either kind
}

func (w *wiring) matters(fn *ir.Node) bool { return w.direct[fn] || w.callers[fn] }

// startsHere reports whether code is worth running even if nothing is seen to call it.
func (w *wiring) startsHere(code *ir.Node) bool {
	found, hasClosure := false, false
	code.Walk(func(n *ir.Node) bool {
		found, hasClosure = found || w.matters(n), hasClosure || (n != code && n.Op == ir.Func)
		return true
	})
	// A function that only forwards offers another signature, which nobody may use.
	forwards := code.Op == ir.Func && code.Text != "" && !w.direct[code] && !hasClosure && len(code.Kid(2).Kids) == 1
	return found && !forwards
}

// findWiring looks through the packages of the given files and all that they import.
func findWiring(loader eval.Loader, mains, routerFiles []string) *wiring {
	w := &wiring{direct: map[*ir.Node]bool{}, callers: map[*ir.Node]bool{}}
	units, visible := reachable(loader, slices.Concat(mains, routerFiles))
	files := map[string]bool{}
	names := map[string][]string{} // of the direct functions, by package
	for _, unit := range units {
		usesRouter := slices.Contains(routerFiles, unit.Path)
		mark(unit, w.direct, func(call *ir.Node) bool { return makesRouter(unit, call) || registersRoute(call, usesRouter) }, func(fn *ir.Node) {
			key := loader.Key(unit.Path)
			files[unit.Path], names[key] = true, append(names[key], fn.Text)
		})
	}
	for _, unit := range units {
		var wanted []string
		for _, key := range visible[loader.Key(unit.Path)] {
			wanted = append(wanted, names[key]...)
		}
		if len(wanted) > 0 {
			mark(unit, w.callers, func(call *ir.Node) bool {
				return call.Kid(0).Text != "" && slices.Contains(wanted, call.Kid(0).Text)
			}, func(*ir.Node) { files[unit.Path] = true })
		}
	}
	w.files = slices.Sorted(maps.Keys(files))
	return w
}

// reachable also lists, for each package, itself and those it imports: a file may use their values without naming them.
func reachable(loader eval.Loader, files []string) (units []eval.Unit, visible map[string][]string) {
	visible = map[string][]string{}
	var visit func(key string)
	visit = func(key string) {
		if visible[key] != nil {
			return
		}
		visible[key] = []string{key}
		for _, unit := range loader.Units(key) {
			units = append(units, unit)
			for _, imp := range unit.Imports {
				if imported, ok := loader.Resolve(unit, imp.From); ok && !slices.Contains(visible[key], imported) {
					visible[key] = append(visible[key], imported)
					visit(imported)
				}
			}
		}
	}
	for _, file := range files {
		visit(loader.Key(file))
	}
	return units, visible
}

// mark notes each call that test accepts, and the functions around it.
func mark(unit eval.Unit, marked map[*ir.Node]bool, test func(call *ir.Node) bool, found func(fn *ir.Node)) {
	var around []*ir.Node
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		if n.Op == ir.Func {
			around = append(around, n)
			n.Kid(2).Walk(visit)
			around = around[:len(around)-1]
			return false
		}
		if n.Op == ir.Call && test(n) {
			marked[n] = true
			for _, fn := range around {
				if !marked[fn] {
					marked[fn] = true
					found(fn)
				}
			}
		}
		return true
	}
	unit.Walk(visit)
}

func makesRouter(unit eval.Unit, call *ir.Node) bool {
	callee := call.Kid(0)
	return callee.Op == ir.Member && (slices.Contains(constructors, callee.Text) || callee.Text == "StripPrefix") &&
		slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool {
			return imp.Local == callee.Kid(0).Text && isRouterPackage(imp.From+".")
		})
}

// registersRoute goes by the method's name. Get and Add are common, so a file
// that names no router must show a path too.
func registersRoute(call *ir.Node, usesRouter bool) bool {
	callee, args := call.Kid(0), call.Kids[1:]
	groups := len(args) > 0 && slices.Contains([]string{"Group", "Route", "Mount", "PathPrefix"}, callee.Text)
	if callee.Op != ir.Member || (!groups && (len(args) < 2 || !registers(callee.Text))) {
		return false
	}
	isPath := func(n *ir.Node) bool {
		return n.Op == ir.Str && (strings.HasPrefix(n.Text, "/") || muxPattern().MatchString(n.Text))
	}
	return usesRouter || slices.ContainsFunc(args[:min(2, len(args))], func(arg *ir.Node) bool { return arg.Any(isPath) })
}
