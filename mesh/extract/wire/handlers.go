package wire

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The bounds on following one handler.
const (
	maxSteps = 200_000
	maxCalls = 8
)

var (
	// The members and functions of libraries that lead from a request or a reply to its body.
	bodyWords = strings.Fields(`Body Request Response Writer Status Bind GetRawData BodyRaw BodyWriter
		ReadAll NewDecoder NewEncoder NewReader NewWriter NewBuffer MaxBytesReader LimitReader NopCloser`)
	decodingWords = strings.Fields("decode unmarshal bind parser read")
	encodingWords = strings.Fields("json encode respond render")
	// What is bound with one of these is not the body.
	otherSources = strings.Fields("query uri header params cookie")
)

// carried is a type that crosses the wire.
type carried struct {
	shape     *fact.Shape
	direction fact.Direction
}

// tracer follows a request from its route to the types that are decoded from it, and encoded for it.
type tracer struct {
	*Types
	// routes holds the endpoints by the call that registers them, and served what is found there.
	routes    map[fact.Place][]contract.Endpoint
	served    map[fact.Place][]carried
	found     []carried
	isServing bool
	running   []*ir.Node
	steps     int
	// maps holds the shapes of map literals, by the types that stand for them.
	maps map[*ir.Type]*fact.Shape
}

// Served lists what the Go handlers of some endpoints take and give. units are the files that may hold a handler.
func (ts *Types) Served(endpoints []contract.Endpoint, units []eval.Unit) (bodies []contract.Body) {
	t := &tracer{Types: ts, routes: map[fact.Place][]contract.Endpoint{}, served: map[fact.Place][]carried{}, maps: map[*ir.Type]*fact.Shape{}}
	files := map[string]bool{}
	for _, endpoint := range endpoints {
		for _, at := range append([]fact.Place{endpoint.Place}, endpoint.Also...) {
			if strings.HasSuffix(at.File, ".go") {
				t.routes[at], files[at.File] = append(t.routes[at], endpoint), true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for _, unit := range slices.DeleteFunc(ts.loader.Units(ts.loader.Key(file)), func(unit eval.Unit) bool { return unit.Path != file }) {
			for _, code := range slices.Concat(unit.Decls, unit.Inits) {
				t.steps = 0
				(&frame{tracer: t, unit: unit, vars: map[string]term{}}).eval(code)
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(t.routes), fact.Place.Compare) {
		for _, endpoint := range t.routes[at] {
			found := t.served[at]
			if len(found) == 0 {
				found = t.servedByName(strings.Fields(endpoint.Handler), units)
			}
			for _, each := range found {
				bodies = append(bodies, contract.Body{Endpoint: endpoint, Direction: each.direction, Shape: each.shape})
			}
		}
	}
	return bodies
}

// servedByName is for a handler behind an interface or in a table, if just one has its name.
func (t *tracer) servedByName(names []string, units []eval.Unit) []carried {
	var handlers []*named
	for _, unit := range units {
		for _, decl := range unit.Decls {
			if name, code := functionIn(decl); code != nil && len(names) > 0 && code.Text == names[len(names)-1] {
				handlers = append(handlers, t.moduleOf(unit).names[name])
			}
		}
	}
	handlers = slices.DeleteFunc(handlers, func(fn *named) bool {
		return fn == nil || fn.code == nil || !slices.ContainsFunc(fn.Members, func(param ir.Property) bool { return isHTTPType(fn.with(param.Type)) })
	})
	if len(handlers) != 1 {
		return nil
	}
	return t.serve(func() { t.run(handlers[0], nil) })
}

func (t *tracer) serve(do func()) []carried {
	steps := t.steps
	t.found, t.isServing, t.steps = nil, true, 0
	do()
	t.isServing, t.steps = false, steps
	return t.found
}

// handle runs whatever an argument of a route names: the handler, its middleware, and the functions that make those.
func (f *frame) handle(arg *ir.Node, isCalled bool) {
	value := term{}
	if arg.Op == ir.Call || arg.Op == ir.Spread {
		for i, kid := range arg.Kids {
			f.handle(kid, i == 0 && arg.Op == ir.Call)
		}
	} else if value = f.eval(arg); value.fn == nil {
		value.fn = f.memberOf(value.typed, "ServeHTTP", 0).fn
	}
	if value.fn == nil || value.fn.code == nil {
		return
	}
	f.run(value.fn, nil)
	// An adapter decodes the parameters of such a handler, and encodes its result.
	if !isCalled && len(value.fn.Members) > 1 && len(value.fn.Args) > 1 {
		f.carry(term{typed: value.fn.with(value.fn.Members[len(value.fn.Members)-1].Type)}, fact.InRequests)
		f.carry(term{typed: value.fn.with(value.fn.Args[0])}, fact.InResponses)
	}
}

func (t *tracer) run(fn *named, args []term) term {
	if slices.Contains(t.running, fn.code) || len(t.running) >= maxCalls {
		return term{}
	}
	t.running = append(t.running, fn.code)
	f := &frame{tracer: t, unit: fn.unit, vars: map[string]term{}}
	f.enter(fn.code, args, true)
	t.running = t.running[:len(t.running)-1]
	return f.returned
}

// enter runs a function's body. A parameter of no particular type is what it is given.
func (f *frame) enter(code *ir.Node, args []term, hasRequest bool) {
	outer := f.vars
	f.vars = maps.Clone(outer)
	for i, param := range slices.Concat(code.Kid(0).Kids, code.Kid(1).Kids, code.Kids[3:]) {
		value := term{typed: f.typeOf(param.Kid(1))}
		value.isHTTP = hasRequest && isHTTPType(value.typed)
		if i < len(args) && i < len(code.Kid(0).Kids) && (value.Type == nil || value.Qualifier != "context") {
			if value.isHTTP = value.isHTTP || args[i].isHTTP; f.isUntyped(value.typed) {
				value = joined(value, args[i])
			}
		}
		f.bind(param.Kid(0), value, true)
	}
	f.eval(code.Kid(2))
	f.vars = outer
}

func isHTTPType(t typed) bool {
	if t = pointee(t); t.Type == nil || t.Qualifier == "" {
		return false
	}
	from := importOf(t.unit, t.Qualifier)
	return from == "net/http" && (t.Name == "ResponseWriter" || t.Name == "Request") || t.Qualifier != "context" && (t.Name == "Context" || t.Name == "Ctx")
}
