package sdk

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// exports is what a module gives to those who import it.
type exports struct {
	// public are the names that it offers. Others can be imported all the same.
	public, others []string
	isOpen         bool
}

func (e *exports) add(module *scope, seen map[*scope]bool) {
	if seen[module] {
		return
	}
	seen[module] = true
	for _, top := range module.tops {
		switch top.Lang {
		case ir.Go:
			e.public = slices.DeleteFunc(slices.Collect(maps.Keys(module.names)), func(name string) bool { return !isExported(name) })
			return
		case ir.Script:
			e.addScript(top, len(seen) == 1)
		default:
			e.addPython(top)
		}
		for _, imp := range top.Imports {
			if imp.Local != ir.Whole {
				continue
			}
			if from, ok := top.load(imp.From).(*scope); ok {
				e.add(from, seen)
			} else {
				e.isOpen = true
			}
		}
	}
}

func (e *exports) addScript(top *scope, isEntry bool) {
	for _, d := range top.Types {
		if d.Exported {
			e.public = append(e.public, d.Name)
		} else if d.Kind == ir.ListsExports {
			e.isOpen = e.isOpen || d.Type.Open
			for _, listed := range d.Type.Members {
				e.public = append(e.public, listed.Name)
			}
		}
	}
	whole := top.names[ir.DefaultExport]
	if whole != nil && isEntry {
		e.public = append(e.public, ir.DefaultExport)
	}
	if o, ok := whole.get().(*object); ok && top.CommonJS {
		e.public = slices.AppendSeq(e.public, maps.Keys(o.members))
	}
	e.isOpen = e.isOpen || top.CommonJS
}

func (e *exports) addPython(top *scope) {
	var offered []string
	for _, n := range top.Body {
		if target := n.Kid(0); target != nil && (target.Text == "__all__" || (target.Kid(0) != nil && target.Kid(0).Text == "__all__")) {
			n.Walk(func(part *ir.Node) bool {
				if part.Op == ir.Str {
					offered = append(offered, part.Text)
				}
				return true
			})
		}
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(top.names)), maps.Keys(top.parent.names)) {
		switch {
		case name == "" || strings.ContainsAny(name[:1], "_*("):
		case offered == nil || slices.Contains(offered, name):
			e.public = append(e.public, name)
		default:
			e.others = append(e.others, name)
		}
	}
	e.others = append(e.others, offered...)
	e.isOpen = e.isOpen || top.names["__getattr__"] != nil
}

func exportsOf(module *scope) exports {
	var e exports
	e.add(module, map[*scope]bool{})
	e.public = slices.Compact(slices.Sorted(slices.Values(e.public)))
	return e
}
