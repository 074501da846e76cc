package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The members that a client adds to what it sends or gets, for its own ends.
var clientMembers = strings.Fields("signal abortsignal headers timeout timeoutms requesttimeoutms retry retries fetch apikey baseurl debug logger additionalproperties additionalkeys modelconfig")

// pairing is a shape, and the declared types that it repeats.
type pairing struct {
	*fact.Shape
	types []*wireType
	// isSure says that it repeats those and nothing else, so that a member which they lack is a fault.
	isSure    bool
	direction fact.Direction
}

func (j *wireJudge) foldsOf(shape *fact.Shape) (folds []string) {
	for _, member := range shape.Members {
		if fold := j.fold(member.Name); !slices.Contains(clientMembers, fold) || shape.Form != fact.Typed {
			folds = append(folds, fold)
		}
	}
	return folds
}

func directionOf(t *wireType) (direction fact.Direction) {
	for _, field := range t.members {
		direction = direction.Or(field.In)
	}
	return direction
}

// shapes pairs by route and by name first, which also settles the shapes within those, and then by members.
func (j *wireJudge) shapes(shapes []*fact.Shape) {
	// A repo's OpenAPI document may describe a service of its own.
	shapes = slices.DeleteFunc(slices.Clone(shapes), func(shape *fact.Shape) bool { return shape.Form == fact.Schema && j.endpointOf(shape.Route) == nil })
	for _, shape := range shapes {
		if p := j.byRoute(shape); len(p.types) > 0 {
			j.judge(p)
		} else if p := j.byName(shape); len(p.types) > 0 {
			j.judge(p)
		}
	}
	for _, shape := range shapes {
		if !j.isPaired[shape] {
			j.byMembers(shape, shape.Route, shape.Direction)
		}
	}
}

func (j *wireJudge) endpointOf(route *fact.Request) *contract.Endpoint {
	if api := j.contract.API; route != nil && api != nil && route.Path != "" && !isForeign(*route, api) {
		return api.Match(route.Method, route.Path).Endpoint
	}
	return nil
}

func (j *wireJudge) byRoute(shape *fact.Shape) pairing {
	endpoint := j.endpointOf(shape.Route)
	if endpoint == nil || shape.Direction == fact.InResponses || len(j.byBody[endpoint.Key()]) == 0 {
		return pairing{}
	}
	p := pairing{Shape: shape, types: slices.Clone(j.byBody[endpoint.Key()]), isSure: shape.Direction == fact.InRequests, direction: fact.InRequests}
	if shape.Form == fact.Listed {
		p.types = append(p.types, j.types.byName[contract.QueryOf(endpoint.String())]...)
	}
	folds := j.foldsOf(shape)
	known := len(slices.DeleteFunc(slices.Clone(folds), func(fold string) bool {
		return !slices.ContainsFunc(p.types, func(t *wireType) bool { return t.byFold[fold] != nil })
	}))
	if shape.Form == fact.Listed && shape.Direction == "" && known > 1 && known*3 >= len(folds)*2 {
		// A table straight under a route is its request, unless another type fits as well.
		if _, most := j.types.likest(folds, func(t *wireType, _ int) bool {
			return directionOf(t) != fact.InRequests && !slices.Contains(p.types, t)
		}); most < known {
			p.isSure = true
			return p
		}
	}
	if known == 0 && !slices.ContainsFunc(shape.Members, func(member fact.Member) bool { return member.Holds != fact.Objects }) {
		return pairing{} // its keys may be names that the sender chooses
	}
	// With nothing to say so, a shape is a request only if nearly all of it is.
	if known == 0 && len(folds) > 2 || !shape.IsBody && (known*2 < len(folds) || known == 0 || (shape.Direction == "" && known*5 < len(folds)*4)) {
		return pairing{}
	}
	return p
}

func (j *wireJudge) byName(shape *fact.Shape) pairing {
	name, folds := contract.ParseTypeName(shape.Name), j.foldsOf(shape)
	direction := cmp.Or(name.Direction, shape.Direction)
	if direction == "" && name.IsOptions {
		direction = fact.InRequests
	}
	p := pairing{Shape: shape, direction: direction}
	if shape.Name == "" {
		return p
	}
	for _, t := range slices.Concat(j.types.byName[shape.Name], j.types.byKey[name.Key()]) {
		isNamesake, shared := j.isNamesake(shape, t), t.shared(folds)
		// A namesake such as CreateSandboxRequest is no accident, as a Sandbox or an Options may be.
		isMeant := (isNamesake || name.Direction == t.name.Direction && name.Verb != "") && name.Direction != "" && name.Key() != ""
		isAlike := shared*2 >= len(folds) && (shared > 1 || shared == len(t.members))
		// CreateBoxBody may have more members of its own than of CreateBoxInput's, and still has those.
		mayBeMeant := name.Verb != "" && shared > 2 && shared*2 > len(t.members)
		if slices.Contains(p.types, t) || (!isNamesake && (name.Key() == "" || direction.Opposes(directionOf(t)))) ||
			!(isAlike || mayBeMeant || isMeant && (shared > 0 || len(folds) == 1 && len(t.members) == 1)) {
			continue
		}
		p.types = append(p.types, t)
		isClose := shared*3 >= len(folds)*2 && (shared > 2 || j.role == "sdk" || j.role == "docs" || shape.Form == fact.Tagged)
		p.isSure = p.isSure || (isMeant && (isAlike || j.role == "sdk")) || (isClose && (isNamesake || !name.IsOptions || shape.Form == fact.Tagged))
	}
	// A plugin has types of its own by such names, and a manual lists classes. A name as the wire spells it tells those apart.
	mayBeOwn := shape.Form == fact.Listed && name.Direction == "" || shape.Form == fact.Typed && j.role != "sdk" && shape.As == fact.Used && !strings.HasSuffix(shape.Name, "Request")
	if p.isSure && mayBeOwn {
		p.isSure = slices.ContainsFunc(shape.Members, func(member fact.Member) bool {
			field := p.types[0].byFold[j.fold(member.Name)]
			return field != nil && field.Name == member.Name && len(contract.Words(member.Name)) > 1
		}) && (name.Verb == "" || !strings.Contains(shape.Name, " ")) // "Create a sandbox" may list a method's options
	}
	p.isSure = p.isSure && !j.hasRival(p)
	return p
}

// hasRival reports whether a shape that no type is named exactly like has all of its members in one that it was not paired with.
func (j *wireJudge) hasRival(p pairing) bool {
	folds, fit := j.foldsOf(p.Shape), 0
	for _, t := range p.types {
		if j.isNamesake(p.Shape, t) {
			return false
		}
		fit = max(fit, t.shared(folds))
	}
	_, most := j.types.likest(folds, func(t *wireType, _ int) bool {
		// A request and its response often have the same members, and a large type has many by chance.
		isSame, isBetter := len(t.members) == len(folds), fit < len(folds) && len(t.members) <= 2*len(folds)
		isOpposed := directionOf(t).Opposes(cmp.Or(p.direction, directionOf(p.types[0])))
		return !slices.Contains(p.types, t) && (isSame && isBetter || (isSame || isBetter) && !isOpposed)
	})
	return most == len(folds)
}

func (j *wireJudge) isNamesake(shape *fact.Shape, t *wireType) bool {
	return shape.Name != "" && (j.fold(shape.Name) == j.fold(t.id.Type) || j.fold(shape.Name) == j.fold(t.members[0].Alias))
}

// byMembers pairs a shape that its name does not explain. Under a route, a sample may lie in an envelope.
func (j *wireJudge) byMembers(shape *fact.Shape, route *fact.Request, direction fact.Direction) {
	name, folds := contract.ParseTypeName(shape.Name), j.foldsOf(shape)
	resource := ""
	if endpoint := j.endpointOf(route); endpoint != nil {
		resource = contract.NounOf(contract.ParseRoute(endpoint.Path).Resource())
	} else if route != nil && route.Path != "" {
		return
	}
	p := pairing{Shape: shape, direction: cmp.Or(name.Direction, direction)}
	var shared int
	p.types, shared = j.types.likest(folds, func(t *wireType, shared int) bool {
		// A few common names such as id and status are shared by chance.
		if shared < 2 || strings.HasPrefix(t.id.Type, contract.QueryOf("")) || p.direction.Opposes(directionOf(t)) {
			return false
		}
		isNear := resource != "" && slices.Contains(t.resources, resource) || resource == "" && len(name.Nouns) > 0 && t.isNamedBy(name.Nouns[len(name.Nouns)-1:])
		return isNear || resource == "" && shared > 3 && shared*2 >= len(t.members) && (len(name.Nouns) == 0 || shared > 5)
	})
	if len(p.types) > 0 && shared*3 >= len(folds)*2 {
		isPlaced := resource != "" && p.direction == fact.InResponses || name.Direction != "" && j.role == "sdk" && len(p.types) == 1
		p.isSure = isPlaced && shared > 2 && shared*4 >= len(folds)*3 && shared*2 >= len(p.types[0].members)
		// Members alone do not make a RealtimeCallOutput a ClientToolCall.
		if resource == "" && len(name.Nouns) > 0 {
			p.isSure = p.isSure && p.types[0].isNamedBy(name.Nouns)
		}
		j.judge(p)
		return
	}
	for _, member := range shape.Members {
		if member.Object != nil && shape.Form == fact.Sample && route != nil && !j.isPaired[member.Object] {
			j.byMembers(member.Object, route, direction)
		}
	}
}

// within pairs the shape of a member with the type of its field.
func (j *wireJudge) within(outer pairing, shape *fact.Shape, field *contract.Field) {
	p, folds := pairing{Shape: shape, direction: outer.direction}, j.foldsOf(shape)
	for _, t := range j.types.byName[field.Of] {
		shared := t.shared(folds)
		// One envelope serves for many types.
		if outer.direction != fact.InRequests && shape.Form == fact.Sample && shared < len(folds) {
			if _, most := j.types.likest(folds, func(*wireType, int) bool { return true }); most > shared+1 {
				continue
			}
		}
		if isSent := shape.Form == fact.Sample && outer.direction == fact.InRequests && field.Holds == fact.Lists; shared > 0 && shared*2 >= len(folds) || isSent {
			p.types = append(p.types, t)
			p.isSure = p.isSure || outer.isSure && (shape.Form == fact.Sample || shape.Name == "" || shared*3 >= len(folds)*2)
		}
	}
	if len(p.types) > 0 {
		j.judge(p)
	}
}
