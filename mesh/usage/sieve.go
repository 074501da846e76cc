package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// PairedWire leaves out the shapes and enums that have no part in any verdict, as most of a repo's have not.
func PairedWire(uses fact.Uses, c *contract.Contract) fact.Wire {
	j := newWireJudge(uses, c)
	j.shapes(uses.Wire.Shapes)
	j.enums(uses.Wire.Enums)
	compared := map[string]bool{}
	for _, enum := range uses.Wire.Enums {
		for _, value := range enum.Values {
			compared[value.Text] = compared[value.Text] || (enum.IsCompared && j.isPaired[enum])
		}
	}
	var holdsPaired func(shape *fact.Shape) bool
	holdsPaired = func(shape *fact.Shape) bool {
		return shape != nil && (j.isPaired[shape] || shape.Form == fact.Sample && slices.ContainsFunc(shape.Members, func(member fact.Member) bool {
			return holdsPaired(member.Object) // an envelope
		}))
	}
	paired := uses.Wire
	paired.Shapes = slices.DeleteFunc(slices.Clone(paired.Shapes), func(shape *fact.Shape) bool { return !holdsPaired(shape) })
	paired.Enums = slices.DeleteFunc(slices.Clone(paired.Enums), func(enum *fact.Enum) bool {
		// A lifecycle of the repo's own excuses a test for one of its values.
		return !j.isPaired[enum] && !slices.ContainsFunc(enum.Values, func(value fact.Word) bool { return compared[value.Text] })
	})
	return paired
}

// OnePerResource keeps the first valid request of each resource, which shows that a repo works with that.
func OnePerResource(requests []fact.Request, c *contract.Contract) (kept []fact.Request) {
	seen := map[string]bool{}
	for _, request := range requests {
		for _, ref := range resolveRequests([]fact.Request{request}, c, nil) {
			if ref.Verdict != Valid {
				continue
			}
			if resource := contract.ParseRoute(ref.Endpoint.Path).Resource(); !seen[resource] {
				seen[resource], kept = true, append(kept, request)
			}
		}
	}
	return kept
}
