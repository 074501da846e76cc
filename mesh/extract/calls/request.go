package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	verbName = lazy.Regexp(`(?i)^[#_]?(?:api|http|do|send)?_?(get|post|put|patch|delete|del|head)_?(?:json|request|req|form|stream|raw|text|api|withcontext|ctx)?$`)
	// These send a GET unless they are told otherwise.
	fetches = named(`(?i)^\$?(?:o?fetch|(?:node|cross)-fetch|axios|got|ky|EventSource|WebSocket)$`)
	// These may be given a handler along with a path.
	registers = named(`(?i)^(?:handle|route|method|add|on$|use$|all$|match$|register)`)
	// A path may start at a base URL, and so at a hole or at its first segment.
	pathShape = lazy.Regexp(`^(?:([A-Z]+) )?((?:[\w\x{E000}:.-]*/)[^\s]*|[\w-]+)$`)
)

// request records the HTTP request that a call makes, and reports whether it makes one. c may be a respelling of written.
func (f *Finder) request(c, written *eval.Call) bool {
	if !slices.ContainsFunc(c.Args, f.mayHoldPath) {
		return false
	}
	method, target := f.methodAndPath(c)
	if target == nil || sendsNothing(c.Path) || reports(c.Name) || servesPath(c, target) {
		return false
	}
	if base := baseURL(c); base != nil && !strings.Contains(target.String(), "://") && !strings.Contains(target.String(), " ") {
		target = eval.Concat(base, slash, target)
	}
	first := len(f.requests)
	f.send(eval.Concat(method, eval.Literal(" ", fact.Place{}), target), c)
	outer := slices.Clone(f.requests[first:])
	if c.Func == nil || len(outer) == 0 {
		return len(outer) > 0
	}
	// The callee may add a host, a prefix or a suffix, or send another method than its name says.
	f.requests = f.requests[:first]
	f.machine.Skim(written, stepsForSomething)
	inner := slices.DeleteFunc(f.requests[first:], func(r found[fact.Request]) bool {
		return !slices.ContainsFunc(outer, func(asked found[fact.Request]) bool { return carries(r.fact.Path, asked.fact.Path) })
	})
	for i := range inner {
		inner[i].fact.Method = cmp.Or(inner[i].fact.Method, outer[0].fact.Method)
	}
	if len(inner) == 0 {
		inner = outer
	}
	f.requests = append(f.requests[:first], inner...)
	return true
}

// carries reports whether a path holds every literal segment of another.
func carries(whole, part string) bool {
	part, _, _ = strings.Cut(part, "?")
	return !slices.ContainsFunc(strings.FieldsFunc(part, func(r rune) bool { return r == '/' || string(r) == fact.Hole }), func(segment string) bool {
		return !strings.Contains(whole, segment)
	})
}

// mayHoldPath is the cheap test that spares most calls a closer look.
func (f *Finder) mayHoldPath(arg eval.Item) bool {
	switch v := arg.Value.(type) {
	case eval.Choice:
		return slices.ContainsFunc(v, f.mayHoldPath)
	case *eval.Text:
		return slices.ContainsFunc(v.Pieces, func(p eval.Piece) bool { return strings.Contains(p.Text, "/") || f.target.Resources[p.Text] })
	}
	return eval.AsObject(arg.Value) != nil
}

func (f *Finder) resourceOf(path string) string {
	resource, known := f.resources[path]
	if !known {
		resource = contract.ParseRoute(path).Resource()
		f.resources[path] = resource
	}
	return resource
}

// servesPath reports whether a call gives a path its handler, on a router that could not be told by its library.
func servesPath(c *eval.Call, path *eval.Text) bool {
	if text := path.String(); strings.Contains(text, "://") || strings.HasPrefix(text, fact.Hole) {
		return false
	}
	switch last := c.Args[len(c.Args)-1].Value.(type) {
	case *eval.Func:
		return verbName().MatchString(c.Name) || registers(c.Name)
	case *eval.Unknown:
		// A client fills in its parameters before it sends.
		return c.Func == nil && (strings.Contains(path.String(), "/:") || strings.HasSuffix(strings.ToLower(last.Name), "handler"))
	case *eval.Object:
		return member(last, "handler", "Handler") != nil
	}
	return false
}

// methodAndPath picks them out of a call's name and arguments. The path is nil if the call sends nothing.
func (f *Finder) methodAndPath(c *eval.Call) (method eval.Value, path *eval.Text) {
	var word *eval.Text
	for _, arg := range c.Args {
		v := arg.Value
		if options := eval.AsObject(v); options != nil {
			if given := member(options, "method", "Method", "HTTPMethod"); given != nil {
				method = given
			} else if options.Open && method == nil && fetches(c.Name) {
				method = &eval.Unknown{}
			}
			v = member(options, "url", "path", "endpoint", "URL", "Path", "Endpoint", "resource_path")
		}
		switch v.(type) {
		case *eval.Unknown:
			if path != nil && method == nil && fetches(c.Name) {
				method = v
			}
		case *eval.Text, eval.Choice:
			text := eval.ToText(v)
			switch sample := firstVariant(text); {
			case contract.IsMethod(strings.ToUpper(sample)) && method == nil:
				method = text
			case path == nil && strings.Contains(sample, "/") && pathShape().MatchString(sample):
				path = text
			case f.target.Resources[sample]:
				word = text
			}
		}
	}
	if path == nil && method != nil {
		path = word
	}
	if path == nil {
		return nil, nil
	}
	verb := verbName().FindStringSubmatch(c.Name)
	switch {
	case strings.Contains(firstVariant(path), " "):
		return eval.Nil{}, path
	case verb != nil && (method == nil || c.Func == nil):
		if strings.EqualFold(verb[1], "del") {
			verb[1] = "delete"
		}
		return eval.Literal(verb[1], c.Place), path
	case method != nil:
		return method, path
	case fetches(c.Name):
		return eval.Literal("GET", c.Place), path
	case strings.HasPrefix(c.Path, "net/http.NewRequest"):
		return &eval.Unknown{}, path
	}
	return nil, nil
}

func member(o *eval.Object, names ...string) eval.Value {
	for _, name := range names {
		if _, unset := o.Get(name).(eval.Nil); !unset {
			return o.Get(name)
		}
	}
	return nil
}

// firstVariant returns a spelling of t, a known one if there is any.
func firstVariant(t *eval.Text) string {
	// Follow the path that leads to the first slash or, with none, to the first literal.
	seed := slices.IndexFunc(t.Pieces, func(p eval.Piece) bool { return strings.Contains(p.Text, "/") })
	if seed < 0 {
		seed = slices.IndexFunc(t.Pieces, func(p eval.Piece) bool { return p.Text != "" })
	}
	if seed < 0 {
		return t.String()
	}
	return t.Through(seed)
}

// send records "METHOD url" on each path. The two are one text, so that they vary together.
func (f *Finder) send(line *eval.Text, c *eval.Call) {
	for _, variant := range line.Variants(f.machine.Path()) {
		method, target, _ := strings.Cut(strings.TrimSpace(variant.String()), " ")
		if method = strings.ToUpper(method); !contract.IsMethod(method) {
			method = ""
		}
		host, path := contract.SplitURL(target)
		resource, relays := f.resourceOf(path), f.relays
		if resource == "" {
			if eval.FromParam(variant) && !f.OnlyResources {
				f.relays++
			}
			continue
		}
		chain := f.machine.Chain(c.Place)
		f.requests = append(f.requests, found[fact.Request]{wrapper: f.wrapperOf(variant), fact: fact.Request{
			Method: method, Host: host, Path: path, Place: f.writtenAt(variant, chain[0]),
			As: f.as, Trust: f.trust, Client: f.client(c), Chain: chain, Parts: partsOf(variant),
		}})
		if f.OnlyResources && !f.target.Resources[resource] {
			f.relays = relays
		}
	}
}

func partsOf(t *eval.Text) []fact.Word {
	parts := make([]fact.Word, len(t.Pieces))
	for i, p := range t.Pieces {
		if parts[i] = (fact.Word{Text: p.Text, Place: p.Place}); p.Hole != nil {
			parts[i].Text = fact.Hole
		}
	}
	return parts
}

// writtenAt is the last part of the path that the entry itself spells out, or else its call.
func (f *Finder) writtenAt(path *eval.Text, call fact.Place) fact.Place {
	entry := f.machine.Entry()
	span, measured := f.spans[entry]
	if !measured {
		span = [2]int{call.Line, call.Line + 20}
		if entry != nil {
			span[0], span[1] = entry.Place.Line, 0
			entry.Walk(func(n *ir.Node) bool { span[1] = max(span[1], n.Place.Line); return true })
			f.spans[entry] = span
		}
	}
	at := call
	for _, p := range slices.Backward(path.Pieces) {
		switch {
		case p.Place.File != call.File || p.Place.Line < span[0] || p.Place.Line > span[1]:
		case strings.Contains(p.Text, "/"):
			return p.Place
		case f.target.Resources[p.Text]: // a segment of a path that is joined from its parts
			at = p.Place
		}
	}
	return at
}

func (f *Finder) client(c *eval.Call) string {
	if c.Func != nil {
		return c.Func.Place().File
	}
	return cmp.Or(f.machine.Receiver(), c.Place.File)
}
