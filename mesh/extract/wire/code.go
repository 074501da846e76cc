package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Code reads a program.
func (f *Finder) Code(unit eval.Unit, skimmed *Skimmed) {
	f.file, f.context, f.as = unit.Path, skimmed.nouns, fact.Used
	f.code(unit)
	if unit.Lang == ir.Go {
		for _, enum := range f.types.lifecycles(newModule(unit)) {
			f.keepEnum(enum)
		}
	}
}

func (f *Finder) code(unit eval.Unit) {
	for _, value := range f.types.declaredIn(unit) {
		f.keep(value)
	}
	r := &routine{Finder: f, values: map[string]*ir.Node{}, compared: map[[2]string]*fact.Enum{}}
	unit.Walk(r.visit)
}

// routine is a function that is being read.
type routine struct {
	*Finder
	name string
	// values holds what each variable was last set to, or else its type.
	values   map[string]*ir.Node
	compared map[[2]string]*fact.Enum
}

func (r *routine) visit(n *ir.Node) bool {
	switch n.Op {
	case ir.Func:
		inner := &routine{Finder: r.Finder, name: cmp.Or(n.Text, r.name), values: r.values, compared: map[[2]string]*fact.Enum{}}
		if r.name == "" {
			inner.values = map[string]*ir.Node{}
		}
		for _, kid := range n.Kids {
			kid.Walk(inner.visit)
		}
		return false
	case ir.Param:
		r.set(n.Kid(0), n.Kid(1))
	case ir.Define, ir.Assign:
		r.set(n.Kid(0), cmp.Or(n.Kid(2), n.Kid(1)))
	case ir.Range:
		r.set(n.Kid(1), n.Kid(2))
	case ir.Binary:
		if n.Text == "==" || n.Text == "!=" {
			r.compare(n.Kid(0), n.Kid(1))
			r.compare(n.Kid(1), n.Kid(0))
		}
	case ir.Command:
		r.curl(n)
	case ir.Call:
		r.request(n)
	case ir.Member, ir.Index:
		if holder, key := selection(n); key != nil {
			r.spot(key.Text, false, key.Place, r.name+" "+r.describe(holder))
		}
	case ir.Pair:
		if key := n.Kid(0); key != nil {
			r.spot(key.Text, false, key.Place, r.name)
		}
	}
	return true
}

func (r *routine) set(variable, value *ir.Node) {
	if variable != nil && variable.Op == ir.Name {
		r.values[variable.Text] = value
	}
}

// valueOf looks through a variable.
func (r *routine) valueOf(n *ir.Node) *ir.Node {
	if n != nil && n.Op == ir.Name && r.values[n.Text] != nil {
		return r.values[n.Text]
	}
	return n
}

// selection takes x.key, x["key"] and x.get("key") apart. key is nil for anything else.
func selection(n *ir.Node) (holder, key *ir.Node) {
	switch {
	case n == nil:
	case n.Op == ir.Member:
		return n.Kid(0), n
	case n.Kid(1) == nil || n.Kid(1).Op != ir.Str:
	case n.Op == ir.Index:
		return n.Kid(0), n.Kid(1)
	case n.Op == ir.Call && n.Kid(0) != nil && n.Kid(0).Op == ir.Member && n.Kid(0).Text == "get":
		return n.Kid(0).Kid(0), n.Kid(1)
	}
	return nil, nil
}

// describe names the thing that an expression holds: by its own name or, if that is vague, by its type or its source.
func (r *routine) describe(n *ir.Node) string {
	name := ""
	for hops := 0; n != nil && hops < maxHops; hops++ {
		if n.Op == ir.Name || n.Op == ir.Member {
			nouns := contract.ParseTypeName(n.Text).Nouns
			if name = cmp.Or(name, n.Text); len(nouns) > 0 && r.nouns[nouns[len(nouns)-1]] {
				return n.Text
			}
			// The owner of sandbox.owner is no sandbox, unlike the data of sandbox.data.
			if n.Op == ir.Member && len(nouns) > 0 {
				break
			}
		}
		if next := r.valueOf(n); next != n {
			n = next
		} else {
			n = n.Kid(0)
		}
	}
	return name
}

// compare notes a test such as sandbox.status === "paused".
func (r *routine) compare(operand, value *ir.Node) {
	if value != nil && value.Op == ir.Concat && len(value.Kids) == 1 {
		value = value.Kid(0)
	}
	holder, key := selection(r.valueOf(operand))
	if key == nil || value == nil || value.Op != ir.Str || value.Text == "" || !contract.ParseTypeName(key.Text).IsState {
		return
	}
	id := [2]string{r.describe(holder), key.Text}
	if r.compared[id] == nil {
		r.compared[id] = &fact.Enum{Holder: id[0], Field: id[1], IsCompared: true}
		r.keepEnum(r.compared[id])
	}
	r.compared[id].Values = append(r.compared[id].Values, fact.Word{Text: value.Text, Place: r.at(value.Place)})
}

func (f *Finder) at(place fact.Place) fact.Place {
	place.File = f.file
	return place
}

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
	case n.Op != ir.Record:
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
