package wire

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// source is a shape that endpoints carry.
type source struct {
	*fact.Shape
	name      string
	direction fact.Direction
	// carriers holds each endpoint's Key, followed by the way that it carries the shape.
	carriers          map[[2]string]bool
	resources, bodyOf []string
	isQuery           bool
	group             *group
}

// group is one wire type: the schemas and the structs that describe it.
type group struct {
	contract.Named
	sources []*source
}

// Code is what a server's source holds beside the bodies that it is seen to carry.
type Code struct {
	Lifecycles []*fact.Enum
	// Shapes are all of its types that could be sent.
	Shapes []*fact.Shape
}

type declarer struct {
	contract.Surface
	Code
	sources  []*source
	byShape  map[*fact.Shape]*source
	groups   []*group
	byName   map[string][]*group
	declared map[[2]string]int // positions in States, from 1
}

// Declare lists the fields and the states of what some bodies carry. Those of documents must come first.
func Declare(bodies []contract.Body, code *Code) *contract.Surface {
	d := &declarer{Code: *cmp.Or(code, &Code{}), byShape: map[*fact.Shape]*source{}, byName: map[string][]*group{}, declared: map[[2]string]int{}}
	for _, body := range bodies {
		name := body.Endpoint.String()
		if body.IsQuery {
			name = contract.QueryOf(name)
		} else if body.Direction == fact.InResponses {
			name = "the reply to " + name
		}
		d.reach(body.Shape, name, route{body, body.Endpoint.Key(), contract.ParseRoute(body.Endpoint.Path).Resource()}, !body.IsGuessed)
	}
	for _, s := range d.sources {
		d.place(s)
	}
	d.addUntraced()
	for _, g := range d.groups {
		d.declareType(g)
	}
	return &d.Surface
}

type route struct {
	contract.Body
	key, resource string
}

func add(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (d *declarer) reach(shape *fact.Shape, name string, by route, isTop bool) {
	s := d.byShape[shape]
	if s == nil {
		s = &source{Shape: shape, name: cmp.Or(shape.Name, name), carriers: map[[2]string]bool{}, isQuery: by.IsQuery}
		if d.byShape[shape] = s; len(shape.Members) > 0 {
			d.sources = append(d.sources, s)
		}
	}
	carrier := [2]string{by.key, string(by.Direction)}
	if isTop && by.Direction == fact.InRequests && !by.IsQuery && !slices.Contains(s.bodyOf, by.Endpoint.String()) {
		s.bodyOf = append(s.bodyOf, by.Endpoint.String())
	} else if s.carriers[carrier] {
		return
	}
	s.carriers[carrier], s.direction, s.resources = true, s.direction.Or(by.Direction), add(s.resources, by.resource)
	for _, variant := range shape.Variants {
		d.reach(variant, s.name, by, isTop)
	}
	for _, member := range shape.Members {
		if member.Object != nil && !member.Only.Opposes(by.Direction) {
			d.reach(member.Object, s.name+"."+member.Name, by, false)
		}
	}
}

func (d *declarer) declareType(g *group) {
	var whole contract.Field
	carriers, isOpen := map[string]bool{}, false
	for _, s := range g.sources {
		for carrier := range s.carriers {
			carriers[carrier[0]] = true
		}
		for _, resource := range s.resources {
			whole.OtherResources = add(whole.OtherResources, resource)
		}
		for _, endpoint := range s.bodyOf {
			whole.BodyOf = add(whole.BodyOf, endpoint)
		}
		if isOpen = isOpen || s.Open; s.Name != g.Type {
			whole.Alias = cmp.Or(whole.Alias, s.Name)
		}
	}
	whole.Named, whole.Carriers = g.Named, slices.Collect(maps.Keys(carriers))
	if nouns := contract.ParseTypeName(g.Type).Nouns; len(whole.OtherResources) > 0 {
		own := max(0, slices.IndexFunc(whole.OtherResources, func(resource string) bool { return slices.Contains(nouns, contract.NounOf(resource)) }))
		whole.Resource = whole.OtherResources[own]
		whole.OtherResources = slices.Delete(whole.OtherResources, own, own+1)
	}
	first, internal := len(d.Fields), map[string]bool{}
	for _, s := range g.sources {
		for _, member := range s.Members {
			if internal[member.Name] = internal[member.Name] || member.Internal; !internal[member.Name] {
				d.declareField(first, whole, s, member)
			}
		}
	}
	// A type that may leave out its own id has had omitempty put on everything.
	isBlanket := slices.ContainsFunc(d.Fields[first:], func(field contract.Field) bool { return field.Name == "id" && field.Optional })
	for i := range d.Fields[first:] {
		field := &d.Fields[first+i]
		field.Required, field.Optional = field.Required && field.In != fact.InResponses, field.Optional && field.In != fact.InRequests && !isBlanket
	}
	if isOpen && !g.sources[0].isQuery {
		d.Partial = append(d.Partial, contract.Partial{Kind: contract.FieldKind, Package: g.Package, Type: g.Type})
	}
}

// declareField adds a member to the type whose fields start at first. Where its sources differ, it allows what either does.
func (d *declarer) declareField(first int, field contract.Field, s *source, member fact.Member) {
	field.Name, field.Place, field.Deprecated, field.Hidden = member.Name, member.Place, member.Deprecated, s.isQuery
	field.Holds, field.Items, field.Nullable, field.In = member.Holds, member.Items, member.Nullable, cmp.Or(member.Only, s.direction)
	field.Required, field.Optional = member.Required, member.Optional
	field.Detail = detailOf(member)
	if field.InCode = s.Form != fact.Schema; field.InCode {
		field.CodeHolds, field.CodePlace = member.Holds, member.Place
	}
	if inner := d.byShape[member.Object]; inner != nil && inner.group != nil {
		field.Of = inner.group.Type
	}
	at := slices.IndexFunc(d.Fields[first:], func(other contract.Field) bool { return other.Name == field.Name })
	if at < 0 {
		d.Fields = append(d.Fields, field)
		d.declareStates(&d.Fields[len(d.Fields)-1], s, member)
		return
	}
	known := &d.Fields[first+at]
	known.Holds, known.Items, known.In, known.Of = known.Holds.Or(field.Holds), known.Items.Or(field.Items), known.In.Or(field.In), cmp.Or(known.Of, field.Of)
	known.InCode, known.CodeHolds = known.InCode || field.InCode, known.CodeHolds|field.CodeHolds
	known.CodePlace = cmp.Or(known.CodePlace, field.CodePlace)
	known.Help, known.Format, known.Mapped = cmp.Or(known.Help, field.Help), cmp.Or(known.Format, field.Format), cmp.Or(known.Mapped, field.Mapped)
	known.Omitted, known.Pointer = known.Omitted || field.Omitted, known.Pointer || field.Pointer
	mayBeNil := member.Nullable || s.Form == fact.Tagged && member.Holds == fact.Lists
	known.Required, known.Optional, known.Nullable = (known.Required || field.InCode && member.Required) && !member.Optional && (!mayBeNil || field.InCode && member.Required), known.Optional && field.Optional, known.Nullable && field.Nullable
	d.declareStates(known, s, member)
}

func detailOf(member fact.Member) contract.Detail {
	detail := contract.Detail{
		Help: member.Help, Default: member.Default, Format: member.Format, Mapped: member.Mapped,
		Omitted: member.Optional, Promised: member.Required, Pointer: member.Pointer,
	}
	if member.Enum != nil && !member.Enum.Open {
		for _, value := range member.Enum.Values {
			detail.Choices = append(detail.Choices, value.Text)
		}
	}
	return detail
}

func (d *declarer) declareStates(field *contract.Field, s *source, member fact.Member) {
	enum := member.Enum
	if !contract.ParseTypeName(member.Name).IsState || member.Object != nil {
		return
	}
	if enum == nil && member.Holds == fact.Strings && s.Form == fact.Tagged {
		enum = lifecycleFor(s.Shape, member.Name, d.Lifecycles)
	}
	if enum == nil || !slices.ContainsFunc(enum.Values, func(value fact.Word) bool { return !contract.IsOutcome(value.Text) }) {
		return
	}
	if contract.ParseTypeName(enum.Name).Key() != "" {
		field.Of = cmp.Or(field.Of, enum.Name)
	}
	field.Of = cmp.Or(field.Of, field.Type+"."+field.Name)
	for _, value := range enum.Values {
		id := [2]string{field.Of, value.Text}
		if d.declared[id] == 0 {
			d.declared[id] = len(d.States) + 1
			d.States = append(d.States, contract.State{Named: contract.Named{Type: field.Of, Name: value.Text, Resource: field.Resource, Place: value.Place}})
		}
		state := &d.States[d.declared[id]-1]
		state.InCode = state.InCode || s.Form != fact.Schema
	}
	if part := (contract.Partial{Kind: contract.StateKind, Type: field.Of}); enum.Open && !slices.Contains(d.Partial, part) {
		d.Partial = append(d.Partial, part)
	}
}
