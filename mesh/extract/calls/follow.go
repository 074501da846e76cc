package calls

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// cargo is how much of a use a call hands to its callee.
type cargo int

const (
	// nothing: the callee's own turn as an entry finds all that is in it, so only its result is wanted.
	nothing cargo = iota
	// something is a callback or a bare word, which may be a subcommand or a segment.
	something
	// names: those of a program, a command, a flag or a resource.
	names
)

// The steps that a call may take for its cargo, and how deep in an argument that is looked for.
const (
	stepsForNothing   = 4_000
	stepsForSomething = 40_000
	maxHeld           = 3
)

// follow evaluates a call of the repo's own code as far as its cargo is worth.
// It returns nil to leave the call to the machine, which follows it to its end.
func (f *Finder) follow(c *eval.Call) eval.Value {
	carried := f.cargoOf(c.Receiver, 1)
	for _, arg := range c.All() {
		carried = max(carried, f.cargoOf(arg.Value, 0))
	}
	switch {
	case carried == names:
		return nil
	case carried == something:
		calls, requests := len(f.calls), len(f.requests)
		result, whole := f.machine.Skim(c, stepsForSomething)
		if !whole && slices.ContainsFunc(c.All(), func(arg eval.Item) bool { return usedIn(arg.Value, f.calls[calls:], f.requests[requests:]) }) {
			f.machine.GiveUp()
		}
		return result
	case f.tooLong[c.Func.Node()]:
		return f.machine.Unfollowed(c)
	}
	result, whole := f.machine.Skim(c, stepsForNothing)
	if _, unknown := result.(*eval.Unknown); unknown && !whole {
		f.tooLong[c.Func.Node()] = true
	}
	return result
}

// Matters implements eval.Triager: a function matters if it spells out a part of a use.
func (f *Finder) Matters(entry *ir.Node) (matters bool) {
	entry.Walk(func(n *ir.Node) bool {
		matters = matters || (n.Op == ir.Str && f.cargoOfText(eval.Literal(n.Text, n.Place), 0) == names)
		return !matters && (n.Op != ir.Call || n.Kid(0).Text != "add_argument") // those flags are the script's own
	})
	return matters
}

// usedIn reports whether a word has become part of a use.
func usedIn(v eval.Value, calls []found[fact.Call], requests []found[fact.Request]) bool {
	text, _ := eval.Const(v)
	return text != "" && (slices.ContainsFunc(requests, func(r found[fact.Request]) bool { return strings.Contains(r.fact.Path, text) }) ||
		slices.ContainsFunc(calls, func(c found[fact.Call]) bool {
			return slices.ContainsFunc(c.fact.Variants[0], func(w fact.Word) bool { return w.Text == text })
		}))
}

func (f *Finder) cargoOf(v eval.Value, depth int) (carried cargo) {
	if depth > maxHeld {
		return nothing
	}
	switch v := v.(type) {
	case *eval.Func:
		if depth == 0 {
			return something
		}
	case *eval.Text:
		return f.cargoOfText(v, depth)
	case eval.Choice:
		for _, alt := range v {
			carried = max(carried, f.cargoOf(alt.Value, depth))
		}
	case *eval.List:
		for _, it := range v.Items() {
			carried = max(carried, f.cargoOf(it.Value, depth+1))
		}
	default:
		if o := eval.AsObject(v); o != nil {
			for _, key := range o.Keys() {
				// What an object holds is as a rule there for some other method.
				carried = max(carried, min(f.cargoOf(o.Get(key), depth+1), something))
			}
		}
	}
	return carried
}

func (f *Finder) cargoOfText(t *eval.Text, depth int) (carried cargo) {
	if f.mentionsTarget(t) {
		return names
	}
	for _, p := range t.Pieces {
		switch isPath := len(f.target.Resources) > 0 && strings.HasPrefix(p.Text, "/"); {
		case (strings.HasPrefix(p.Text, "--") && !strings.HasPrefix(p.Text, "---")) || (isPath && len(p.Text) > 1 && f.target.Resources[f.resourceOf(p.Text)]):
			return names
		case isPath || strings.HasPrefix(p.Text, "-") || (depth == 0 && p.Text != "" && !strings.Contains(p.Text, " ")):
			carried = something
		}
	}
	return carried
}
