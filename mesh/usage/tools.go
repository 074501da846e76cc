package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveTools) }

// Elsewhere is the Detail of a tool's name: the declarations of it in packages that its text is not about.
type Elsewhere []*contract.Tool

func toolID(in fact.Package, name string) contract.ID {
	return contract.ID{Kind: contract.ToolKind, Owner: in.Owner, Package: in.Folder, Name: name}
}

func mayHaveMoreTools(packages []fact.Package, c *contract.Contract) bool {
	return slices.ContainsFunc(packages, func(in fact.Package) bool { return c.MayHaveMore(toolID(in, "")) })
}

func resolveTools(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	for _, name := range uses.Tools.Names {
		ref := Ref{ID: toolID(name.In[0], name.Name), Written: name.Written, Place: name.Place, As: fact.Documented, Trust: name.Trust}
		before := len(refs)
		for _, in := range name.In {
			if valid := ref; c.Symbol(toolID(in, name.Name)) != nil {
				valid.ID = toolID(in, name.Name)
				valid.Symbol = c.Symbol(valid.ID)
				refs = append(refs, valid)
			}
		}
		if len(refs) > before {
			continue
		}
		ref.Verdict = Wrong
		ref.Detail = Elsewhere(slices.DeleteFunc(contract.All[*contract.Tool](&c.Symbols), func(t *contract.Tool) bool { return t.Name != name.Name }))
		if mayHaveMoreTools(name.In, c) {
			ref.Verdict, ref.Why = Unverified, "its package registers tools in ways that cannot be followed"
		}
		refs = append(refs, doubted(ref))
	}
	return refs
}
