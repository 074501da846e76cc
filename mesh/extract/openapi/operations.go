package openapi

import (
	"iter"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Document is an OpenAPI file, less the operations that are declared at the Internal places.
type Document struct {
	File     string
	Load     func(file string) *data.Node
	Internal map[fact.Place]bool
}

// sharedOperation is an operation, with the path item that holds it.
type sharedOperation struct {
	value
	item            value
	title, resource string
}

func (d Document) follow(v value) (value, string) { return (&reader{load: d.Load}).follow(v) }

func (d Document) operations() iter.Seq[sharedOperation] {
	return func(yield func(sharedOperation) bool) {
		root := value{d.Load(d.File), d.File}
		paths, _ := d.follow(root.get("paths"))
		for _, entry := range paths.all() {
			item, _ := d.follow(entry)
			for _, written := range item.all() {
				method, path := strings.ToUpper(written.Key), contract.SpellPath(entry.Key)
				operation, _ := d.follow(written)
				isInternal := d.Internal[written.place()] || root.isInternal() || entry.isInternal() || item.isInternal() || written.isInternal() || operation.isInternal()
				if contract.IsMethod(method) && !isInternal && !yield(sharedOperation{operation, item, method + " " + path, contract.ParseRoute(path).Resource()}) {
					return
				}
			}
		}
	}
}

// partsOf returns a schema and those that it is combined from, each with the name that it is referred to by, if any.
func (d Document) partsOf(written value) (parts []value, name string) {
	return d.newPartsOf(written, 0, map[visit]bool{})
}

func (d Document) newPartsOf(written value, depth int, seen map[visit]bool) (parts []value, name string) {
	schema, name := d.follow(written)
	if schema.Node == nil || schema.isInternal() || depth > 3 || seen[visit{schema.Node, depth}] {
		return nil, ""
	}
	parts, seen[visit{schema.Node, depth}] = append(parts, schema), true
	for _, combination := range []string{"allOf", "oneOf", "anyOf"} {
		for _, part := range schema.get(combination).all() {
			inner, _ := d.newPartsOf(part, depth+1, seen)
			parts = append(parts, inner...)
		}
	}
	return parts, name
}

// mediaOf lists the objects of a request or a response that may hold a schema or examples.
func (d Document) mediaOf(body value) []value {
	body, _ = d.follow(body)
	return append(body.get("content").all(), body)
}
