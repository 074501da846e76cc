package typescript

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var exports = ir.Make(ir.Name, ir.DefaultExport)

// isExports reports whether an expression is a CommonJS file's exports.
func (l *lowerer) isExports(n *cst.Node) bool {
	is := !l.isModule && (n.Text == "exports" || n.Text == "module.exports")
	l.summary.CommonJS = l.summary.CommonJS || is
	return is
}

// withExports starts a CommonJS file with empty exports, and ends it by giving
// their members top-level names, which is where an `import` looks.
func withExports(body []*ir.Node) []*ir.Node {
	declared := map[string]bool{}
	var members []string
	ir.Make(ir.Sequence, "", body...).Walk(func(n *ir.Node) bool {
		switch target, value := n.Kid(0), n.Kid(1); {
		case n.Op == ir.Define:
			target.Walk(func(part *ir.Node) bool { declared[part.Text] = true; return true })
		case n.Op != ir.Assign:
		case target.Op == ir.Member && target.Kid(0) == exports:
			members = append(members, target.Text)
		case target == exports && value.Op == ir.Record:
			for _, entry := range value.Kids {
				if entry.Op == ir.Pair && entry.Kid(0).Op == ir.Str {
					members = append(members, entry.Kid(0).Text)
				}
			}
		}
		return n.Op == ir.Sequence
	})
	body = slices.Insert(body, 0, ir.Make(ir.Define, "", exports, ir.Make(ir.Record, "")))
	for _, name := range members {
		if !declared[name] && name != ir.DefaultExport {
			body = append(body, ir.Make(ir.Define, "", ir.Make(ir.Name, name), ir.Make(ir.Member, name, exports)))
		}
	}
	return body
}
