package agenttools

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const (
	// maxMounts bounds a chain, or a cycle, of servers within servers.
	maxMounts = 4
	// agentKind is the Kind of a library's agent, whose tools are its own and are served to nobody.
	agentKind = "(agent)"
)

// mount puts a server's tools on another, behind a prefix.
type mount struct {
	parent any
	prefix string
	folder string
}

func (md *model) pythonCall(m *eval.Machine, c *eval.Call) eval.Value {
	if apply := md.decorators[eval.AsObject(c.Receiver)]; apply != nil {
		apply(c.Arg(0))
		return c.Arg(0)
	}
	at := originOf(c)
	isDecorator := c.Node != nil && c.Node.Text == ir.Decorator
	fn, isFunction := md.unwrapped(c.Arg(0)).(*eval.Func)
	if bare := c.Node.Kid(0); isDecorator && md.sites[bare] != nil && bare.Op == ir.Member && isFunction {
		md.sites[bare].dismissed = true
		at.node, at.server = bare, eval.Identity(m.Outer(fn, bare.Kid(0)))
	}
	switch {
	case c.Path == "functools.wraps":
		return md.decorator(func(wrapper eval.Value) { md.wrapped[eval.Identity(wrapper)] = md.unwrapped(c.Arg(0)) })
	case c.Name == "Tool" && strings.HasPrefix(c.Path, "mcp") && c.Keywords != nil:
		return c.Keywords
	case c.Name == "Agent" && c.Path != "":
		return m.NewObject(agentKind)
	case strings.HasPrefix(c.Path, agentKind):
		return nil
	case c.Name == "from_function" && strings.Contains(c.Path, "Tool."):
		tool := m.NewObject("")
		m.Set(tool, "name", nameOf(c.Arg(0), c.Given(1, "name")))
		return tool
	case md.sites[at.node] == nil:
		return nil
	case c.Name == "mount" || c.Name == "import_server":
		md.mount(c)
	case c.Name == "list_tools" && isDecorator:
		return md.decorator(func(fn eval.Value) { md.addList(at, m.Apply(fn), md.addRecord) })
	case c.Name == "add_tool" || (c.Name == "tool" && isFunction):
		md.addFunction(at, c.Given(0, "fn"), c.Given(1, "name"))
		return c.Arg(0)
	case c.Name == "tool":
		md.add(at, MCP, eval.Nil{}, nil)
		waiting := len(md.found) - 1
		return md.decorator(func(fn eval.Value) {
			md.found[waiting].isSettled = true
			md.addFunction(at, fn, c.Given(0, "name"))
		})
	}
	return nil
}

func (md *model) decorator(apply func(fn eval.Value)) eval.Value {
	o := md.machine.NewObject("(decorator)")
	md.decorators[o] = apply
	return o
}

// unwrapped is the function that v stands for, or v itself.
func (md *model) unwrapped(v eval.Value) eval.Value {
	if inner := md.wrapped[eval.Identity(v)]; inner != nil && eval.Identity(v) != nil {
		return inner
	}
	return v
}

func (md *model) addFunction(at origin, v, name eval.Value) {
	for _, alt := range eval.Alternatives(v) {
		alt = md.unwrapped(alt)
		var parameters []string
		if fn, ok := alt.(*eval.Func); ok {
			for _, param := range fn.Node().Kid(0).Kids {
				if name := param.Kid(0).Text; !slices.Contains([]string{"self", "cls", "ctx", "context"}, name) && param.Text != "..." && param.Text != ir.OtherKeywords {
					parameters = append(parameters, name)
				}
			}
		}
		md.add(at, MCP, nameOf(alt, name), parameters)
	}
}

// nameOf is the name that a function is given, or else its own. A wrapper that takes any arguments goes by another's.
func nameOf(v, given eval.Value) eval.Value {
	fn, isFunction := v.(*eval.Func)
	switch _, isUnnamed := given.(eval.Nil); {
	case !isUnnamed:
		return given
	case !isFunction:
		return member(v, "name")
	case slices.ContainsFunc(fn.Node().Kid(0).Kids, func(param *ir.Node) bool { return param.Text == ir.OtherKeywords }):
		return &eval.Unknown{}
	}
	return eval.Literal(fn.Node().Text, fn.Place())
}

// mount notes a prefix. FastMCP has taken it both before and after the server.
func (md *model) mount(c *eval.Call) {
	server, prefix := c.Given(0, "server"), c.Given(1, "prefix")
	if namespace := c.Keyword("namespace"); namespace != nil {
		prefix = namespace
	}
	if _, isText := server.(*eval.Text); isText {
		server, prefix = prefix, server
	}
	text := eval.ToText(prefix).String()
	if text != "" {
		text += "_"
	}
	added := mount{eval.Identity(c.Receiver), text, md.PackageOf(c.Place.File)}
	if key := eval.Identity(server); key != nil && !strings.HasPrefix(text, "/") && !slices.Contains(md.mounts[key], added) {
		md.mounts[key] = append(md.mounts[key], added)
	}
}

// doubtProxies makes a package partial that mounts a server whose tools were not seen, such as a proxy for another.
func (md *model) doubtProxies(serves map[any]bool) {
	for _, mounts := range md.mounts {
		for _, on := range mounts {
			serves[on.parent] = true
		}
	}
	for server, mounts := range md.mounts {
		for _, on := range mounts {
			if !serves[server] {
				md.partial[on.folder] = true
			}
		}
	}
}

// prefixes lists what may stand before the names of a server's tools.
func (md *model) prefixes(server any, depth int) (all []string) {
	if len(md.mounts[server]) == 0 || depth > maxMounts {
		return []string{""}
	}
	for _, on := range md.mounts[server] {
		for _, outer := range md.prefixes(on.parent, depth+1) {
			all = append(all, outer+on.prefix)
		}
	}
	return all
}

// overridesTool reports whether a decorator is the `tool` of a subclass of a library's server, which is taken to do as its base does.
func overridesTool(c *eval.Call) bool {
	server := eval.AsObject(c.Receiver)
	return c.Name == "tool" && c.Node != nil && c.Node.Text == ir.Decorator && server != nil && server.Open
}
