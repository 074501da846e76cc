package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// narrowToArgvs reports whether a file may spell an argv, and limits its evaluation to the functions that have both a command and a word.
// A flag needs no command beside it, since a wrapper may add that.
func (run *usesRun) narrowToArgvs(file string, isWord func(*ir.Node) bool) bool {
	code := run.summaries[file].code
	commands, words := reachOf(code, func(n *ir.Node) bool { return run.placesCommand(n) || run.isFlag(n) }), reachOf(code, isWord)
	if commands.isConstant && words.isConstant {
		return true
	}
	entries := map[*ir.Node]bool{}
	eachOutermost(code, func(function *ir.Node, _ string) {
		if commands.takesIn(function) && words.takesIn(function) {
			function.Walk(func(n *ir.Node) bool {
				if n.Op == ir.Func {
					entries[n] = true
				}
				return true
			})
		}
	}, func(*ir.Node) {})
	// Its top level may call one function for the command and another for the word.
	mayCompose := len(code.Body) > 0 && commands.takesInAny(code.Body) && words.takesInAny(code.Body)
	if len(entries) == 0 && !mayCompose {
		return false
	}
	run.entries[file] = entries
	return true
}

// placesCommand reports whether a node has a top-level command where it may become an element of an argv.
func (s *selector) placesCommand(n *ir.Node) bool {
	switch n.Op {
	case ir.Pair, ir.Binary, ir.Index, ir.Has:
		return false
	}
	return slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool {
		return kid != nil && kid.Op == ir.Str && s.Commands[strings.TrimSpace(kid.Text)] != ""
	})
}

// A reach is the code of a file that has a node of some sort at hand: its own, that of a function which it names, or a constant.
type reach struct {
	test       func(*ir.Node) bool
	holders    map[string]bool
	isConstant bool
}

func reachOf(code *ir.File, test func(*ir.Node) bool) *reach {
	r := &reach{test: test, holders: map[string]bool{}}
	for known := -1; known < len(r.holders) && !r.isConstant; {
		known = len(r.holders)
		eachOutermost(code, func(function *ir.Node, name string) {
			if !r.holders[name] && r.takesIn(function) {
				r.holders[name] = true
			}
		}, func(n *ir.Node) { r.isConstant = r.isConstant || test(n) })
	}
	return r
}

func (r *reach) takesIn(code *ir.Node) bool {
	return r.isConstant || code.Any(func(n *ir.Node) bool {
		return r.test(n) || ((n.Op == ir.Name || n.Op == ir.Member) && r.holders[n.Text])
	})
}

// takesInAny leaves out the functions among the statements.
func (r *reach) takesInAny(statements []*ir.Node) (found bool) {
	eachOutermost(&ir.File{Body: statements}, func(*ir.Node, string) {}, func(n *ir.Node) {
		found = found || (n.Op == ir.Call && n.Kid(0) != nil && r.holders[n.Kid(0).Text])
	})
	return found || r.isConstant
}

// eachOutermost visits each function that lies in no other, with the name that it goes by, and each node outside those.
func eachOutermost(code *ir.File, function func(n *ir.Node, name string), outside func(*ir.Node)) {
	var visit func(n *ir.Node, name string)
	visit = func(n *ir.Node, name string) {
		switch {
		case n == nil:
			return
		case n.Op == ir.Func:
			function(n, cmp.Or(n.Text, name))
			return
		case n.Op == ir.Define || n.Op == ir.Assign || n.Op == ir.Pair:
			if target := n.Kid(0); target != nil {
				name = target.Text
			}
		case n.Op == ir.Method || n.Op == ir.Field || n.Op == ir.Static || n.Op == ir.Getter:
			name = n.Text
		}
		outside(n)
		for _, kid := range n.Kids {
			visit(kid, name)
		}
	}
	for _, n := range slices.Concat(code.Decls, code.Body, code.Inits) {
		visit(n, "")
	}
}
