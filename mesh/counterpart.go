package mesh

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Words that say nothing about which resource a type belongs to.
var neutralWords = strings.Fields(`create update patch edit get list delete new request req response resp reply result options opts
	option params param parameters input output body payload args spec config data info view dto api v1 v2`)

// findCounterparts applies the config's `same` groups.
func (c *check) findCounterparts(s *subject) {
	for _, group := range c.config.Same {
		at := slices.IndexFunc(group, func(name string) bool { return sameName(name, s.Name) })
		for i, name := range group {
			if at >= 0 && i != at {
				s.aliases, s.counterparts = append(s.aliases, name), append(s.counterparts, c.symbolSubjects(name)...)
			}
		}
	}
}

// sameName reports whether a name from the config is that of a surface.
func sameName(written, name string) bool {
	a, isEndpoint := parseEndpoint(written)
	if b, ok := parseEndpoint(name); isEndpoint && ok {
		return (a.Method == b.Method || a.Method == contract.AnyMethod) && contract.ParseRoute(a.Path).String() == contract.ParseRoute(b.Path).String()
	}
	return contract.Fold(written) == contract.Fold(name)
}

// counterpartsOf finds where a repo has the target under another name.
func (c *check) counterpartsOf(s *subject, t *target, m *member) []report.Evidence {
	var found []report.Evidence
	add := func(name string, at fact.Place, as fact.As) {
		found = append(found, m.evidenceAt(at, as))
		found[len(found)-1].Counterpart = name
	}
	for _, other := range s.counterparts {
		for _, declared := range other.targets {
			if declared.owner == m.Name && t.pairsWith(declared.id) {
				add(other.Name, declared.places[0], fact.Declared)
			}
		}
		for _, use := range c.surveys[m].judged {
			if use.Verdict == usage.Valid && other.concerns(&use.Ref) && t.pairsWith(use.ID) {
				add(other.Name, use.Place, use.As)
			}
		}
	}
	if t.flag == nil {
		return found
	}
	var fields []contract.Field
	if m.Role == config.ControlPlane && m.declared.surface != nil {
		fields = slices.Clone(m.declared.surface.Fields)
	}
	for _, field := range c.surveys[m].uses.Fields {
		fields = append(fields, contract.Field{Named: contract.Named{Type: field.Type, Name: field.Name, Place: field.Place}})
	}
	for _, field := range fields {
		isNamed := slices.ContainsFunc(append([]string{t.flag.Name}, s.aliases...), func(name string) bool { return sameName(name, field.Name) })
		if isNamed && belongsTo(field, t) {
			add(fieldTitle(field), field.Place, fact.Declared)
		}
	}
	return found
}

// pairsWith keeps two flags that are said to be the same from answering for each other across commands.
func (t *target) pairsWith(other contract.ID) bool {
	return t.flag == nil || other.Kind != contract.FlagKind || other.Program != t.id.Program || other.Command == t.id.Command
}

// belongsTo reports whether a field is of the resource that the target's command acts on.
func belongsTo(field contract.Field, t *target) bool {
	nouns := slices.DeleteFunc(contract.Words(field.Type), func(word string) bool { return slices.Contains(neutralWords, word) })
	resource := contract.Words(t.resource())
	if len(resource) == 0 {
		return false
	}
	if t.command.ParentPath() == "" && slices.Contains(contract.Words(field.Type), resource[0]) {
		return true // `create` and CreateThingRequest
	}
	if len(nouns) == 0 || strings.Contains(t.command.Path, nouns[0]) && len(nouns) == 1 {
		nouns = append(nouns, contract.Words(strings.TrimSuffix(field.Place.File, path.Ext(field.Place.File)))...)
	}
	return slices.ContainsFunc(append(nouns, contract.Words(field.Resource)...), func(noun string) bool {
		return contract.SameNoun(noun, resource[len(resource)-1])
	})
}

// fieldTitle names a field. A type with no name of its own goes by its endpoint.
func fieldTitle(field contract.Field) string {
	if strings.Contains(field.Type, " ") {
		return field.Name + " of " + field.Type
	}
	return field.Type + "." + field.Name
}
