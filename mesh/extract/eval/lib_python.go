package eval

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var pythonPredeclared = setOf(`all any bool bytes dict enumerate filter float frozenset getattr hasattr int isinstance len list map
	max min object print range reversed set setattr sorted str super tuple type zip Exception`)

// pythonLibrary evaluates the functions of Python and its standard library
// that argvs and paths are built with. It returns nil for any other.
func (m *Machine) pythonLibrary(s *scope, c *Call) Value {
	switch receiver := c.Receiver.(type) {
	case *List:
		return m.pythonListMethod(receiver, c)
	case *Text:
		return m.strMethod(receiver, c)
	case *Object:
		if IsDict(receiver) {
			return m.dictMethod(receiver, c)
		}
	}
	first := c.Arg(0)
	switch c.Path {
	case "str":
		return str(first)
	case "os.fspath", "os.path.expanduser", "os.path.abspath", "shutil.which", "textwrap.dedent", "staticmethod", "httpx.URL", "yarl.URL",
		"urllib.parse.quote", "urllib.parse.quote_plus", "requests.utils.quote":
		return first
	case "typing.cast", "typing_extensions.cast":
		return c.Arg(1)
	case "os.getenv", "os.environ.get":
		name, _ := Const(first)
		if fallback, ok := c.Given(1, "default").(*Text); ok {
			return m.Either(&Unknown{Name: name, Place: c.Place}, fallback)
		}
		return &Unknown{Name: name, Place: c.Place}
	case "os.path.join", "posixpath.join", "pathlib.Path":
		return joinPath(c.Args)
	case "urllib.parse.urljoin":
		return joinURL(first, c.Arg(1))
	case "shlex.quote", "pipes.quote", "shlex.join", "subprocess.list2cmdline":
		return Quote(first)
	case "shlex.split":
		return m.NewList(shellWords(first))
	case "functools.partial":
		return m.partialOf(s, c)
	case "asyncio.to_thread":
		return m.callWith(s, first, c.Rest(1), c)
	case "getattr":
		if name, known := Const(c.Arg(1)); known && name != "" && len(c.Args) == 2 {
			return m.member(s, first, name, c.Node)
		}
	case "setattr":
		if o := AsObject(first); o != nil {
			m.setKey(o, c.Arg(1), c.Arg(2))
		}
	case "isinstance":
		return isInstance(first, c.Arg(1))
	}
	return m.pythonCollections(s, c)
}

// onlyHolds reports whether a call into a library takes a function without running it, or is evaluated here.
func onlyHolds(c *Call) bool {
	return c.Lang == ir.Python && (c.Node.Text == ir.Decorator || pythonPredeclared[c.Path] || c.Path == "asyncio.to_thread" ||
		strings.HasPrefix(c.Path, "functools.") || strings.HasPrefix(c.Path, "inspect.") || strings.HasSuffix(c.Path, ".cast"))
}

// callWith calls a value on behalf of a library's function, with that call's keywords.
func (m *Machine) callWith(s *scope, callee Value, args []Item, outer *Call) Value {
	return m.each(callee, func(callee Value) Value {
		call := Call{Args: args, Keywords: outer.Keywords, Place: outer.Place, Lang: outer.Lang, Node: outer.Node}
		if fn, ok := callee.(*Func); ok {
			call.Name = fn.node.Text
		}
		return m.dispatch(s, callee, call)
	})
}

// pythonPartial is `lambda *rest, **named: fn(*given, *rest, **{**preset, **named})`.
var pythonPartial = func() *ir.Node {
	spread := func(name string) *ir.Node { return ir.Make(ir.Spread, "", ir.Make(ir.Name, name)) }
	params := ir.Make(ir.List, "", ir.Make(ir.Param, "...", ir.Make(ir.Name, "rest")), ir.Make(ir.Param, ir.OtherKeywords, ir.Make(ir.Name, "named")))
	call := ir.Make(ir.Call, "", ir.Make(ir.Name, "fn"), spread("given"), spread("rest"), ir.Make(ir.Builtin, ir.Keywords, spread("preset"), spread("named")))
	return ir.Make(ir.Func, "", params, nil, ir.Make(ir.Return, "", call))
}()

func (m *Machine) partialOf(s *scope, c *Call) Value {
	inner := s.child()
	m.define(inner, "fn", c.Arg(0))
	m.define(inner, "given", m.NewList(c.Rest(1)))
	m.define(inner, "preset", m.otherKeywords(c.Keywords, nil))
	// A node of its own has a place, and is not taken for a recursion of another partial.
	call := *pythonPartial.Kid(2).Kid(0)
	call.Place = c.Place
	return &Func{node: &ir.Node{Op: ir.Func, Place: c.Place, Kids: []*ir.Node{pythonPartial.Kid(0), nil, ir.Make(ir.Return, "", &call)}}, scope: inner}
}

// isInstance tells a string from a list, as a wrapper that takes either does.
func isInstance(v, types Value) Value {
	var own []string
	switch v.(type) {
	case *Text:
		own = []string{"str"}
	case *List:
		own = []string{"list", "tuple"}
	default:
		return nil
	}
	for _, it := range flattened([]Item{{Value: types}}) {
		switch u, ok := it.Value.(*Unknown); {
		case !ok || !pythonPredeclared[u.Path]:
			return nil
		case slices.Contains(own, u.Path):
			return Bool(true)
		}
	}
	return Bool(false)
}

// joinURL keeps a computed base, whose own path is as a rule part of the address.
func joinURL(base, reference Value) Value {
	if _, known := Const(base); known {
		return ResolveURL(base, reference)
	}
	return Concat(base, Literal("/", fact.Place{}), reference)
}
