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

// Code reads a program, and returns the names that would be spotted in it.
func (f *Finder) Code(unit eval.Unit, skimmed *Skimmed) Keys {
	f.keys = Keys{}
	f.file, f.context, f.as, f.isKnown = unit.Path, skimmed.nouns, fact.Used, skimmed.IsKnown
	first := len(f.Shapes)
	f.code(unit)
	noteConversions(unit, f.Shapes[first:])
	if unit.Lang == ir.Go && !f.isKnown {
		for _, enum := range f.types.lifecycles(newModule(unit)) {
			f.keepEnum(enum)
		}
	}
	return f.keys
}

// noteConversions finds the members of a file's types that its code also spells in snake case, as in json["size_gb"].
func noteConversions(unit eval.Unit, shapes []*fact.Shape) {
	if unit.Lang == ir.Go || len(shapes) == 0 {
		return
	}
	spelled := map[string]string{}
	unit.Walk(func(n *ir.Node) bool {
		if (n.Op == ir.Str || n.Op == ir.Member) && strings.Contains(n.Text, "_") && isIdentifier(n.Text) {
			spelled[contract.Fold(n.Text)] = n.Text
		}
		return true
	})
	for _, shape := range shapes {
		if shape.Form == fact.Typed && len(spelled) > 0 {
			for i := range shape.Members {
				shape.Members[i].SentAs = spelled[contract.Fold(shape.Members[i].Name)]
			}
		}
	}
}

func (f *Finder) code(unit eval.Unit) {
	if !f.isKnown {
		for _, value := range append(f.types.declaredIn(unit), f.types.optionsIn(unit)...) {
			f.keep(value)
		}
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
		r.extend(n.Kid(0), n.Kid(1))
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
	case ir.Builtin:
		if n.Text == ir.Within {
			r.compareAll(n.Kid(0), n.Kid(1))
		}
	case ir.Call:
		if callee := n.Kid(0); callee != nil && callee.Op == ir.Member && callee.Text == "includes" {
			r.compareAll(n.Kid(1), callee.Kid(0))
		}
		r.request(n)
		fallthrough
	case ir.Member, ir.Index:
		if holder, key := selection(n); key != nil && r.noteKey(key.Text) {
			r.spot(key.Text, false, key.Place, r.name+" "+r.describe(holder))
		}
	case ir.Pair:
		if key := n.Kid(0); key != nil && r.noteKey(key.Text) {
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

// extend follows an assignment such as body["name"] = name into the literal that its variable holds.
func (r *routine) extend(target, value *ir.Node) {
	if holder, key := selection(target); key != nil && r.valueOf(holder) != holder && isRecord(r.valueOf(holder)) {
		record := *r.valueOf(holder)
		record.Kids = append(slices.Clip(record.Kids), ir.Make(ir.Pair, "", &ir.Node{Op: ir.Str, Text: key.Text, Place: key.Place}, value))
		r.set(holder, &record)
	}
}

// isRecord reports whether a node is a literal object, dict or Go map.
func isRecord(n *ir.Node) bool {
	return n != nil && (n.Op == ir.Record || n.Op == ir.Composite && n.Kid(0) != nil && n.Kid(0).Op == ir.MapOf)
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
			if name = cmp.Or(name, n.Text); len(nouns) > 0 && r.nouns.has(nouns[len(nouns)-1]) {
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

// compareAll notes a test for any of a list of values.
func (r *routine) compareAll(operand, list *ir.Node) {
	if list = r.valueOf(list); list != nil && list.Op == ir.List {
		for _, value := range list.Kids {
			r.compare(operand, value)
		}
	}
}

func (f *Finder) at(place fact.Place) fact.Place {
	place.File = f.file
	return place
}
