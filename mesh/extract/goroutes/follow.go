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
		result = md.follow(m, c, len(given) > 0)
	case c.Path == "" && registersOnUnknown(c):
		return md.register(m, c, &router{adrift: true})
	case len(given) == 0 || (c.Path != "" && !strings.Contains(c.Path, "/")):
		return nil // append and its like pass a router on as it is
	default:
		for _, r := range given {
			md.escape(r, c)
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

// follow enters wiring in full. Any other call is an aside, which gets work
// enough to build a path or a table of routes, and not to start a database.
// Wiring that an aside does not reach is run on its own later.
func (md *model) follow(m *eval.Machine, c *eval.Call, takesRouter bool) eval.Value {
	outer := md.asideUntil
	switch {
	case takesRouter || md.wiring.matters(c.Func.Node()):
		md.asideUntil = 0
	case outer == 0:
		md.asideUntil = m.Steps() + asideSteps
	case m.Steps() > outer:
		return m.Skip(c)
	}
	result := m.Follow(c)
	md.asideUntil = outer
	return result
}

// registersOnUnknown recognises r.Get("/path", handler) where nothing is known of r.
func registersOnUnknown(c *eval.Call) bool {
	if _, unknown := c.Receiver.(*eval.Unknown); !unknown || len(c.Args) < 2 || !registers(c.Name) {
		return false
	}
	_, hasHandler := c.Args[len(c.Args)-1].Value.(*eval.Func)
	path := eval.ToText(c.Arg(0)).String()
	return hasHandler && (strings.HasPrefix(path, "/") || muxPattern.MatchString(path))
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
	routers := md.routersIn(handler)
	for _, inner := range routers {
		inner.mounts = append(inner.mounts, where(inner))
	}
	return len(routers) > 0
}

// Escape notes that code which cannot be followed may add routes to a router.
func (md *model) Escape(o *eval.Object, to *eval.Call) {
	if r := routerOf(o); r != nil {
		md.escape(r, to)
	}
}

func (md *model) escape(r *router, to *eval.Call) {
	adds := slices.ContainsFunc(contract.Words(to.Name), func(word string) bool {
		return slices.Contains([]string{"register", "route", "routes", "mount", "setup", "attach"}, word)
	})
	// What the repo declares and is no wiring, such as a recursive helper, registers nothing.
	if to.Func != nil && !md.wiring.matters(to.Func.Node()) && !adds {
		return
	}
	if !strings.Contains(to.Path, "pprof") && (adds || (to.Path == "" && to.Name != "")) {
		md.leaveOpen(r)
	}
}
