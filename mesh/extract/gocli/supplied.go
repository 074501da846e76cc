package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// suppliesFlags reports whether a program may give a required flag its value, or waive it, as a hook that reads a config file does.
func suppliesFlags(units []eval.Unit) bool {
	return slices.ContainsFunc(units, func(unit eval.Unit) bool {
		return slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool { return strings.Contains(imp.From, "altsrc") }) || unit.Any(setsFlag)
	})
}

func setsFlag(n *ir.Node) bool {
	switch target := n.Kid(0); {
	case n.Op == ir.Member && n.Text == "BashCompOneRequiredFlag":
		return true
	case target == nil || target.Op != ir.Member:
		return false
	case n.Op == ir.Assign:
		return target.Text == "Changed"
	case n.Op != ir.Call || target.Text != "Set" || len(n.Kids) != 3:
		return false
	default:
		set := target.Kid(0)
		if set.Op == ir.Call {
			set = set.Kid(0)
		}
		return set != nil && (strings.Contains(strings.ToLower(set.Text), "flag") || slices.Contains([]string{"f", "fs"}, set.Text))
	}
}
