package audit

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Consequence is what a finding does to the product's users. Earlier ones are worse.
type Consequence int

// The consequences.
const (
	// Leaks makes something private public.
	Leaks Consequence = iota + 1
	// Silent goes wrong with no sign of it.
	Silent
	// Loud fails with an error.
	Loud
	// Stale is prose that is no longer true.
	Stale
)

// Rule is one way in which a use can be wrong.
type Rule struct {
	Name, Summary string
	Consequence   Consequence
	// check returns nil if it has nothing to say. A rule whose findings come from elsewhere has none.
	check func(ref *usage.Ref, c *contract.Contract) *Verdict
	// unknown is the kind whose undeclared names the rule reports. It yields to any other rule.
	unknown contract.Kind
	// outdated is the kind whose uses it reports when a declaration keeps its name and changes otherwise.
	outdated contract.Kind
}

var rules []Rule

// register adds a rule. Each file calls it for its own.
func register(rule Rule) {
	rules = append(rules, rule)
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.Consequence, b.Consequence), cmp.Compare(a.Name, b.Name))
	})
}

// Rules lists every rule, the gravest first.
func Rules() []Rule { return slices.Clone(rules) }

// Named returns the rule of that name, or a zero one.
func Named(name string) Rule {
	if at := slices.IndexFunc(rules, func(rule Rule) bool { return rule.Name == name }); at >= 0 {
		return rules[at]
	}
	return Rule{}
}

// Check judges one use, and returns nil if nothing is wrong with it.
func Check(ref *usage.Ref, c *contract.Contract) *Verdict {
	if ref.Verdict != usage.Wrong {
		return nil
	}
	for _, general := range []bool{false, true} {
		for _, rule := range rules {
			if rule.check == nil || (rule.unknown != "") != general {
				continue
			}
			if verdict := rule.check(ref, c); verdict != nil {
				return verdict
			}
		}
	}
	return nil
}

// ruleFor names the rule under which a use that a change breaks is reported.
func ruleFor(kind contract.Kind, what change.Kind) (name string) {
	for _, rule := range rules {
		if rule.outdated == kind && (what == change.Changed || name == "") {
			name = rule.Name
		} else if rule.unknown == kind && (what != change.Changed || name == "") {
			name = rule.Name
		}
	}
	return name
}
