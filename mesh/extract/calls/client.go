package calls

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const (
	clientKind = "(client)"
	goURLKind  = "net/url.URL"
	// baseMember is where a library's client keeps its base URL.
	baseMember = "(base)"
)

var (
	// The get and post of these libraries serve, mock or look up a path.
	sendsNothing = named(`^(?:express|fastify|hono|elysia|koa-router|@koa/router|itty-router|msw|nock|Map|net/http/httptest|net/http\.(?:Handle|HandleFunc|ServeMux|NewServeMux)|` +
		`github\.com/(?:go-chi|gin-gonic|labstack|gorilla/mux|julienschmidt)[^.]*|github\.com/gofiber/fiber[^.]*\.(?:New|App|Router|Group))(?:\.|$)`)
	makesRouter = named(`^(?:express|fastify|Fastify|Hono|Elysia|Map|nock|Router|route|basePath|Group|Default|New(?:Router|ServeMux)?)$`)
	makesClient = named(`^(?:(?:axios|ky|got|ofetch(?:\.ofetch)?|\(client\))\.(?:create|extend)|openapi-fetch|(?:github\.com/go-resty/resty|resty\.dev)[^.]*\.New)$`)
	// A builder's methods return the client, or a request that it will send.
	builds = named(`^(?:R|NewRequest|(?:Set|Add|With|Enable|Force|Expect)[A-Z]\w*)$`)
)

func (f *Finder) libraryObject(kind string) *eval.Object {
	o := f.machine.NewObject(kind)
	o.Open = true
	return o
}

// libraryClient evaluates the calls that make a client or a router, so that
// a later x.get("/path") is known for what it is. It returns nil for any other.
func (f *Finder) libraryClient(c *eval.Call) eval.Value {
	receiver := eval.AsObject(c.Receiver)
	switch {
	case c.Lang == ir.Python:
		return f.pythonClient(c)
	case c.Path == "":
	case makesRouter(c.Name) && sendsNothing(c.Path):
		return f.libraryObject(c.Path)
	case makesClient(c.Path):
		client := f.libraryObject(clientKind)
		if base := baseURL(c); base != nil {
			f.machine.Set(client, baseMember, base)
		}
		return client
	case receiver != nil && receiver.Kind == clientKind && builds(c.Name):
		if c.Name == "SetBaseURL" || c.Name == "SetHostURL" {
			f.machine.Set(receiver, baseMember, c.Arg(0))
		}
		return receiver
	}
	return nil
}

// baseURL returns what a library puts before the path of a call, or nil.
func baseURL(c *eval.Call) eval.Value {
	for _, arg := range c.Args {
		if options := eval.AsObject(arg.Value); options != nil && c.Func == nil {
			if base := member(options, "baseURL", "baseUrl", "prefixUrl"); base != nil {
				return base
			}
		}
	}
	if client := eval.AsObject(c.Receiver); client != nil {
		return member(client, baseMember)
	}
	return nil
}

// goURL evaluates the functions of net/url that build an address. It returns nil for any other.
func (f *Finder) goURL(c *eval.Call) eval.Value {
	if c.Lang != ir.Go || c.Func != nil {
		return nil
	}
	switch {
	case c.Path == "net/url.Parse":
		return eval.Tuple{f.newURL(eval.ToText(c.Arg(0))), &eval.Unknown{}}
	case c.Path == goURLKind+".String":
		return urlText(c.Receiver)
	case c.Path == goURLKind+".Parse":
		return eval.Tuple{f.newURL(eval.ResolveURL(urlText(c.Receiver), c.Arg(0))), &eval.Unknown{}}
	case c.Name == "ResolveReference":
		return f.newURL(eval.ResolveURL(urlText(c.Receiver), urlText(c.Arg(0))))
	case c.Name == "JoinPath" && c.Receiver != nil && c.Path != "net/url.JoinPath":
		joined := urlText(c.Receiver)
		for _, part := range c.Args {
			joined = eval.Concat(joined, slash, part.Value)
		}
		return f.newURL(joined)
	}
	return nil
}

var slash = eval.Literal("/", fact.Place{})

// newURL keeps a literal host apart, so that it outlasts an assignment to Path.
func (f *Finder) newURL(text *eval.Text) *eval.Object {
	url := f.libraryObject(goURLKind)
	if known, ok := eval.Const(text); ok && strings.Contains(known, "://") {
		host, _ := contract.SplitURL(known)
		f.machine.Set(url, "Host", eval.Literal(host, fact.Place{}))
	}
	f.machine.Set(url, "Path", text)
	return url
}

func urlText(v eval.Value) *eval.Text {
	url := eval.AsObject(v)
	if url == nil || (url.Open && member(url, "Path") == nil) {
		return eval.ToText(&eval.Unknown{})
	}
	path := eval.ToText(url.Get("Path"))
	if host := member(url, "Host"); host != nil && !strings.Contains(path.String(), "://") {
		return eval.Concat(eval.Literal("https://", fact.Place{}), host, slash, path)
	}
	return path
}
