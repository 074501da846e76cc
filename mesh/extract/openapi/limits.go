package openapi

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Keyword is what a key of JSON Schema bounds, and in which unit.
type Keyword struct {
	Name  string
	Bound fact.Bounds
	Unit  string
}

// Keywords are the keys that state a limit.
var Keywords = []Keyword{
	{"maximum", fact.Maximum, ""}, {"minimum", fact.Minimum, ""}, {"default", fact.Default, ""},
	{"maxLength", fact.Maximum, "characters"}, {"minLength", fact.Minimum, "characters"},
	{"maxItems", fact.Maximum, "items"}, {"minItems", fact.Minimum, "items"}, {"maxProperties", fact.Maximum, "items"},
}

// Limit is a limit, with the place of each of its values.
type Limit struct {
	contract.Limit
	Places map[fact.Bounds]fact.Place
}

type limitReader struct {
	Document
	found []*Limit
	byKey map[[2]string]*Limit
	seen  map[schemaUse]bool
}

type schemaUse struct {
	schema   *data.Node
	resource string
}

// Limits lists what the parameters and the request bodies are held to.
func (d Document) Limits() []*Limit {
	r := &limitReader{Document: d, byKey: map[[2]string]*Limit{}, seen: map[schemaUse]bool{}}
	for operation := range d.operations() {
		for _, written := range slices.Concat(operation.item.get("parameters").all(), operation.get("parameters").all()) {
			parameter, shared := d.follow(written)
			name, holder := parameter.get("name"), cmp.Or(shared, operation.title)
			if contract.Fold(shared) == contract.Fold(name.String()) {
				holder = ""
			}
			if parameter.Get("in").String() == "body" {
				r.properties(parameter.get("schema"), operation.title, operation.resource)
			} else if name.Node != nil && !parameter.isInternal() {
				parts, _ := d.partsOf(parameter.get("schema"))
				r.add(contract.Named{Type: holder, Name: name.Text, Resource: operation.resource, Place: name.place()}, append(parts, parameter))
			}
		}
		for _, media := range d.mediaOf(operation.get("requestBody")) {
			r.properties(media.get("schema"), operation.title, operation.resource)
		}
	}
	return r.found
}

func (r *limitReader) properties(written value, holder, resource string) {
	parts, name := r.partsOf(written)
	holder = cmp.Or(name, holder)
	for _, part := range parts {
		if r.seen[schemaUse{part.Node, resource}] {
			continue
		}
		r.seen[schemaUse{part.Node, resource}] = true
		for _, property := range part.get("properties").all() {
			if own, _ := r.partsOf(property); !property.isInternal() {
				r.add(contract.Named{Type: holder, Name: property.Key, Resource: resource, Place: property.place()}, append(own, property))
				r.properties(property, holder+"."+property.Key, resource)
			}
		}
		r.properties(part.get("items"), holder, resource)
	}
}

func (r *limitReader) add(named contract.Named, schemas []value) {
	key := [2]string{named.Type, named.Name}
	if known := r.byKey[key]; known != nil {
		if known.Resource != named.Resource {
			known.Resource = ""
		}
		return
	}
	limit := &Limit{contract.Limit{Named: named}, map[fact.Bounds]fact.Place{}}
	for _, schema := range schemas {
		for _, keyword := range Keywords {
			if stated := schema.get(keyword.Name); stated.String() != "" && stated.Text != "null" && limit.Value(keyword.Bound) == "" {
				limit.Set(keyword.Bound, stated.Text)
				limit.Unit, limit.Places[keyword.Bound] = cmp.Or(limit.Unit, keyword.Unit), stated.place()
			}
		}
	}
	if len(limit.Places) > 0 {
		limit.Unit = cmp.Or(limit.Unit, amount.UnitIn(contract.Words(named.Name)))
		r.found, r.byKey[key] = append(r.found, limit), limit
	}
}
