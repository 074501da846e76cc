// Package goroutes finds the endpoints that Go code registers with a router.
package goroutes

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Libraries are the import paths, less their versions, of the routers other than net/http's.
var Libraries = []string{
	"github.com/go-chi/chi", "github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gofiber/fiber",
	"github.com/gorilla/mux", "github.com/julienschmidt/httprouter",
}

var (
	routerTypes  = []string{"ServeMux", "Mux", "Router", "Engine", "RouterGroup", "IRouter", "IRoutes", "Echo", "Group", "App", "Route"}
	constructors = []string{"NewServeMux", "NewRouter", "NewMux", "New", "Default"}
	limits       = eval.Limits{Steps: 5_000_000, Depth: 32}
)

// router is a mux or a group. It has one mount for each place where it is attached.
type router struct {
	mounts []mount
}

type mount struct {
	parent *router
	prefix eval.Value
}

// route is one registration. With no path, it says that unseen code may register more.
type route struct {
	router  *router
	methods []string
	path    eval.Value
	handler string
	place   fact.Place
	entry   *ir.Node
}

type model struct {
	machine *eval.Machine
	routes  []*route
	std     router // http.DefaultServeMux
}

// Extract evaluates each program from its main, so that groups get their
// prefixes, and then whatever else in files registers routes.
func Extract(loader eval.Loader, mains, files []string) (surface *contract.Surface, problems []fact.Problem) {
	md := &model{}
	machine := eval.New(loader, md, limits)
	md.machine = machine
	for _, main := range mains {
		// What a long start-up keeps main from reaching is run on its own below.
		_ = machine.Safely(func() { machine.RunMain(main) })
	}
	for _, file := range files {
		problems = append(problems, fact.Unfollowed(file, machine.Safely(func() { machine.RunFile(file, mayRegister) }))...)
	}
	// A function that others call has been seen with the router that they really pass.
	routes := slices.DeleteFunc(md.routes, func(r *route) bool { return r.entry != nil && machine.Called(r.entry) })
	return describe(routes), problems
}

func mayRegister(code *ir.Node) bool {
	found := false
	code.Walk(func(n *ir.Node) bool {
		if callee := n.Kid(0); n.Op == ir.Call && callee.Op == ir.Member {
			name := callee.Text
			found = found || slices.Contains(constructors, name) ||
				(len(n.Kids) > 1 && slices.Contains([]string{"Group", "Route", "Mount", "PathPrefix"}, name)) || (len(n.Kids) > 2 && registers(name))
		}
		return !found
	})
	return found
}

func registers(name string) bool {
	return contract.IsMethod(strings.ToUpper(name)) ||
		slices.Contains([]string{"Any", "All", "Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Add", "Match"}, name)
}

func isRouterPackage(path string) bool {
	return strings.HasPrefix(path, "net/http.") || slices.ContainsFunc(Libraries, func(library string) bool {
		rest, ok := strings.CutPrefix(path, library)
		return ok && (strings.HasPrefix(rest, ".") || (strings.HasPrefix(rest, "/v") && strings.Count(rest, "/") == 1))
	})
}

// routerOf returns the router that v is, or nil.
func routerOf(v eval.Value) *router {
	o := eval.AsObject(v)
	if o == nil || !isRouterPackage(o.Kind) || !slices.Contains(routerTypes, o.Kind[strings.LastIndexByte(o.Kind, '.')+1:]) {
		return nil
	}
	if o.Data == nil {
		o.Data = &router{}
	}
	r, _ := o.Data.(*router)
	return r
}

func (md *model) Call(m *eval.Machine, c *eval.Call) eval.Value {
	if !isRouterPackage(c.Path) {
		return nil
	}
	if o := eval.AsObject(c.Receiver); o != nil {
		if registered, ok := o.Data.(*route); ok && c.Name == "Methods" {
			registered.methods = methodsOf(m.NewList(c.Args))
			return o
		}
	}
	r := routerOf(c.Receiver)
	switch {
	case r != nil:
	case eval.AsObject(c.Receiver) != nil:
		return nil
	case slices.Contains(constructors, c.Name):
		return m.NewObject(strings.TrimSuffix(c.Path, c.Name) + "Router")
	case c.Name == "StripPrefix":
		if inner := routerOf(c.Arg(1)); inner != nil {
			inner.mounts = append(inner.mounts, mount{prefix: c.Arg(0)})
		}
		return c.Arg(1)
	case strings.HasPrefix(c.Path, "net/http.") && (c.Name == "Handle" || c.Name == "HandleFunc"):
		r = &md.std
	default:
		return nil
	}
	m.Progress()
	return md.routerMethod(m, c, r)
}

func (md *model) routerMethod(m *eval.Machine, c *eval.Call, r *router) eval.Value {
	group := func(prefix eval.Value) eval.Value {
		o := m.NewObject(eval.AsObject(c.Receiver).Kind)
		o.Data = &router{mounts: []mount{{r, prefix}}}
		return o
	}
	switch c.Name {
	case "Group", "Route", "RouteChain", "PathPrefix", "Path":
		prefix, fill := c.Arg(0), c.Arg(1)
		if _, ok := prefix.(*eval.Func); ok {
			prefix, fill = eval.Nil{}, prefix
		}
		sub := group(prefix)
		// Fiber and gin take middleware where chi takes the function that fills the group.
		if c.Name == "Route" || strings.Contains(c.Path, "/chi") {
			m.Apply(fill, sub)
		}
		return sub
	case "Mount", "Use":
		if inner := routerOf(c.Arg(1)); inner != nil {
			inner.mounts = append(inner.mounts, mount{r, c.Arg(0)})
		} else if c.Name == "Mount" {
			md.routes = append(md.routes, &route{router: routerOf(group(c.Arg(0))), entry: m.Entry()})
		}
	case "With", "Subrouter", "Host", "Name":
	default:
		if !registers(c.Name) {
			return &eval.Unknown{}
		}
		return md.register(m, c, r)
	}
	return c.Receiver
}

func (md *model) register(m *eval.Machine, c *eval.Call, r *router) eval.Value {
	registered := &route{router: r, path: c.Arg(0), methods: []string{contract.AnyMethod}, place: c.Place, entry: m.Entry()}
	methodFirst := len(c.Args) > 2 && !strings.HasPrefix(eval.ToText(c.Arg(0)).String(), "/")
	switch method := strings.ToUpper(c.Name); {
	case contract.IsMethod(method):
		registered.methods = []string{method}
	case methodFirst && c.Name != "Any" && c.Name != "All":
		registered.methods, registered.path = methodsOf(c.Arg(0)), c.Arg(1)
	}
	if _, onlyHandler := c.Arg(0).(*eval.Func); onlyHandler || len(c.Args) == 1 {
		registered.path = eval.Nil{}
	}
	// A mux inside a mux sees the whole path, so it needs no prefix and is no endpoint.
	if len(c.Args) == 0 || routerOf(c.Args[len(c.Args)-1].Value) != nil {
		return &eval.Unknown{}
	}
	for _, arg := range c.Node.Kids[min(2, len(c.Node.Kids)):] {
		if arg.Op == ir.Member || arg.Op == ir.Name {
			registered.handler += arg.Text + " "
		}
	}
	md.routes = append(md.routes, registered)
	if strings.Contains(c.Path, "/gorilla/") {
		o := m.NewObject(eval.AsObject(c.Receiver).Kind)
		o.Data = registered
		return o
	}
	if c.Receiver == nil {
		return eval.Nil{}
	}
	return c.Receiver
}

func methodsOf(v eval.Value) []string {
	var methods []string
	for _, it := range eval.Elements(v) {
		for _, variant := range eval.ToText(it.Value).Variants(nil) {
			method := strings.ToUpper(variant.String())
			if !contract.IsMethod(method) {
				method = contract.AnyMethod
			}
			methods = append(methods, method)
		}
	}
	return methods
}

// Escape notes that code which cannot be followed may add routes to a router.
func (md *model) Escape(o *eval.Object, to *eval.Call) {
	r := routerOf(o)
	adds := slices.ContainsFunc(contract.Words(to.Name), func(word string) bool {
		return slices.Contains([]string{"register", "route", "routes", "mount", "setup", "attach"}, word)
	})
	if r != nil && !strings.Contains(to.Path, "pprof") && (adds || (to.Path == "" && to.Name != "")) {
		md.routes = append(md.routes, &route{router: r, entry: md.machine.Entry()})
	}
}
