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

func (f *frame) call(n *ir.Node) term {
	if at := (typed{unit: f.unit}).place(n.Kid(0).Place); !f.isServing && f.routes[at] != nil {
		f.served[at] = append(f.served[at], f.serve(func() {
			for _, arg := range n.Kids[1:] {
				f.handle(arg, false)
			}
		})...)
	}
	callee, instance := n.Kid(0), typed{}
	if callee.Op == ir.Index {
		callee, instance = callee.Kid(0), f.typeOf(callee.Kid(1))
	}
	var target, receiver term
	if callee.Op == ir.Member && !f.isPackage(callee.Kid(0)) {
		receiver = f.eval(callee.Kid(0))
		target = f.selected(receiver, callee.Text)
	} else {
		target = f.eval(callee)
	}
	var args []term
	given := term{isHTTP: receiver.isHTTP}
	for _, arg := range n.Kids[1:] {
		args = append(args, f.eval(arg))
		if last := args[len(args)-1]; last.isHTTP {
			given.isHTTP = true
		} else {
			given = joined(given, last)
		}
	}
	if given.isHTTP && given.isEncoded {
		for _, arg := range slices.DeleteFunc(slices.Clone(args), func(arg term) bool { return !arg.isEncoded }) {
			f.carry(arg, fact.InResponses)
		}
	}
	if instance.Type != nil && given.isHTTP && says(callee.Text, append(decodingWords, "parse")) {
		f.carry(term{typed: instance}, fact.InRequests)
		return term{typed: instance}
	}
	if target.Type != nil && target.Form == ir.FuncType {
		result := f.ownCall(target, args, given.isHTTP)
		// A builder hands itself on.
		result.isHTTP = result.isHTTP || receiver.isHTTP && result.Type != nil && f.underlying(result.typed) == f.underlying(receiver.typed)
		return result
	}
	return f.otherCall(n, callee, args, given)
}

// ownCall follows a function of the repo that is handed the request, or a value that it may encode.
func (f *frame) ownCall(target term, args []term, hasRequest bool) (result term) {
	takesAny := slices.ContainsFunc(target.Members, func(param ir.Property) bool { return f.isUntyped(target.with(param.Type)) })
	givesAny := len(target.Args) > 0 && f.isUntyped(target.with(target.Args[0]))
	var returned term
	if f.isServing && target.fn != nil && target.fn.code != nil && (hasRequest || takesAny || givesAny) {
		returned = f.run(target.fn, args)
	}
	for _, typ := range target.Args {
		result.results = append(result.results, term{typed: target.with(typ)})
	}
	if len(result.results) == 0 {
		return result
	}
	first := &result.results[0]
	if first.isHTTP = returned.isHTTP; givesAny || returned.isEncoded {
		*first = joined(*first, returned)
	}
	all := result.results
	result = *first
	result.results = all
	return result
}

func (f *frame) otherCall(n, callee *ir.Node, args []term, given term) term {
	switch name := callee.Text; {
	case len(args) > 0 && callee.Op == ir.Name && (name == "new" || name == "make"):
		return term{typed: f.typeOf(n.Kid(1))}
	case len(args) > 0 && callee.Op == ir.Name && name == "append":
		return joined(args[0], given)
	case f.declarationOf(f.typeOf(callee)) != nil:
		return term{typed: f.typeOf(callee)}
	case strings.HasPrefix(name, "Marshal") && callee.Op == ir.Member:
		return term{parts: given.parts, isEncoded: true}
	case !given.isHTTP || says(name, otherSources):
	case says(name, decodingWords):
		f.carry(f.withoutMaps(given), fact.InRequests)
	case name == "Render": // a map is the data of a template
		f.carry(f.withoutMaps(given), fact.InResponses)
	case says(name, encodingWords):
		f.carry(given, fact.InResponses)
	}
	return term{isHTTP: given.isHTTP && slices.Contains(bodyWords, callee.Text)}
}

func says(name string, words []string) bool {
	return slices.ContainsFunc(contract.Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// noteReply takes a handler at its word when it fills in a response: a stream sends it through a channel.
func (f *frame) noteReply(literal term) {
	if f.isServing && len(f.running) == 1 && literal.Type != nil && strings.HasSuffix(literal.Name, "Response") {
		f.carry(literal, fact.InResponses)
	}
}

func (t *tracer) carry(value term, direction fact.Direction) {
	for _, typ := range value.types() {
		if found := (carried{t.valueOf(typ, "").Object, direction}); found.shape != nil && !slices.Contains(t.found, found) &&
			!contract.ParseTypeName(found.shape.Name).Direction.Opposes(direction) { // as a proxy encodes a request
			t.found = append(t.found, found)
		}
	}
}
