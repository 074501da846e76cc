package calls

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Kinds of Python objects: what urllib.request.Request returns, and a program of the sh library.
const (
	urllibRequest = "urllib.request.Request"
	shCommand     = "sh.Command"
)

var (
	// These take a list, or a line for a shell.
	takesCommand = named(`^(?:subprocess\.(?:run|call|check_call|check_output|Popen|get(?:status)?output)|os\.(?:system|popen)|` +
		`asyncio(?:\.subprocess)?\.create_subprocess_shell|(?:anyio|trio)\.(?:run|open)_process)$`)
	takesWords       = named(`^asyncio(?:\.subprocess)?\.create_subprocess_exec$`)
	takesArgv        = named(`^os\.(?:execv|posix_spawn)p?e?$`)
	makesSession     = named(`^(?:httpx\.(?:Async)?Client|requests(?:\.sessions)?\.[Ss]ession|aiohttp\.ClientSession)$`)
	isHTTPLibrary    = named(`^(?:requests|httpx|aiohttp|urllib3|\(client\))\.`)
	servesOrLooksUp  = named(`^(?:os|flask|fastapi|starlette|sanic|quart|bottle|django|aiohttp\.web|respx|responses|requests_mock)\.`)
	makesApplication = named(`^(?:Flask|Blueprint|FastAPI|APIRouter|Starlette|Sanic|Quart|Bottle|Application|RouteTableDef)$`)
)

// pythonProcess reads the libraries that start a process. It returns nil for any other call, and for one whose result is of no use.
func (f *Finder) pythonProcess(c *eval.Call) eval.Value {
	_, onText := c.Receiver.(*eval.Text)
	switch {
	case takesCommand(c.Path):
		command := c.Given(0, "args")
		if c.Keyword("cmd") != nil && len(c.Args) == 0 {
			command = c.Keyword("cmd")
		}
		for _, alt := range eval.Alternatives(command) {
			if isList(alt) {
				f.argv(eval.Elements(alt), c)
			} else {
				f.commandLines(eval.ToText(alt), c)
			}
		}
	case takesWords(c.Path):
		f.argv(c.Args, c)
	case takesArgv(c.Path):
		f.argv(eval.Elements(c.Arg(1)), c)
	case strings.HasPrefix(c.Path, "sh."):
		return f.shCall(c)
	case len(c.Args) > 0 && !onText && !isList(c.Receiver) && !eval.IsDict(c.Receiver) && !reports(c.Name) && c.Node.Text != ir.Decorator:
		f.doubting(true, func() { f.arguments(c, startsProcess(c.Name) || mayStartProcess(c.Name)) })
	}
	return nil
}

// shCall reads sh.acme.box("ls", all=True), which runs `acme box ls --all`.
func (f *Finder) shCall(c *eval.Call) eval.Value {
	var words []eval.Item
	names := strings.Split(c.Path, ".")[1:]
	if command := eval.AsObject(c.Receiver); command != nil {
		words, names = slices.Clone(eval.Elements(command.Get("(words)"))), names[1:]
	}
	for _, name := range names {
		if name != "Command" && name != "bake" && name != "__call__" {
			words = append(words, eval.Item{Value: eval.Literal(name, c.Place)})
		}
	}
	words = append(words, c.Args...)
	if c.Keywords != nil {
		keys, values := f.machine.Entries(c.Keywords)
		for i, key := range keys {
			words = append(words, shOption(key, values[i].Value)...)
		}
	}
	if c.Path == shCommand || c.Name == "bake" {
		command := f.libraryObject(shCommand)
		f.machine.Set(command, "(words)", f.machine.NewList(words))
		return command
	}
	f.argv(words, c)
	return nil
}

func shOption(key, v eval.Value) []eval.Item {
	name, known := eval.Const(key)
	at := eval.ToText(key).Place()
	flag := eval.Literal("--"+strings.ReplaceAll(name, "_", "-"), at)
	if len(name) == 1 {
		flag = eval.Literal("-"+name, at)
	}
	switch _, isUnknown := v.(*eval.Unknown); {
	case !known:
		return eval.Elements(key)
	case strings.HasPrefix(name, "_") || v == eval.Bool(false):
		return nil // one of the library's own options
	case v == eval.Bool(true):
		return []eval.Item{{Value: flag}}
	case isUnknown:
		return []eval.Item{{Value: flag}, {Value: v, Spread: true}} // it may be a switch
	case len(name) == 1:
		return []eval.Item{{Value: flag}, {Value: v}}
	}
	return []eval.Item{{Value: eval.Concat(flag, eval.Literal("=", at), v)}}
}

// pythonClient evaluates the calls that make a session, a server, a request or a path. It returns nil for any other.
func (f *Finder) pythonClient(c *eval.Call) eval.Value {
	switch {
	case makesSession(c.Path):
		client := f.libraryObject(clientKind)
		f.machine.Set(client, baseMember, c.Given(0, "base_url"))
		return client
	case servesOrLooksUp(c.Path) && makesApplication(c.Name):
		return f.libraryObject(c.Path)
	case c.Path == urllibRequest:
		request := f.libraryObject(urllibRequest)
		for i, name := range []string{"url", "data", 5: "method"} {
			f.machine.Set(request, name, c.Given(i, name))
		}
		return request
	case c.Func != nil && len(c.Args) == 1 && c.Keywords != nil && c.Receiver == nil && isTemplateFor(c.Arg(0), c.Keywords.Keys()):
		return f.machine.Format(eval.ToText(c.Arg(0)), c)
	}
	return nil
}

// isTemplateFor holds for the arguments of a helper such as path_template("/boxes/{id}", id=id).
func isTemplateFor(path eval.Value, names []string) bool {
	text, _ := eval.Const(path)
	return strings.HasPrefix(text, "/") && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(text, "{"+name+"}") })
}

// asSent respells a call of Python's in the shapes that a script's have. It returns nil for one that sends nothing.
func (f *Finder) asSent(c *eval.Call) *eval.Call {
	if c.Node.Text == ir.Decorator || eval.IsDict(c.Receiver) || servesOrLooksUp(c.Path) || (len(c.Args) > 0 && servesPath(c, eval.ToText(c.Arg(0)))) {
		return nil
	}
	sent := *c
	request := eval.AsObject(c.Arg(0))
	switch isRequest := request != nil && request.Kind == urllibRequest; {
	case c.Path == "urllib.request.urlopen" || (isRequest && c.Func == nil && c.Name == "open"):
		url, method := c.Given(0, "url"), methodFor(c.Given(1, "data"))
		if isRequest {
			if url = request.Get("url"); member(request, "method") != nil {
				method = request.Get("method")
			} else if member(request, "data") != nil {
				method = methodFor(request.Get("data"))
			}
		}
		sent.Name, sent.Args = "fetch", []eval.Item{{Value: url}, {Value: method}}
		return &sent
	case c.Func == nil && verbName().MatchString(c.Name):
		// Every mapping has a get, whose key and default may hold a slash.
		url := c.Given(0, "url")
		if text := firstVariant(eval.ToText(url)); !isHTTPLibrary(c.Path) && !f.target.Resources[f.resourceOf(text)] && !strings.Contains(text, "://") &&
			(!strings.HasPrefix(text, "/") || c.Name == "get") {
			return nil
		}
		sent.Args = []eval.Item{{Value: url}}
	case c.Keywords != nil:
		sent.Args = append(slices.Clone(c.Args), eval.Item{Value: c.Keywords})
	}
	return &sent
}

// methodFor is the method that urllib picks for a body.
func methodFor(data eval.Value) eval.Value {
	switch data.(type) {
	case eval.Nil:
		return eval.Literal("GET", slash.Place())
	case *eval.Text:
		return eval.Literal("POST", slash.Place())
	}
	return &eval.Unknown{}
}
