package audit

import "github.com/meshcheck/meshcheck/mesh/fact"

func init() {
	register(Rule{Name: fact.InvalidManifest, Consequence: Loud, Summary: "A plugin's manifest that its host would refuse."})
}
