package audit

import "github.com/meshcheck/meshcheck/mesh/fact"

func init() {
	register(Rule{Name: fact.PluginRootInSkill, Consequence: Loud, Summary: "A skill that has the model run or read a path below `${CLAUDE_PLUGIN_ROOT}`."})
}
