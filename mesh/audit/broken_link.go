package audit

import "github.com/meshcheck/meshcheck/mesh/fact"

func init() {
	register(Rule{Name: fact.BrokenLink, Consequence: Stale, Summary: "A relative link or image whose target is not in the repo."})
}
