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

// findCounterparts applies the config's `same` groups, and looks for the flags that are named like a field.
func (c *check) findCounterparts(s *subject) {
	if s.Kind == contract.FieldKind {
		if flags := c.flagSubject(strings.Join(contract.Words(s.Name), "-"), nil, nil); len(flags.targets) > 0 {
			s.counterparts = append(s.counterparts, flags)
		}
	}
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
			if declared.owner == m.Name && t.pairsWith(declared.id, other) {
				add(other.Name, declared.places[0], fact.Declared)
			}
		}
		for i := range c.surveys[m].judged {
			if use := &c.surveys[m].judged[i]; use.Verdict == usage.Valid && other.concerns(&use.Ref) && t.pairsWith(use.ID, other) {
				add(other.Name, use.Place, use.As)
			}
		}
	}
	if t.flag == nil {
		return found
	}
	for _, field := range c.fieldsNamed(s, t.flag.Name, m) {
		if belongsTo(&field, t) {
			add(field.Title(), field.Place, fact.Declared)
		}
	}
	return found
}

// fieldsNamed lists a repo's wire fields that are named like a flag of the subject. Hundreds of commands may have that flag.
func (c *check) fieldsNamed(s *subject, flag string, m *member) []contract.Field {
	survey, names := c.surveys[m], append([]string{flag}, s.aliases...)
	key := strings.Join(names, "\n")
	fields, isKnown := survey.fieldsByNames[key]
	if isKnown {
		return fields
	}
	for i, name := range names {
		names[i] = contract.Fold(name)
	}
	if m.Role == config.ControlPlane && m.declared.surface != nil {
		for _, field := range m.declared.surface.Fields {
			if slices.Contains(names, contract.Fold(field.Name)) {
				fields = append(fields, field)
			}
		}
	}
	for _, field := range survey.uses.Fields {
		if slices.Contains(names, contract.Fold(field.Name)) {
			fields = append(fields, contract.Field{Named: contract.Named{Type: field.Type, Name: field.Name, Place: field.Place}})
		}
	}
	survey.fieldsByNames[key] = fields
	return fields
}

// pairsWith keeps a flag from answering for that of another command, or for the field of another resource.
func (t *target) pairsWith(id contract.ID, other *subject) bool {
	if field, ok := t.symbol.(*contract.Field); ok && id.Kind == contract.FlagKind {
		return slices.ContainsFunc(other.targets, func(flag target) bool { return flag.id == id && belongsTo(field, &flag) })
	}
	return t.flag == nil || id.Kind != contract.FlagKind || id.Program != t.id.Program || id.Command == t.id.Command
}

// belongsTo reports whether a field is of the resource that a flag's command acts on.
func belongsTo(field *contract.Field, t *target) bool {
	nouns, resource := contract.ParseTypeName(field.Type).Nouns, contract.Words(t.resource())
	if len(resource) == 0 {
		return false
	}
	if t.command.ParentPath() == "" && slices.Contains(contract.Words(field.Type), resource[0]) {
		return true // `create` and CreateThingRequest
	}
	if field.Resource == "" && (len(nouns) == 0 || len(nouns) == 1 && (nouns[0] == "config" || nouns[0] == "spec" || strings.Contains(t.command.Path, nouns[0]))) {
		nouns = append(nouns, contract.ParseTypeName(strings.TrimSuffix(field.Place.File, path.Ext(field.Place.File))).Nouns...)
	}
	for _, carrier := range append([]string{field.Resource}, field.OtherResources...) {
		nouns = append(nouns, contract.ParseTypeName(carrier).Nouns...)
	}
	return slices.Contains(nouns, contract.NounOf(t.resource()))
}
