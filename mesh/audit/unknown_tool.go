package audit

import (
	"cmp"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownTool is a name that is given as a tool or a slash command of a package which registers none such.
const UnknownTool = "unknown-tool"

func init() {
	register(Rule{
		Name: UnknownTool, Consequence: Stale, check: unknownTool, unknown: contract.ToolKind,
		Summary: "A tool or slash command that its package does not register.",
	})
}

func unknownTool(ref *usage.Ref, c *contract.Contract) *Verdict {
	elsewhere, isName := ref.Detail.(usage.Elsewhere)
	if !isName {
		return nil
	}
	noun := "tool"
	if contract.IsSlash(ref.ID.Name) {
		noun = "slash command"
	}
	var names, holders []string
	for _, tool := range c.ToolsIn(ref.ID.Owner, ref.ID.Package, contract.IsSlash(ref.ID.Name)) {
		names = append(names, tool.Name)
	}
	for _, tool := range elsewhere {
		holders = append(holders, usage.Holder(tool.Owner, tool.Package))
	}
	return &Verdict{
		Rule:  UnknownTool,
		Fault: usage.Holder(ref.ID.Owner, ref.ID.Package) + " registers no " + noun + " " + quoted(ref.Written),
		Bare:  "there is no " + noun + " " + quoted(ref.Written) + " here",
		Advice: sentences(when("it is registered only in %s", List(holders)),
			cmp.Or(when("did you mean `%s`?", contract.Closest(ref.ID.Name, names)), when("it has %s", List(names)))),
	}
}
