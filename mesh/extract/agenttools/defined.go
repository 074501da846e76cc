package agenttools

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// defined lists the tools that are spelled out in the packages whose registrations could not all be followed.
// Nothing shows that those are not registered.
func (md *model) defined() (tools []contract.Tool) {
	if len(md.partial) == 0 {
		return nil
	}
	hosts := map[string]string{}
	for _, r := range md.found {
		hosts[r.Package] = cmp.Or(r.Host, hosts[r.Package])
	}
	for _, unit := range md.Holding([]string{"Tool{", "Tool(", "inputSchema", "parameters:", "schema:"}) {
		folder := md.PackageOf(unit.Path)
		if !md.partial[folder] || hosts[folder] == "" || hosts[folder] == OpenCode {
			continue
		}
		unit.Walk(func(n *ir.Node) bool {
			if name := definedName(n); name != nil && name.Op == ir.Str && name.Text != "" {
				tool := contract.Tool{Named: contract.Named{Package: folder, Name: name.Text, Place: name.Place}, Host: hosts[folder], Optional: true}
				tool.Place.File = unit.Path
				tools = append(tools, tool)
			}
			return true
		})
	}
	return tools
}

// definedName returns the name in what is written like a tool's definition, or nil.
func definedName(n *ir.Node) *ir.Node {
	given := func(keys ...string) *ir.Node {
		for _, pair := range n.Kids {
			if pair.Kid(0) != nil && pair.Op == ir.Pair && slices.Contains(keys, pair.Kid(0).Text) {
				return pair.Kid(1)
			}
		}
		return nil
	}
	switch callee := n.Kid(0); {
	case n.Op == ir.Composite && callee != nil && callee.Op == ir.Member && callee.Text == "Tool":
		return given("Name")
	case n.Op == ir.Call && callee != nil && callee.Op == ir.Member && callee.Text == "NewTool":
		return n.Kid(1)
	case (n.Op == ir.Record || n.Op == ir.Builtin) && given("description") != nil &&
		(given("inputSchema") != nil || (given("parameters", "schema") != nil && given("execute", "handler") != nil)):
		return given("name")
	}
	return nil
}
