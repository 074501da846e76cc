package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Mismatch is a way in which a member disagrees with the field of its name.
type Mismatch int

// The mismatches.
const (
	OtherType Mismatch = iota + 1
	// MayOmit and Omits concern a field that a request must have.
	MayOmit
	Omits
	// TakesPresent and TakesNotNull concern a field that a response may lack, or set to null.
	TakesPresent
	TakesNotNull
)

// A name that more types than this have says nothing of where it belongs.
const maxElsewhere = 3

// WireFault is the Detail of a wrong field or state.
type WireFault struct {
	// Mismatch is zero for a name that is not declared.
	Mismatch Mismatch
	// Holds is the member's type, and Breaks says that the mismatch is sure to do harm.
	Holds  string
	Breaks bool
	// Accepted are the names that its type or lifecycle has, and Elsewhere the types of that resource which have this one.
	Accepted, Elsewhere []string
}

func (j *wireJudge) judge(p pairing) {
	if j.judged[[2]any{p.Shape, p.types[0]}] {
		return
	}
	j.judged[[2]any{p.Shape, p.types[0]}], j.isPaired[p.Shape] = true, true
	// A server words its errors in more ways than it declares.
	p.isSure = p.isSure && p.Trust == fact.Exact && !slices.Contains(p.types[0].name.Nouns, "error")
	translates, first := j.translates(p), len(j.refs)
	defer func() { j.noteLayer(p, first) }()
	for _, member := range p.Members {
		isKnown := false
		for _, t := range p.types {
			field := t.byFold[j.fold(member.Name)]
			if at := slices.IndexFunc(t.members, func(field *contract.Field) bool { return field.Name == member.Name }); at >= 0 {
				field = t.members[at]
			}
			if field != nil && (translates || !p.isSure || member.SentAs == field.Name || isSpelled(p.Form, member.Name, field.Name)) {
				isKnown = true
				j.known(p, member, field, translates)
			}
		}
		if !isKnown {
			j.unknown(p, member, translates)
		}
	}
	if t := p.types[0]; p.isSure && len(p.types) == 1 && !p.Open && !translates && (p.direction == fact.InRequests || directionOf(t) == fact.InRequests) {
		folds := j.foldsOf(p.Shape)
		for _, field := range t.members {
			// A slip in the name is one fault, and not two.
			if field.Required && !slices.Contains(folds, j.fold(field.Name)) && t.shared(folds) == len(folds) {
				// The field's name may be private, so the token is the shape's own.
				ref := refTo(field, cmp.Or(p.Name, "{…}"), p.Place, p.As)
				ref.Verdict, ref.Detail = Wrong, WireFault{Mismatch: Omits}
				j.refs = append(j.refs, ref)
			}
		}
	}
}

// isSpelled allows for Go, which decodes names in any case, and for Python's from_.
func isSpelled(form fact.Form, written, declared string) bool {
	return written == declared || form == fact.Tagged && strings.EqualFold(written, declared) || form == fact.Typed && strings.Trim(written, "_") == declared
}

// translates reports whether a shape spells the names in a case of its own, and so is not what is sent.
func (j *wireJudge) translates(p pairing) bool {
	balance, respelled := 0, 0
	for _, member := range p.Members {
		if field := p.types[0].byFold[j.fold(member.Name)]; field != nil && !isSpelled(p.Form, member.Name, field.Name) {
			respelled++
		} else if field != nil && len(contract.Words(field.Name)) > 1 {
			balance++
		}
	}
	// Only in a request or a response is one such name among others a slip.
	isWire := strings.HasSuffix(p.Name, "Request") || strings.HasSuffix(p.Name, "Response") || p.Name == p.types[0].id.Type || p.Route != nil
	return (p.Form == fact.Typed || p.Form == fact.Listed) && (respelled > balance || respelled > 0 && !isWire)
}

func (j *wireJudge) known(p pairing, member fact.Member, field *contract.Field, translates bool) {
	ref := refTo(field, member.Name, member.Place, p.As)
	if !p.isSure {
		ref.Trust = fact.Inferred
	} else if fault := mismatchOf(p, member, field); fault.Mismatch != 0 && !translates {
		ref.Verdict, ref.Detail = Wrong, fault
	}
	if field.Deprecated && p.Form != fact.Sample {
		ref.Trust = fact.Inferred // a type does well to keep it
	}
	j.refs = append(j.refs, ref)
	if member.Object != nil && field.Of != "" {
		for _, shape := range append([]*fact.Shape{member.Object}, member.Object.Variants...) {
			j.within(p, shape, field)
		}
	}
	if member.Enum != nil {
		j.statesOf(p, member.Enum, field)
	}
}

func mismatchOf(p pairing, member fact.Member, field *contract.Field) WireFault {
	direction := field.In
	if direction == fact.InBoth {
		direction = p.direction
	}
	// Go has a zero value for what is absent, and omitempty leaves out only that.
	saysPresence := p.Form == fact.Typed
	switch {
	case member.Holds.Excludes(field.Holds) || member.Holds == fact.Lists && field.Holds == fact.Lists && member.Items.Excludes(field.Items):
		return WireFault{Mismatch: OtherType, Holds: contract.Spell(member.Holds, member.Items), Breaks: p.Form != fact.Listed && (p.Form != fact.Sample || direction == fact.InRequests)}
	case p.Form == fact.Listed && p.direction == fact.InRequests && field.Required && member.Optional:
		return WireFault{Mismatch: MayOmit}
	case !saysPresence || p.direction.Opposes(direction):
	case direction == fact.InRequests && field.Required && member.Optional:
		return WireFault{Mismatch: MayOmit, Breaks: p.direction == fact.InRequests && !contract.ParseTypeName(p.Name).IsOptions}
	case direction == fact.InResponses && field.Optional && member.Required && !member.Nullable && member.Holds != 0:
		return WireFault{Mismatch: TakesPresent}
	case direction == fact.InResponses && field.Nullable && member.Required && !member.Nullable && member.Holds != 0:
		return WireFault{Mismatch: TakesNotNull}
	}
	return WireFault{}
}

func (j *wireJudge) unknown(p pairing, member fact.Member, translates bool) {
	t, fold := p.types[0], j.fold(member.Name)
	isSlip := t.byFold[fold] != nil
	isOwn := p.Form == fact.Typed && slices.Contains(clientMembers, fold) || p.Form != fact.Sample && !translates && !isSlip && isForeignCase(member.Name, t)
	if isOwn || p.Form != fact.Sample && isInPath(fold, t) {
		return
	}
	ref := Ref{ID: t.id, Written: member.Name, Place: member.Place, As: p.As, Verdict: Unverified}
	ref.ID.Name = member.Name
	fault, mayJoin := WireFault{Accepted: t.names()}, false
	folds := j.foldsOf(p.Shape)
	for _, other := range j.types.byMember[fold] {
		if slices.Contains(p.types, other) || other.byFold[fold].Hidden {
			continue
		}
		isNear, shared := other.resources[0] == t.resources[0], other.shared(folds)
		if isNear {
			fault.Elsewhere = append(fault.Elsewhere, other.id.Type)
		}
		// A request with no verb in its name may serve for creating and for updating.
		isOne := p.direction == fact.InRequests && (p.Route != nil || p.Name == t.id.Type && (t.name.Verb != "" || shared < len(folds)))
		isAlike := shared*2 > len(folds) && (isNear || shared > 3) || isNear && shared > 1 && shared*3 >= len(other.members)*2
		// One envelope may serve for an item and for a list of them.
		isAlike = isAlike || isNear && len(other.members) == 1 && member.Object != nil
		mayJoin = mayJoin || !isOne && isAlike && !p.direction.Opposes(directionOf(other))
	}
	if len(fault.Elsewhere) > maxElsewhere {
		fault.Elsewhere = nil
	}
	switch name := contract.ParseTypeName(p.Name); {
	case !p.isSure && (name.IsOptions || p.As == fact.Documented):
		return
	case !p.isSure || translates && name.Direction != fact.InRequests:
		ref.Why, ref.Trust = "its type is not sure to hold only what crosses the API", fact.Guessed
	case slices.ContainsFunc(p.types, func(t *wireType) bool { return !t.isComplete }):
		ref.Why = "the fields of its type are not all known"
	case mayJoin:
		ref.Why, ref.Trust = "its type may serve for several of the API's, and another has this field", fact.Guessed
	default:
		ref.Verdict, ref.Detail = Wrong, fault
	}
	j.refs = append(j.refs, ref)
}

// isInPath reports whether a member may fill a parameter in the path of a type's endpoint.
func isInPath(fold string, t *wireType) bool {
	return slices.ContainsFunc(t.members[0].BodyOf, func(endpoint string) bool {
		segments := strings.Split(endpoint, "/")
		for i, segment := range segments[1:] {
			noun, isID := strings.CutSuffix(fold, "id")
			if strings.HasPrefix(segment, "{") && (fold == contract.Fold(segment) || isID && (noun == "" || contract.NounOf(noun) == contract.NounOf(segments[i]))) {
				return true
			}
		}
		return false
	})
}

// isForeignCase reports whether a name is in camel case where a type's are in snake case, or the other way round.
func isForeignCase(name string, t *wireType) bool {
	hasHump := func(name string) bool { return strings.ToLower(name) != name }
	hasBar := func(name string) bool { return strings.ContainsAny(name, "_-") }
	names := t.names()
	return hasHump(name) && !slices.ContainsFunc(names, hasHump) && (slices.ContainsFunc(names, hasBar) || name[0] <= 'Z') ||
		hasBar(name) && !slices.ContainsFunc(names, hasBar) && slices.ContainsFunc(names, hasHump)
}
