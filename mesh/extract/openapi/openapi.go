// Package openapi reads the endpoints and fields of OpenAPI 2 and 3 documents.
package openapi

import (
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

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// value is a node and the file that holds it.
type value struct {
	*data.Node
	file string
}

func (v value) get(key string) value { return value{v.Get(key), v.file} }

func (v value) all() []value {
	var members []value
	var merged []*data.Node // the first member of each map: one that is merged twice adds nothing
	var add func(from *data.Node)
	add = func(from *data.Node) {
		for _, kid := range from.All() {
			if kid.Key != "<<" {
				members = append(members, value{kid, v.file})
			} else if len(kid.Kids) > 0 && !slices.Contains(merged, kid.Kids[0]) {
				merged = append(merged, kid.Kids[0])
				add(kid)
			}
		}
	}
	add(v.Node)
	return members
}

func (v value) place() fact.Place {
	return fact.Place{File: v.file, Line: v.KeyPlace.Line, Col: v.KeyPlace.Col}
}

func (v value) says(key string) bool { return v.Get(key).String() == "true" }

func (v value) isInternal() bool { return v.says("x-internal") }

type reader struct {
	load    func(file string) *data.Node
	surface *contract.Surface
	bodies  []contract.Body
	values  map[*data.Node]*fact.Value
	objects map[visit]bool
}

// A visit is a schema at some depth of a search. Aliases and references lead to one by ever more ways.
type visit struct {
	schema *data.Node
	depth  int
}

// IsSpec reports whether a document describes an API.
func IsSpec(root *data.Node) bool {
	return root.Get("paths") != nil && (root.Get("openapi") != nil || root.Get("swagger") != nil)
}

// Read adds a document's endpoints to a surface, and returns their bodies. load returns the root of any file of the repo, or nil.
func Read(file string, load func(file string) *data.Node, surface *contract.Surface) []contract.Body {
	r := &reader{load: load, surface: surface, values: map[*data.Node]*fact.Value{}, objects: map[visit]bool{}}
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
				r.operation(operation, item, contract.Endpoint{
					Method: method, Path: contract.SpellPath(r.base(operation, r.base(item, base)) + entry.Key),
					Internal: root.isInternal() || entry.isInternal() || item.isInternal(), Place: operation.place(),
				})
			}
		}
	}
	return r.bodies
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

func (r *reader) operation(written, item value, endpoint contract.Endpoint) {
	operation, _ := r.follow(written)
	endpoint.Handler, endpoint.Deprecated = operation.Get("operationId").String(), operation.says("deprecated")
	endpoint.Usage = usageOf(operation.Get("summary"), operation.Get("description"))
	endpoint.Internal = endpoint.Internal || written.isInternal() || operation.isInternal()
	r.surface.Endpoints = append(r.surface.Endpoints, endpoint)
	carry := func(direction fact.Direction, written value) {
		body, _ := r.follow(written)
		for _, holder := range append(body.get("content").all(), body) {
			if shape := r.valueOf(holder.get("schema")).Object; shape != nil {
				r.bodies = append(r.bodies, contract.Body{Endpoint: endpoint, Direction: direction, Shape: shape})
			}
		}
	}
	carry(fact.InRequests, operation.get("requestBody"))
	for _, response := range operation.get("responses").all() {
		carry(fact.InResponses, response)
	}
	query := &fact.Shape{}
	for _, written := range append(operation.get("parameters").all(), item.get("parameters").all()...) {
		switch parameter, _ := r.follow(written); parameter.Get("in").String() {
		case "body":
			carry(fact.InRequests, parameter)
		case "query", "formData":
			if name := parameter.get("name"); name.Node != nil && !parameter.isInternal() {
				query.Members = append(query.Members, fact.Member{Name: name.Text, Place: name.place()})
			}
		}
	}
	if len(query.Members) > 0 {
		r.bodies = append(r.bodies, contract.Body{Endpoint: endpoint, Direction: fact.InRequests, Shape: query, IsQuery: true})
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
