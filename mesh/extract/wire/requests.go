package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// request notes the literal body of a call that is given a path, as fetch and its like are.
func (r *routine) request(call *ir.Node) {
	if call.Kid(0) == nil {
		return
	}
	method, path := strings.ToUpper(call.Kid(0).Text), ""
	var body *ir.Node
	for _, arg := range call.Kids[1:] {
		switch arg = r.valueOf(arg); {
		case arg == nil:
		case arg.Op == ir.Builtin && arg.Text == ir.Keywords:
			path, body = cmp.Or(path, r.textOf(entry(arg, "url", "path")).String()), cmp.Or(entry(arg, "json", "data", "body"), body)
		case arg.Op == ir.Record:
			method = cmp.Or(strings.ToUpper(r.textOf(entry(arg, "method")).String()), method)
			path = cmp.Or(path, r.textOf(entry(arg, "url", "path")).String())
			body = cmp.Or(entry(arg, "body", "json", "data"), body, arg)
		case isRecord(arg):
			body = arg
		case contract.IsMethod(strings.ToUpper(r.textOf(arg).String())):
			method = strings.ToUpper(r.textOf(arg).String())
		case path == "" && strings.Contains(r.textOf(arg).String(), "/"):
			path = r.textOf(arg).String()
		}
	}
	if !takesBody(method) || !strings.Contains(path, "/") {
		return
	}
	isNamed := !slices.ContainsFunc(call.Kids[1:], func(arg *ir.Node) bool { return r.valueOf(arg) == body })
	if body = r.valueOf(body); body != nil && body.Op == ir.Call && body.Kid(0) != nil && slices.Contains([]string{"stringify", "dumps"}, body.Kid(0).Text) {
		body = r.valueOf(body.Kid(1))
	}
	if shape := r.literal(body).Object; shape != nil {
		// A bare object may be the call's options.
		shape.Route, shape.Direction, shape.IsBody = routeOf(method, path), fact.InRequests, isNamed
		r.keep(fact.Value{Object: shape})
	}
}

func takesBody(method string) bool { return method == "POST" || method == "PUT" || method == "PATCH" }

func routeOf(method, url string) *fact.Request {
	host, path := contract.SplitURL(url)
	return &fact.Request{Method: method, Host: host, Path: path}
}

func entry(record *ir.Node, keys ...string) *ir.Node {
	for _, pair := range record.Kids {
		if pair.Kid(0) != nil && pair.Op == ir.Pair && slices.Contains(keys, pair.Kid(0).Text) {
			return pair.Kid(1)
		}
	}
	return nil
}

// textOf spells a string, with a hole for each part that is computed.
func (r *routine) textOf(n *ir.Node) *ir.Source {
	text := &ir.Source{}
	n.Walk(func(part *ir.Node) bool {
		isJoin := part.Op == ir.Concat || part.Op == ir.Quoted || part.Op == ir.Binary && part.Text == "+"
		if part.Op == ir.Str {
			text.Add(part.Text, part.Place)
		} else if !isJoin {
			text.Add(fact.Hole, part.Place)
		}
		return isJoin
	})
	return text
}

var literalValues = map[ir.Op]fact.Values{ir.Str: fact.Strings, ir.Concat: fact.Strings, ir.Num: fact.Numbers, ir.Bool: fact.Booleans, ir.List: fact.Lists}

func (r *routine) literal(n *ir.Node) fact.Value {
	switch {
	case n == nil:
		return fact.Value{}
	case n.Op == ir.List:
		return fact.Value{Holds: fact.Lists, Object: r.literal(n.Kid(0)).Object}
	case !isRecord(n):
		return fact.Value{Holds: literalValues[n.Op]}
	}
	// Code may add to it before it is sent.
	shape := &fact.Shape{Form: fact.Sample, Open: true, Place: r.at(n.Place)}
	for _, pair := range n.Kids {
		if key := pair.Kid(0); key != nil && pair.Op == ir.Pair && key.Op == ir.Str {
			shape.Members = append(shape.Members, fact.Member{Name: key.Text, Value: r.literal(pair.Kid(1)), Place: r.at(key.Place)})
		}
	}
	return fact.Value{Holds: fact.Objects, Object: shape}
}
