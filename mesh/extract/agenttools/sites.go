package agenttools

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// site is a node that, by its syntax, may register a tool or call a function that does.
type site struct {
	unit eval.Unit
	node *ir.Node
	// around are the functions that it lies in, the outermost first, and names what those go by.
	around []*ir.Node
	names  []string
	// named says that other code holds one of its names, and dismissed that the evaluation has come by.
	named, dismissed bool
}

// isUnused reports whether the site lies in a function that is to be handed a host, and that no code names.
func (s *site) isUnused() bool {
	if s.named || len(s.names) != 1 || s.names[0] == ir.DefaultExport || s.node.Op != ir.Call {
		return false
	}
	host := []*ir.Node{s.node.Kid(0).Kid(0)}
	if s.unit.Lang == ir.Go {
		host = append(host, s.node.Kid(1))
	}
	return slices.ContainsFunc(s.around[0].Kid(0).Kids, func(param *ir.Node) bool {
		return slices.ContainsFunc(host, func(n *ir.Node) bool {
			return n != nil && n.Op == ir.Name && param.Kid(0) != nil && n.Text == param.Kid(0).Text
		})
	})
}

// find lists the nodes of a file that test accepts. A name that is being defined is not offered.
func find(unit eval.Unit, test func(n *ir.Node) bool) (sites []*site) {
	var visit func(n *ir.Node, in site, label string)
	visit = func(n *ir.Node, in site, label string) {
		if n == nil {
			return
		}
		if test(n) {
			sites = append(sites, &site{unit: unit, node: n, around: in.around, names: in.names})
		}
		kids := n.Kids
		switch n.Op {
		case ir.Define, ir.Pair:
			if kids = kids[min(1, len(kids)):]; n.Kid(0) != nil {
				label = n.Kid(0).Text
			}
		case ir.Class:
			in.names = append(slices.Clip(in.names), n.Text)
		case ir.Func:
			if label == "" {
				label = n.Text
			}
			// What is declared within a function has no callers elsewhere.
			if label != "" && len(in.around) == 0 {
				in.names = append(slices.Clip(in.names), label)
			}
			in.around = append(slices.Clip(in.around), n)
		default:
			label = ""
		}
		for _, kid := range kids {
			if n.Op == ir.Class || n.Op == ir.Func {
				label = ""
			}
			visit(kid, in, label)
		}
	}
	for _, n := range slices.Concat(unit.Decls, unit.Body, unit.Inits) {
		visit(n, site{}, "")
	}
	return sites
}

var registrars = map[ir.Lang][]string{
	ir.Go:     {"AddTool", "AddTools", "SetTools"},
	ir.Script: {"tool", "registerTool", "registerToolTask", "registerAppTool", "registerCommand", "addTool", "addTools"},
	ir.Python: {"tool", "add_tool", "list_tools", "mount", "import_server"},
}

// registers returns the test for the sites of a file, which may be part of an OpenCode plugin.
func registers(unit eval.Unit, isPlugin bool) func(n *ir.Node) bool {
	bare := map[*ir.Node]bool{} // decorators that are written with no brackets
	return func(n *ir.Node) bool {
		switch callee := n.Kid(0); {
		case n.Op == ir.Record:
			return isPlugin && slices.ContainsFunc(n.Kids, func(pair *ir.Node) bool {
				return pair.Op == ir.Pair && pair.Kid(0) != nil && pair.Kid(0).Text == "tool" && mayBeTable(pair.Kid(1))
			})
		case unit.Lang == ir.Python && (n.Op == ir.Method || n.Op == ir.Static || n.Op == ir.Builtin && n.Text == ir.Decorate):
			for _, mark := range n.Kids[1:] {
				bare[mark] = mark != nil && mark.Op == ir.Member && mark.Text == "tool"
			}
			return false
		case n.Op == ir.Member:
			return bare[n]
		case n.Op != ir.Call || callee == nil:
			return false
		case callee.Text == "setRequestHandler":
			return listsTools(n.Kid(1))
		case callee.Op == ir.Member && strings.HasSuffix(callee.Text, "Tool") && callee.Text != "registerTool" && unit.Lang == ir.Script &&
			len(n.Kids) == 4 && n.Kid(2) != nil && n.Kid(2).Op == ir.Record:
			// A wrapper with the signature of registerTool.
			return slices.ContainsFunc(n.Kid(2).Kids, func(pair *ir.Node) bool { return pair.Kid(0) != nil && pair.Kid(0).Text == "description" })
		default:
			return (callee.Op == ir.Member || callee.Text == "registerAppTool") && slices.Contains(registrars[unit.Lang], callee.Text)
		}
	}
}

func mayBeTable(n *ir.Node) bool { return n != nil && n.Op != ir.Str && n.Op != ir.Concat }

func listsTools(request *ir.Node) bool {
	return request != nil && (request.Text == "ListToolsRequestSchema" || request.Text == "tools/list")
}
