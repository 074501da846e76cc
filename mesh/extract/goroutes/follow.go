package goroutes

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// otherCall evaluates a call that is not a router's own, and keeps track of the routers it is given.
func (md *model) otherCall(m *eval.Machine, c *eval.Call) eval.Value {
	var given []*router
	for _, arg := range c.Args {
		given = append(given, md.routersIn(arg.Value)...)
	}
	var result eval.Value
	switch {
	case c.Func != nil:
		// Wiring that an aside does not reach is run on its own later.
		isWiring := len(given) > 0 || md.wiring.matters(c.Func.Node())
		if isWiring {
			md.entered++
		}
		result = md.Follow(m, c, isWiring)
	case c.Path == "" && registersOnUnknown(c):
		return md.register(m, c, &router{adrift: true})
	case len(given) == 0 || (c.Path != "" && !strings.Contains(c.Path, "/")):
		return nil // append and its like pass a router on as it is
	default:
		for _, arg := range c.Args {
			for _, alt := range eval.Alternatives(arg.Value) {
				md.Escape(eval.AsObject(alt), c)
			}
		}
		result = &eval.Unknown{Place: c.Place}
	}
	if len(given) == 1 {
		for _, alt := range eval.Alternatives(result) {
			if key := eval.Identity(alt); key != nil && routerOf(alt) == nil {
				md.wrapped[key] = given[0]
			}
		}
	}
	return result
}

// registersOnUnknown recognises r.Get("/path", handler) where nothing is known of r.
func registersOnUnknown(c *eval.Call) bool {
	if _, unknown := c.Receiver.(*eval.Unknown); !unknown || len(c.Args) < 2 || !registers(c.Name) {
		return false
	}
	_, hasHandler := c.Args[len(c.Args)-1].Value.(*eval.Func)
	path := eval.ToText(c.Arg(0)).String()
	return hasHandler && (strings.HasPrefix(path, "/") || muxPattern().MatchString(path))
}

// routersIn lists the routers that v may be, bare or behind middleware.
func (md *model) routersIn(v eval.Value) []*router {
	var found []*router
	for _, alt := range eval.Alternatives(v) {
		r := routerOf(alt)
		if r == nil {
			r = md.wrapped[eval.Identity(alt)]
		}
		if r != nil && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

// attach mounts the routers that a handler may be, and reports whether there are any.
func (md *model) attach(handler eval.Value, where func(inner *router) mount) bool {
	var routers []*router
	for _, alt := range eval.Alternatives(handler) {
		found := md.routersIn(alt)
		// A handler that holds a router serves through it.
		if o := eval.AsObject(alt); found == nil && o != nil && o.Kind == "" {
			for _, member := range eval.Members(o) {
				found = append(found, md.routersIn(member)...)
			}
		}
		routers = append(routers, found...)
	}
	for _, inner := range routers {
		inner.mounts = append(inner.mounts, where(inner))
	}
	return len(routers) > 0
}

// Words in the name of a function that adds routes to the router it is given, and of one that only serves or describes it.
var (
	addingWords  = strings.Fields("register route routes handlers mux mount setup attach")
	readingWords = strings.Fields("serve listen print doc docs walk")
	// A value of unknown origin may be anything, but these are how middleware is applied.
	wrappingWords = strings.Fields("handler middleware wrap then save")
)

// Escape notes that code which cannot be followed may add routes to a router.
func (md *model) Escape(o *eval.Object, to *eval.Call) {
	if o == nil || routerOf(o) == nil || strings.Contains(to.Path, "pprof") {
		return
	}
	says := func(words []string) bool {
		return slices.ContainsFunc(contract.Words(to.Name), func(word string) bool { return slices.Contains(words, word) })
	}
	var adds bool
	switch {
	case to.Func != nil:
		adds = md.wiring.matters(to.Func.Node())
	case says(readingWords):
	case to.Path == "":
		adds = says(addingWords) || (to.Name != "" && !says(wrappingWords))
	default: // an adapter puts a framework, with routes of its own, on top of the router
		adds = says(addingWords) || strings.Contains(to.Path, "/adapters/")
	}
	if adds {
		md.leaveOpen(routerOf(o))
	}
}
