package mesh

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// pins is the contract that a repo is judged against instead of the current one.
type pins struct {
	contract *contract.Contract
	refs     map[string]string // by owner
}

func (c *check) pinsOf(ctx context.Context, m *member) *pins {
	if len(m.Pins) == 0 || m.tree == nil {
		return nil
	}
	members := slices.Clone(c.members)
	p := &pins{refs: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(m.Pins)) {
		pinned := c.at(c.member(name), m.Pins[name])
		pinned.open(ctx)
		if pinned.declare(ctx); pinned.tree == nil || pinned.declared.surface == nil {
			summary := "is pinned to a version of " + name + " that could not be read"
			if cause := pinned.cannotDeclare(); !c.hides(name) {
				summary = fmt.Sprintf("is pinned to %s at %s, which could not be read: %v", name, m.Pins[name], cause)
			}
			c.gap(m, summary)
			// Judging it by another version would raise false alarms.
			pinned.declared = &declarations{missing: pinned.cannotDeclare()}
		}
		pinned.declareSymbols()
		members[slices.Index(c.members, c.member(name))], p.refs[name] = pinned, m.Pins[name]
	}
	p.contract = contractOf(members)
	return p
}

// pinOf returns the owner of a use's surface, and the ref that it is pinned to, or "".
func (p *pins) pinOf(use *usage.Ref) (owner, ref string) {
	if owner = p.contract.APIOwner; use.ID.Kind.IsNamed() {
		owner = use.ID.Owner
	} else if use.Program != nil {
		owner = use.Program.Owner
	}
	return owner, p.refs[owner]
}

// lacks reports whether a declaration is newer than the version that is pinned.
func (p *pins) lacks(t *target) bool {
	if p == nil || p.refs[t.owner] == "" {
		return false
	}
	atPin := &subject{}
	atPin.add(p.contract, t.id)
	return len(atPin.targets) == 0
}

// judgePinned lets the pinned versions decide what is an error.
func (c *check) judgePinned(s *survey) {
	atPin := map[usage.Token]usage.Verdict{}
	var wrong []judged
	for _, use := range usage.Resolve(s.uses, s.pins.contract, c.asked) {
		if _, seen := atPin[use.Token()]; !seen || use.Verdict == usage.Wrong {
			atPin[use.Token()] = use.Verdict
		}
		owner, pin := s.pins.pinOf(&use)
		use.AtPin()
		if fault := audit.Check(&use, s.pins.contract); fault != nil && pin != "" {
			fault.Add(" at " + pin + ", where " + owner + " is pinned")
			wrong = append(wrong, judged{Ref: use, fault: fault})
		}
	}
	var kept []judged
	for _, use := range s.judged {
		owner, pin := s.pins.pinOf(&use.Ref)
		switch verdict, resolved := atPin[use.Token()]; {
		case pin == "":
		case resolved && verdict == usage.Wrong:
			continue
		case use.fault == nil:
		case resolved && verdict == usage.Valid:
			audit.Pinned(use.fault, owner, pin)
		default:
			use.fault, use.Verdict, use.Why = nil, usage.Unverified, "it could not be checked at "+pin
		}
		kept = append(kept, use)
	}
	s.judged = slices.Concat(kept, wrong)
}
