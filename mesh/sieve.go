package mesh

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// sieve returns nil unless the subjects are asked about, and some are of the wire. A query about an endpoint judges each request.
func (c *check) sieve(subjects []*subject) *extract.Sieve {
	isOfWire := func(s *subject) bool { return s.Kind.IsOfWire() }
	needsAll := func(s *subject) bool { return s.Change != change.Queried || s.Kind == contract.EndpointKind }
	if c.contract.API == nil || !slices.ContainsFunc(subjects, isOfWire) || slices.ContainsFunc(subjects, needsAll) {
		return nil
	}
	return &extract.Sieve{
		Key:      sync.OnceValue(c.wireDigest),
		Target:   sync.OnceValue(c.wholeTarget),
		Wire:     func(uses fact.Uses) fact.Wire { return usage.PairedWire(uses, c.contract) },
		Requests: func(requests []fact.Request) []fact.Request { return usage.OnePerResource(requests, c.contract) },
	}
}

func (c *check) wireDigest() [sha256.Size]byte {
	api := c.contract.API
	_, partial := c.contract.Lists()
	partial = slices.DeleteFunc(slices.Clone(partial), func(part contract.Partial) bool {
		return part.Kind != contract.FieldKind && part.Kind != contract.StateKind
	})
	var open []string
	for _, m := range c.members {
		if m.declared != nil && m.declared.surface != nil {
			open = append(open, m.declared.surface.OpenPaths...)
		}
	}
	return memo.Digest(contract.All[*contract.Field](&c.contract.Symbols), contract.All[*contract.State](&c.contract.Symbols), partial, api.Endpoints, api.Hosts, open)
}

// narrow fits the search of one repo for named kinds to the subjects. What holds none of their names matters only
// where it may leave out a required field, or show that the repo must follow.
func (c *check) narrow(scope *extract.Scope, m *member) {
	scope.Related = map[string]bool{}
	for _, s := range c.subjects {
		mayFollow := s.Kind.IsOfWire() && matrix.DutyOf(string(m.Role), string(s.Kind)) == matrix.IfRelated
		scope.AllTypes = scope.AllTypes || (mayFollow && !c.isDeclared(s.Kind))
		for _, t := range s.targets {
			if field, isField := t.symbol.(*contract.Field); isField && field.Required {
				scope.AllTypes = true
			}
			if t.symbol != nil && mayFollow && t.isAnnounced() {
				scope.AllTypes = scope.AllTypes || t.symbol.Base().Type != ""
				scope.Related[t.resource()] = true
			}
		}
	}
	delete(scope.Related, "")
	// A pinned repo is judged by another version too.
	if c.surveys[m].pins != nil && scope.Sieve != nil {
		scope.Sieve, scope.Resources = nil, scope.Related
	}
}
