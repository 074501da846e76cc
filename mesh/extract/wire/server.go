package wire

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// declaredIn describes each type that a file declares.
func (ts *Types) declaredIn(unit eval.Unit) (values []fact.Value) {
	for _, decl := range unit.Types {
		if decl.Kind == ir.DeclaresType || decl.Kind == ir.DeclaresClass {
			values = append(values, ts.valueOf(typed{decl.Type, unit}, decl.Name))
		}
	}
	return values
}

// optionsIn lists the types that a script spells out in a parameter, each named after its function and its class.
func (ts *Types) optionsIn(unit eval.Unit) (values []fact.Value) {
	add := func(name string, fn *ir.Type) {
		if fn.Form != ir.FuncType {
			return
		}
		for _, param := range fn.Members {
			if t := param.Type.Required(); t.Form == ir.ObjectType {
				if shape := ts.valueOf(typed{t, unit}, "").Object; shape != nil {
					shape.Name, shape.Trust = name+" options", fact.Inferred
					values = append(values, fact.Value{Object: shape})
				}
			}
		}
	}
	for _, decl := range unit.Types {
		switch {
		case unit.Lang == ir.Go || decl.Type == nil:
		case decl.Kind == ir.DeclaresValue:
			add(decl.Name, decl.Type)
		case decl.Kind == ir.DeclaresClass:
			for _, member := range decl.Type.Members {
				add(member.Name+" "+clientSuffix().ReplaceAllString(decl.Name, ""), member.Type)
			}
		}
	}
	return values
}

var clientSuffix = lazy.Regexp(`(?:Client|Service|Resource|Manager)$`)

// lifecyclesIn lists the lifecycles of the Go packages that some files belong to.
func (ts *Types) lifecyclesIn(units []eval.Unit) (enums []*fact.Enum) {
	seen := map[*module]bool{}
	for _, unit := range units {
		m := ts.moduleOf(unit)
		if seen[m] {
			continue
		}
		seen[m] = true
		for _, enum := range ts.lifecycles(m) {
			if enums = append(enums, enum); len(contract.ParseTypeName(enum.Name).Nouns) == 0 {
				enum.Context = m.holdersOf(enum)
			}
		}
	}
	return enums
}

// OfServer declares what the shared ones among a server's endpoints carry, by its documents and by its code.
func OfServer(loader eval.Loader, endpoints []contract.Endpoint, described []contract.Body, units []eval.Unit) *contract.Surface {
	ts := NewTypes(loader)
	code := &Code{Lifecycles: ts.lifecyclesIn(units)}
	for _, unit := range units {
		for _, value := range ts.declaredIn(unit) {
			if value.Object != nil && value.Object.Name != "" && !slices.Contains(code.Shapes, value.Object) {
				code.Shapes = append(code.Shapes, value.Object)
			}
		}
	}
	isShared := map[string]bool{}
	for _, endpoint := range endpoints {
		isShared[endpoint.Key()] = !endpoint.Internal
	}
	served := ts.Served(endpoints, units)
	bodies := slices.Concat(described, served)
	isInternal := func(body contract.Body) bool { return !isShared[body.Endpoint.Key()] }
	hidden := map[*fact.Shape]bool{}
	for _, body := range bodies {
		hidden[body.Shape] = hidden[body.Shape] || isInternal(body)
	}
	code.Shapes = slices.DeleteFunc(code.Shapes, func(shape *fact.Shape) bool { return hidden[shape] })
	if bodies = slices.DeleteFunc(bodies, isInternal); len(served) == 0 {
		bodies = append(bodies, namedBodies(endpoints, bodies, code.Shapes)...)
	}
	return Declare(bodies, code)
}

// namedBodies stands in where no handler can be followed: a resource with no known body takes the types that are named after it.
func namedBodies(endpoints []contract.Endpoint, known []contract.Body, shapes []*fact.Shape) (bodies []contract.Body) {
	resourceOf := func(endpoint contract.Endpoint) string { return contract.ParseRoute(endpoint.Path).Resource() }
	done := map[string]bool{}
	for _, body := range known {
		done[resourceOf(body.Endpoint)] = done[resourceOf(body.Endpoint)] || !body.IsQuery
	}
	for _, endpoint := range endpoints {
		resource := resourceOf(endpoint)
		if done[resource] || endpoint.Internal {
			continue
		}
		done[resource] = true
		key := contract.TypeName{Nouns: contract.ParseTypeName(resource).Nouns}
		for _, shape := range shapes {
			name := contract.ParseTypeName(shape.Name)
			if len(key.Nouns) == 0 || name.IsOptions || !slices.Equal(name.Nouns, key.Nouns) {
				continue
			}
			body := contract.Body{Endpoint: endpoint, Direction: fact.InResponses, Shape: shape, IsGuessed: true}
			if name.Direction == fact.InRequests || (name.Direction == "" && name.Verb != "") {
				body.Direction = fact.InRequests
			}
			bodies = append(bodies, body)
		}
	}
	return bodies
}
