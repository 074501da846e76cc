package wire

import "github.com/meshcheck/meshcheck/mesh/fact"

// Merger joins what several Finders have found in one repo. A type that more than one has come upon is kept once,
// since shapes and enums are told apart by their addresses. The zero value is ready.
type Merger struct {
	shapes map[identity]*fact.Shape
	enums  map[identity]*fact.Enum
	// These count what has been indexed.
	shapeCount, enumCount int
}

type identity struct {
	place fact.Place
	name  string
	size  int
}

// Only what code declares can be reached from another file.
func shapeIdentity(shape *fact.Shape) (identity, bool) {
	return identity{shape.Place, shape.Name, len(shape.Members)}, shape.As == fact.Used && (shape.Form == fact.Typed || shape.Form == fact.Tagged)
}

func enumIdentity(enum *fact.Enum) (identity, bool) {
	if len(enum.Values) == 0 {
		return identity{}, false
	}
	return identity{enum.Values[0].Place, enum.Name, len(enum.Values)}, enum.As == fact.Used && !enum.IsCompared
}

// Add must always be given the same into. It takes more over.
func (m *Merger) Add(into *fact.Wire, more fact.Wire) {
	into.Spots = append(into.Spots, more.Spots...)
	if len(more.Shapes)+len(more.Enums) == 0 {
		return
	}
	if m.shapes == nil {
		m.shapes, m.enums = map[identity]*fact.Shape{}, map[identity]*fact.Enum{}
	}
	index(m.shapes, into.Shapes[m.shapeCount:], shapeIdentity)
	index(m.enums, into.Enums[m.enumCount:], enumIdentity)
	m.shapeCount, m.enumCount = len(into.Shapes), len(into.Enums)
	for _, enum := range more.Enums {
		if known(m.enums, enum, enumIdentity) == enum {
			into.Enums = append(into.Enums, enum)
		}
	}
	for _, shape := range more.Shapes {
		if known(m.shapes, shape, shapeIdentity) != shape {
			continue
		}
		into.Shapes = append(into.Shapes, shape)
		for i, variant := range shape.Variants {
			shape.Variants[i] = known(m.shapes, variant, shapeIdentity)
		}
		for i := range shape.Members {
			member := &shape.Members[i]
			member.Object, member.Enum = known(m.shapes, member.Object, shapeIdentity), known(m.enums, member.Enum, enumIdentity)
		}
	}
}

func index[T any](byIdentity map[identity]*T, all []*T, identify func(*T) (identity, bool)) {
	for _, each := range all {
		if id, isShared := identify(each); isShared && byIdentity[id] == nil {
			byIdentity[id] = each
		}
	}
}

// known returns the earlier copy of something, or else that itself.
func known[T any](byIdentity map[identity]*T, each *T, identify func(*T) (identity, bool)) *T {
	if each != nil && len(byIdentity) > 0 {
		if id, isShared := identify(each); isShared && byIdentity[id] != nil {
			return byIdentity[id]
		}
	}
	return each
}
