package agenttools

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// registration is one tool that reaches a host. With no name, it says that there may be more.
type registration struct {
	contract.Tool
	site, entry *ir.Node
	server      any
	guards      int
	// isSettled marks the stand-in for a decorator's tool, once that decorator has been applied.
	isSettled bool
}

// origin is the call or the literal that registers a tool.
type origin struct {
	node   *ir.Node
	place  fact.Place
	server any
	guards int
}

func originOf(c *eval.Call) origin {
	return origin{node: c.Node, place: c.Place, server: eval.Identity(c.Receiver)}
}

// startedIn is the file of the outermost call that leads to a place. A constructor that is run for a method's sake has none.
func (md *model) startedIn(at fact.Place) string {
	for _, call := range md.machine.Chain(at) {
		if call.File != "" {
			return call.File
		}
	}
	return ""
}

// add notes a tool under each name that it may have.
func (md *model) add(at origin, host string, name eval.Value, parameters []string) {
	md.machine.Progress()
	file := md.startedIn(at.place)
	r := registration{site: at.node, entry: md.machine.Entry(), server: at.server, guards: len(md.machine.Path()) + at.guards}
	r.Package, r.Host, r.Parameters = md.PackageOf(file), host, parameters
	for _, variant := range eval.ToText(name).Variants(md.machine.Path()) {
		r.Name, r.Place = variant.String(), at.place
		if strings.Contains(r.Name, fact.Hole) || r.Name == "/" {
			r.Name = ""
		} else if last := len(variant.Pieces) - 1; last >= 0 && variant.Pieces[last].Place.Line > 0 {
			r.Place = variant.Pieces[last].Place
		}
		md.found = append(md.found, r)
	}
}

// isOpen reports whether a registration lacks its name. A function that others call has been seen with what they really pass.
func (md *model) isOpen(r registration) bool {
	return r.Name == "" && !r.isSettled && (r.entry == nil || !md.machine.Called(r.entry))
}

func (md *model) describe() (tools []contract.Tool) {
	fewest, serves := map[string]int{}, map[any]bool{}
	for _, r := range md.found {
		serves[r.server] = true
		if least, known := fewest[r.Package]; r.Name != "" && (!known || r.guards < least) {
			fewest[r.Package] = r.guards
		}
	}
	for _, r := range md.found {
		if md.isOpen(r) {
			md.partial[r.Package] = true
		}
		for _, prefix := range md.prefixes(r.server, 0) {
			tool := r.Tool
			tool.Name, tool.Optional = prefix+r.Name, r.guards > fewest[r.Package]
			if strings.Contains(prefix, fact.Hole) {
				md.partial[r.Package] = true
			} else if r.Name != "" {
				tools = append(tools, tool)
			}
		}
	}
	md.doubtProxies(serves)
	return tools
}
