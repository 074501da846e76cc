// Package openapi reads the endpoints and fields of OpenAPI 2 and 3 documents.
package openapi

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxReferences bounds a chain, or a cycle, of $ref.
const maxReferences = 16

// manyFields is where a document whose schemas all refer to each other starts
// to have them listed once for each resource, and no longer for each endpoint.
const manyFields = 100_000

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// value is a node and the file that holds it.
type value struct {
	*data.Node
	file string
}

func (v value) get(key string) value { return value{v.Get(key), v.file} }

func (v value) all() []value {
	var members []value
	for _, kid := range v.All() {
		if kid.Key == "<<" {
			members = append(members, value{kid, v.file}.all()...)
		} else {
			members = append(members, value{kid, v.file})
		}
	}
	return members
}

func (v value) place() fact.Place {
	return fact.Place{File: v.file, Line: v.KeyPlace.Line, Col: v.KeyPlace.Col}
}

func (v value) isInternal() bool { return v.Get("x-internal").String() == "true" }

type reader struct {
	load    func(file string) *data.Node
	surface *contract.Surface
	seen    map[visit]bool
}

type visit struct {
	schema   *data.Node
	owner    string
	internal bool
}

// carrier is the endpoint whose bodies are being read.
type carrier struct {
	key, resource string
	internal      bool
}

// IsSpec reports whether a document describes an API.
func IsSpec(root *data.Node) bool {
	return root.Get("paths") != nil && (root.Get("openapi") != nil || root.Get("swagger") != nil)
}

// Read adds what a document declares to a surface. load returns the root of any file of the repo, or nil.
func Read(file string, load func(file string) *data.Node, surface *contract.Surface) {
	r := &reader{load: load, surface: surface, seen: map[visit]bool{}}
	root := value{load(file), file}
	if host, _, _ := strings.Cut(root.Get("host").String(), ":"); host != "" {
		surface.Hosts = append(surface.Hosts, host)
	}
	base := r.base(root, root.Get("basePath").String())
	paths, _ := r.follow(root.get("paths"))
	if paths.Node == nil {
		surface.OpenPaths = append(surface.OpenPaths, contract.SpellPath(base))
	}
	for _, entry := range paths.all() {
		if !strings.HasPrefix(entry.Key, "/") {
			continue
		}
		item, _ := r.follow(entry)
		if item.Node == nil {
			surface.OpenPaths = append(surface.OpenPaths, contract.SpellPath(base+entry.Key))
		}
		for _, operation := range item.all() {
			if method := strings.ToUpper(operation.Key); contract.IsMethod(method) {
				r.operation(operation, contract.Endpoint{
					Method: method, Path: contract.SpellPath(r.base(operation, r.base(item, base)) + entry.Key),
					Internal: root.isInternal() || entry.isInternal() || item.isInternal(), Place: operation.place(),
				})
			}
		}
	}
}

// base returns the path of the first of v's servers, and notes the hosts of all.
func (r *reader) base(v value, inherited string) string {
	for _, server := range slices.Backward(v.Get("servers").All()) {
		address := server.Get("url").String()
		for _, variable := range server.Get("variables").All() {
			address = strings.ReplaceAll(address, "{"+variable.Key+"}", variable.Get("default").String())
		}
		var host string
		if host, inherited = contract.SplitURL(address); host != "" && !slices.Contains(r.surface.Hosts, host) {
			r.surface.Hosts = append(r.surface.Hosts, host)
		}
	}
	return inherited
}

func (r *reader) operation(written value, endpoint contract.Endpoint) {
	operation, _ := r.follow(written)
	endpoint.Handler, endpoint.Deprecated = operation.Get("operationId").String(), operation.Get("deprecated").String() == "true"
	endpoint.Internal = endpoint.Internal || written.isInternal() || operation.isInternal()
	r.surface.Endpoints = append(r.surface.Endpoints, endpoint)
	of := carrier{endpoint.Key(), contract.ParseRoute(endpoint.Path).Resource(), endpoint.Internal}
	bodies := append(operation.get("responses").all(), operation.get("requestBody"))
	for _, body := range append(bodies, operation.get("parameters").all()...) {
		body, _ = r.follow(body)
		for _, holder := range append(body.get("content").all(), body) {
			r.schema(holder.get("schema"), endpoint.String(), of)
		}
	}
}

// schema lists the properties of a schema and of those within it.
func (r *reader) schema(written value, name string, of carrier) {
	schema, referenced := r.follow(written)
	here := visit{schema.Node, of.key, of.internal}
	if len(r.surface.Fields) > manyFields {
		here.owner = of.resource
	}
	if schema.Node == nil || schema.isInternal() || r.seen[here] {
		return
	}
	r.seen[here], name = true, cmp.Or(referenced, name)
	for _, property := range schema.get("properties").all() {
		if !property.isInternal() {
			r.surface.Fields = append(r.surface.Fields, contract.Field{
				Named: contract.Named{Type: name, Name: property.Key, Resource: of.resource, Place: property.place()}, Endpoint: of.key,
			})
			r.schema(property, name+"."+property.Key, of)
		}
	}
	r.schema(schema.get("items"), name, of)
	r.schema(schema.get("additionalProperties"), name, of)
	for _, combination := range []string{"allOf", "oneOf", "anyOf"} {
		for _, part := range schema.get(combination).all() {
			r.schema(part, name, of)
		}
	}
}

// follow resolves $ref, also into other files. name is the last part of the last reference.
func (r *reader) follow(v value) (target value, name string) {
	for range maxReferences {
		reference := v.Get("$ref").String()
		if reference == "" {
			return v, name
		}
		file, pointer, _ := strings.Cut(reference, "#")
		if file != "" {
			v.file = path.Join(path.Dir(v.file), file)
			name = strings.TrimSuffix(path.Base(file), path.Ext(file))
		}
		v.Node = r.load(v.file)
		for _, step := range strings.FieldsFunc(pointer, func(r rune) bool { return r == '/' }) {
			if unescaped, err := url.PathUnescape(step); err == nil {
				step = unescaped
			}
			name = pointerEscapes.Replace(step)
			v = v.get(name)
		}
	}
	return value{}, ""
}
