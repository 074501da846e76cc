package wire

import (
	"path"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// likeness is the share of two shapes' members that both have.
func likeness(a, b *fact.Shape) float64 {
	shared := 0
	for _, member := range a.Members {
		if slices.ContainsFunc(b.Members, func(other fact.Member) bool { return other.Name == member.Name }) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a.Members), len(b.Members)))
}

func (s *source) travelsWith(other *source) bool {
	for carrier := range s.carriers {
		if other.carriers[carrier] {
			return true
		}
	}
	return false
}

// twinOf finds the type of a document that a struct implements, or returns nil.
func (d *declarer) twinOf(s *source) (twin *group) {
	best := 0.0
	for _, g := range d.groups {
		schema := g.sources[0]
		if schema.Form != fact.Schema || schema.isQuery || !s.travelsWith(schema) {
			continue
		}
		score := likeness(s.Shape, schema.Shape)
		if schema.name == s.name {
			score++
		} else if score > 0 && slices.ContainsFunc(s.bodyOf, func(endpoint string) bool { return slices.Contains(schema.bodyOf, endpoint) }) {
			score += 0.5
		}
		if score >= 0.5 && score > best {
			twin, best = g, score
		}
	}
	return twin
}

// place joins a source to its group. Unlike types of one name are told apart by their folders.
func (d *declarer) place(s *source) {
	if s.Form != fact.Schema {
		s.group = d.twinOf(s)
	}
	id := contract.Named{Type: s.name}
	for _, namesake := range d.byName[s.name] {
		if id.Package = path.Dir(s.Place.File); s.group == nil && (s.Name == "" || namesake.Package == id.Package || likeness(s.Shape, namesake.sources[0].Shape) >= 0.5) {
			s.group = namesake
		}
	}
	if s.group == nil {
		s.group = &group{Named: id}
		d.groups, d.byName[s.name] = append(d.groups, s.group), append(d.byName[s.name], s.group)
	}
	s.group.sources = append(s.group.sources, s)
}

// addUntraced looks in the code for each type that only a document is seen to carry, as where a handler relays.
// One of the same name is its twin. One that only resembles it may be, and leaves the document in doubt.
func (d *declarer) addUntraced() {
	for _, g := range d.groups {
		schema, key := g.sources[0], contract.ParseTypeName(g.Type)
		if schema.isQuery || g.sources[len(g.sources)-1].Form != fact.Schema {
			continue
		}
		for _, shape := range d.Shapes {
			switch score := likeness(shape, schema.Shape); {
			case score < 0.5:
			case contract.Fold(shape.Name) == contract.Fold(g.Type) && d.byShape[shape] == nil:
				d.byShape[shape] = &source{Shape: shape, name: shape.Name, direction: schema.direction, group: g}
				g.sources = append(g.sources, d.byShape[shape])
			case score < 1 && len(shape.Members) >= len(schema.Members) &&
				(len(schema.Members) > 2 || contract.ParseTypeName(shape.Name).Key() == key.Key()):
				schema.Open = true
			}
		}
	}
}
