// Package goroutes finds the endpoints that Go code registers with a router.
package goroutes

import (
	"errors"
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
	groupTypes   = []string{"Router", "RouterGroup", "IRouter", "IRoutes", "Group", "Route"}
	constructors = []string{"NewServeMux", "NewRouter", "NewMux", "New", "Default"}
	limits       = eval.Limits{Steps: 2_000_000, Depth: 32}
)

// maxSteps bounds the work for a whole repo.
const maxSteps = 6_000_000

// router is a mux or a group. It has one mount for each place where it is attached.
type router struct {
	mounts []mount
	isMux  bool // net/http's, which matches the whole path, and subtrees by a last slash
	adrift bool // a group that came from code which was not followed, so its prefix is not known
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
	eval.Asides
	machine *eval.Machine
	wiring  *wiring
	routes  []*route
	std     router          // http.DefaultServeMux
	wrapped map[any]*router // by the handler that middleware made of it
	entered int             // counts the calls into wiring
}

// Extract evaluates each program from its main, so that groups get their
// prefixes, and then whatever else registers routes. files are those that name a router.
func Extract(loader eval.Loader, mains, files []string) (surface *contract.Surface, problems []fact.Problem) {
	md := &model{wiring: findWiring(loader, mains, files), std: router{isMux: true}, wrapped: map[any]*router{}}
	machine := eval.New(loader, md, limits)
	md.machine = machine
	run := func(do func()) error {
		if machine.Steps() < maxSteps {
			if err := machine.Safely(do); err != nil || machine.Steps() < maxSteps {
				return err
			}
		}
		return errors.New("the repo's code does too much to be followed to its end")
	}
	for _, main := range mains {
		// Wiring that main never reached is run on its own below; wiring that it left half done is not.
		before := md.entered
		if err := run(func() { machine.RunMain(main) }); md.entered > before {
			problems = append(problems, fact.Unfollowed(main, err)...)
		}
	}
	wanted := func(code *ir.Node) bool { return machine.Steps() < maxSteps && md.wiring.startsHere(code) }
	for _, file := range md.wiring.files {
		problems = append(problems, fact.Unfollowed(file, run(func() { machine.RunFile(file, wanted) }))...)
		if machine.Steps() >= maxSteps {
			break
		}
	}
	// A function that others call has been seen with the router that they really pass.
	routes := slices.DeleteFunc(md.routes, func(r *route) bool { return r.entry != nil && machine.Called(r.entry) })
	return describe(routes, len(mains) > 0), problems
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
	if o == nil || !isRouterPackage(o.Kind) {
		return nil
	}
	if typ := o.Kind[strings.LastIndexByte(o.Kind, '.')+1:]; o.Data == nil && slices.Contains(routerTypes, typ) {
		o.Data = &router{isMux: strings.HasPrefix(o.Kind, "net/http."), adrift: o.Open && slices.Contains(groupTypes, typ)}
	}
	r, _ := o.Data.(*router)
	return r
}

func (md *model) Call(m *eval.Machine, c *eval.Call) eval.Value {
	if c.Func == nil && isRouterPackage(c.Path) {
		if result := md.libraryCall(m, c); result != nil {
			return result
		}
	}
	return md.otherCall(m, c)
}

func (md *model) libraryCall(m *eval.Machine, c *eval.Call) eval.Value {
	receiver := eval.AsObject(c.Receiver)
	if receiver != nil {
		if registered, ok := receiver.Data.(*route); ok {
			if c.Name == "Methods" {
				registered.methods = methodsOf(m.NewList(c.Args))
			}
			return receiver
		}
	}
	r := routerOf(c.Receiver)
	switch {
	case r != nil:
	case receiver != nil:
		return nil
	case slices.Contains(constructors, c.Name):
		m.Progress()
		return m.NewObject(strings.TrimSuffix(c.Path, c.Name) + "Router")
	case c.Name == "StripPrefix":
		outer := m.NewObject("net/http.Router")
		if !md.attach(c.Arg(1), func(*router) mount { return mount{routerOf(outer), c.Arg(0)} }) {
			return &eval.Unknown{}
		}
		return outer
	case strings.HasPrefix(c.Path, "net/http.") && (c.Name == "Handle" || c.Name == "HandleFunc"):
		r = &md.std
	default:
		return nil
	}
	m.Progress()
	return md.routerMethod(m, c, r)
}

func (md *model) routerMethod(m *eval.Machine, c *eval.Call, r *router) eval.Value {
	below := func(prefix eval.Value) *router { return &router{mounts: []mount{{r, prefix}}} }
	switch c.Name {
	case "Group", "Route", "RouteChain", "PathPrefix", "Path":
		prefix, fill := c.Arg(0), c.Arg(1)
		isChi := strings.Contains(c.Path, "/chi")
		if isChi && c.Name == "Group" {
			prefix, fill = eval.Nil{}, prefix
		}
		group := m.NewObject(eval.AsObject(c.Receiver).Kind)
		group.Data = below(prefix)
		// Fiber and gin take middleware where chi takes the function that fills the group.
		if c.Name == "Route" || isChi {
			md.fill(m, fill, group)
		}
		return group
	case "Mount", "Use":
		mounted := md.attach(c.Arg(1), func(inner *router) mount {
			if inner.isMux { // mounting leaves the request's path as it is
				return mount{r, eval.Nil{}}
			}
			return mount{r, c.Arg(0)}
		})
		if !mounted && c.Name == "Mount" {
			md.leaveOpen(below(c.Arg(0)))
		}
	case "Static", "StaticFS":
		if _, known := eval.Const(c.Arg(0)); known {
			md.routes = append(md.routes, &route{
				router: below(c.Arg(0)), path: eval.Literal("/*", c.Place), methods: []string{"GET"}, place: c.Place, entry: m.Entry(),
			})
		}
	case "With", "Subrouter", "Host", "Name", "Methods", "Schemes", "Headers", "Queries", "StrictSlash", "NewRoute":
	default:
		if !registers(c.Name) || len(c.Args) == 0 {
			return &eval.Unknown{}
		}
		return md.register(m, c, r)
	}
	return c.Receiver
}

// fill calls the function that registers a group's routes.
func (md *model) fill(m *eval.Machine, with eval.Value, group *eval.Object) {
	for _, alt := range eval.Alternatives(with) {
		if _, unknown := alt.(*eval.Unknown); unknown {
			md.leaveOpen(routerOf(group))
		}
	}
	m.Apply(with, group)
}

func (md *model) leaveOpen(r *router) {
	md.routes = append(md.routes, &route{router: r, entry: md.machine.Entry()})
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
	_, isText := c.Arg(0).(*eval.Text)
	if _, onlyHandler := c.Arg(0).(*eval.Func); onlyHandler || (len(c.Args) == 1 && !isText) {
		registered.path = eval.Nil{}
	}
	// A mux inside a mux sees the whole path, so it needs no prefix and is no endpoint.
	if md.attach(c.Args[len(c.Args)-1].Value, func(*router) mount { return mount{r, eval.Nil{}} }) {
		return &eval.Unknown{}
	}
	for _, arg := range c.Node.Kids[min(2, len(c.Node.Kids)):] {
		if arg.Op == ir.Member || arg.Op == ir.Name {
			registered.handler += arg.Text + " "
		}
	}
	// A table of routes names its handlers elsewhere.
	if fn, ok := c.Args[len(c.Args)-1].Value.(*eval.Func); ok && !slices.Contains(strings.Fields(registered.handler), fn.Node().Text) {
		registered.handler += fn.Node().Text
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
