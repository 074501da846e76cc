package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// valueOf describes what a schema allows. A schema that holds itself finds its own shape already in place.
func (r *reader) valueOf(written value) fact.Value {
	schema, name := r.follow(written)
	if schema.Node == nil || schema.isInternal() {
		return fact.Value{}
	}
	if r.values[schema.Node] == nil {
		r.values[schema.Node] = &fact.Value{}
		r.describe(r.values[schema.Node], schema, name)
	}
	v := *r.values[schema.Node]
	v.Nullable = v.Nullable || written.says("nullable")
	return v
}

func (r *reader) describe(v *fact.Value, schema value, name string) {
	options := slices.DeleteFunc(alternatives(schema), isNull)
	parts := slices.DeleteFunc(schema.get("allOf").all(), isRemark)
	switch hasOwn := schema.Get("properties") != nil || schema.Get("required") != nil; {
	case !hasOwn && len(parts)+len(options) == 1 && (name == "" || !r.isObject(append(parts, options...)[0], 0)):
		*v = r.valueOf(append(parts, options...)[0])
	case !hasOwn && len(parts) == 0 && len(options) > 1:
		r.describeUnion(v, schema, name, options)
	case r.isObject(schema, 0):
		r.describeObject(v, schema, name)
	default:
		for _, typ := range append(schema.Get("type").All(), schema.Get("type")) {
			v.Holds |= fact.ValuesNamed(typ.String())
		}
		items, mapped := r.valueOf(schema.get("items")), r.valueOf(schema.get("additionalProperties"))
		if v.Mapped, v.Format = mapped.Holds, cmp.Or(schema.Get("format").String(), items.Format, mapped.Format); v.Holds&fact.Lists != 0 {
			// An element that is just "an object" often stands for anything.
			if v.Object, v.Enum = items.Object, items.Enum; items.Holds != fact.Objects || items.Object != nil {
				v.Items = items.Holds
			}
		} else if v.Object = mapped.Object; v.Holds&^fact.Strings == 0 {
			v.Enum = enumOf(schema, name)
		}
	}
	v.Nullable = v.Nullable || schema.says("nullable") || schema.says("x-nullable") || slices.ContainsFunc(alternatives(schema), isNull) ||
		slices.ContainsFunc(schema.Get("type").All(), func(typ *data.Node) bool { return typ.Text == "null" })
}

func alternatives(schema value) []value {
	return append(schema.get("oneOf").all(), schema.get("anyOf").all()...)
}

func isNull(schema value) bool { return schema.Get("type").String() == "null" }

// isRemark reports whether a part of allOf only annotates the others.
func isRemark(part value) bool {
	return !slices.ContainsFunc([]string{"$ref", "type", "properties", "required", "allOf", "oneOf", "anyOf"}, func(key string) bool { return part.Get(key) != nil })
}

func (r *reader) isObject(written value, depth int) bool {
	schema, _ := r.follow(written)
	at := visit{schema.Node, depth}
	if known, done := r.objects[at]; done {
		return known
	}
	r.objects[at] = len(schema.Get("properties").All()) > 0 || depth < maxReferences/4 &&
		slices.ContainsFunc(append(schema.get("allOf").all(), alternatives(schema)...), func(part value) bool { return r.isObject(part, depth+1) })
	return r.objects[at]
}

func enumOf(schema value, name string) *fact.Enum {
	enum := &fact.Enum{Name: name, Open: schema.Get("x-extensible-enum") != nil}
	for _, entry := range slices.Concat(schema.Get("enum").All(), schema.Get("x-extensible-enum").All(), []*data.Node{schema.Get("const")}) {
		if entry.String() != "" && entry.Text != "null" {
			enum.Values = append(enum.Values, fact.Word{Text: entry.Text, Place: fact.Place{File: schema.file, Line: entry.Place.Line, Col: entry.Place.Col}})
		}
	}
	if len(enum.Values) == 0 {
		return nil
	}
	return enum
}

// describeUnion keeps named alternatives apart, as clients do, and else joins their members.
func (r *reader) describeUnion(v *fact.Value, schema value, name string, options []value) {
	var values []fact.Value
	for _, option := range options {
		values = append(values, r.valueOf(option))
	}
	union := fact.Union(name, values)
	if union.Object != nil && slices.ContainsFunc(union.Object.Variants, func(variant *fact.Shape) bool { return variant.Name == "" }) {
		r.describeObject(v, schema, name)
		union.Object = v.Object
	}
	*v = union
}

func (r *reader) describeObject(v *fact.Value, schema value, name string) {
	shape := &fact.Shape{Name: name, Place: schema.place()}
	v.Holds, v.Object = fact.Objects, shape
	required, seen := map[string]bool{}, map[*data.Node]bool{}
	var add func(written value, isSure bool)
	add = func(written value, isSure bool) {
		part, _ := r.follow(written)
		if shape.Open = shape.Open || part.Node == nil || part.says("additionalProperties") || len(part.Get("additionalProperties").All()) > 0; seen[part.Node] {
			return
		}
		seen[part.Node] = true
		for _, key := range part.Get("required").All() {
			required[key.Text] = required[key.Text] || isSure
		}
		properties, _ := r.follow(part.get("properties"))
		shape.Open = shape.Open || properties.Node == nil && part.Get("properties") != nil
		for _, property := range properties.all() {
			shape.Members = append(shape.Members, r.member(property, part.isInternal()))
		}
		for _, inner := range part.get("allOf").all() {
			add(inner, isSure)
		}
		for _, inner := range slices.DeleteFunc(alternatives(part), isNull) {
			add(inner, false)
		}
	}
	add(schema, true)
	for i := range shape.Members {
		// A schema that requires nothing has as a rule not been given the thought.
		isSure, isListed := required[shape.Members[i].Name]
		member := &shape.Members[i]
		member.Required, member.Optional = member.Required && isSure, member.Required && !isListed && len(required) > 0
	}
}

// member marks a property as Required if no default stands in for it.
func (r *reader) member(property value, isInternal bool) fact.Member {
	schema, _ := r.follow(property)
	says := func(key string) bool { return property.says(key) || schema.says(key) }
	member := fact.Member{
		Name: property.Key, Required: property.Get("default") == nil && schema.Get("default") == nil,
		Deprecated: says("deprecated"), Internal: isInternal || says("x-internal"), Place: property.place(),
	}
	if says("readOnly") {
		member.Only = fact.InResponses
	} else if says("writeOnly") {
		member.Only = fact.InRequests
	}
	if !member.Internal {
		member.Value, member.Usage = r.valueOf(property), usageOf(property.Get("description"), schema.Get("description"))
		member.Default = cmp.Or(property.Get("default").String(), schema.Get("default").String())
	}
	return member
}

// usageOf returns, as one line, the first paragraph of the first text that has any.
func usageOf(texts ...*data.Node) (usage string) {
	for _, text := range texts {
		paragraph, _, _ := strings.Cut(strings.TrimSpace(text.String()), "\n\n")
		usage = cmp.Or(usage, strings.Join(strings.Fields(paragraph), " "))
	}
	return usage
}
