package rewrite

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

// onlyLooks lists what is given a list of flags without passing it on.
var onlyLooks = []string{"len", "[", "test", "echo", "print", "console.log"}

// variableOf returns the variable that a literal is kept in, or "".
func variableOf(n *code.Node) string {
	switch holder := n.In(code.Binding, code.Arguments); {
	case holder == nil:
		return ""
	case holder.Role == code.Binding:
		return holder.Bound()
	case holder.Into() == "" && n.In(code.Array) != nil:
		return n.In(code.Array).Into()
	default:
		return holder.Into()
	}
}

// strays reports whether a literal is kept in a variable that is passed on outside the argvs
// that it is known to reach: to another program, perhaps, which the mesh knows nothing of.
func (j *job) strays(f *file, offset int, argvs []argv) bool {
	var anchors []fact.Place
	for _, a := range argvs {
		anchors = append(anchors, a.Place)
		for _, step := range a.Steps {
			anchors = append(anchors, step.Word.Place)
		}
	}
	n := f.node(offset)
	name := variableOf(n)
	if name == "" || len(anchors) == 0 || f.builds(n, anchors) {
		return false
	}
	scope := n.Statement().Parent
	if scope.Parent != nil && n.In(code.Binding).Bound() != name {
		scope = rootOf(n).Kids[slices.IndexFunc(rootOf(n).Kids, func(kid *code.Node) bool { return kid.Holds(offset) })]
	}
	if f.passesOn(scope, name, anchors) {
		return true
	}
	if scope.Parent != nil || extract.RegionsOf(f.path, nil) == nil {
		return false
	}
	return slices.ContainsFunc(j.Files, func(other string) bool {
		regions := extract.RegionsOf(other, nil)
		if other == f.path || regions == nil || regions[0].Lang != n.Lang {
			return false
		}
		text, _ := j.Read(other)
		return mayReach(other, string(text), f.path, n.Lang) && mentions(string(text), name) && j.open(other).passesOn(rootOf(j.open(other).node(0)), name, anchors)
	})
}

// mayReach reports whether one file may see the top level of another.
func mayReach(from, text, to string, lang ir.Lang) bool {
	stem, folder := strings.TrimSuffix(path.Base(to), path.Ext(to)), path.Dir(to)
	if lang == ir.Go {
		return path.Dir(from) == folder || strings.Contains(text, "/"+path.Base(folder)+`"`)
	}
	return mentions(text, stem) || stem == "index" || stem == "__init__"
}

func (f *file) passesOn(scope *code.Node, name string, anchors []fact.Place) bool {
	for n := range scope.All() {
		if n.Role != code.Name || n.Source != name {
			continue
		}
		list := n.In(code.Array, code.Arguments, code.Text)
		if list != nil && !slices.Contains(onlyLooks, n.In(code.Arguments).Callee()) && !f.builds(n, anchors) {
			return true
		}
	}
	return false
}

// builds reports whether a node's statement holds one of the places, or adds to a variable that was given one.
func (f *file) builds(n *code.Node, anchors []fact.Place) bool {
	return slices.ContainsFunc(anchors, func(at fact.Place) bool {
		if at.File != f.path {
			return false
		}
		anchor := f.node(f.offset(at))
		return n.Statement().Holds(f.offset(at)) ||
			anchor.Statement() != nil && anchor.Statement().Parent.Holds(n.Start) && variableOf(n) != "" && variableOf(n) == variableOf(anchor)
	})
}
