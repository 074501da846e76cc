package wire

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// withKeys gives a literal such as gin.H{"jobs": jobs} a type of its own, whose members are its keys.
func (f *frame) withKeys(literal term, n *ir.Node, values []term) term {
	isKeyed := func(element *ir.Node) bool { return element.Op == ir.Pair && element.Kid(0).Op == ir.Str }
	if !f.isServing || !slices.ContainsFunc(n.Kids[1:], isKeyed) {
		return literal
	}
	standIn := typed{&ir.Type{}, f.unit}
	shape := &fact.Shape{Form: fact.Tagged, Place: standIn.place(n.Kids[1].Kid(0).Place)}
	f.maps[standIn.Type], f.values[standIn.Type] = shape, &fact.Value{Holds: fact.Objects, Object: shape}
	literal = joined(f.withoutMaps(literal), term{typed: standIn})
	for i, element := range n.Kids[1:] {
		f.addKey(literal, element.Kid(0), values[i])
	}
	// An error, and what a helper makes, is one type for all the endpoints.
	if isErrorReply(shape) {
		shape.Name = "Error"
	} else if last := len(f.running) - 1; last > 0 && f.running[last].Text != "" {
		shape.Name = f.running[last].Text + "'s reply"
	}
	return literal
}

// addKey adds an entry to the map literals that a value may be. Only what it holds of the API's types is kept.
func (f *frame) addKey(holder term, key *ir.Node, value term) {
	for _, part := range holder.parts {
		shape := f.maps[part.Type]
		if shape == nil {
			continue
		}
		if key == nil || key.Op != ir.Str {
			shape.Open = true
			continue
		}
		member := fact.Member{Name: key.Text, Place: typed{unit: f.unit}.place(key.Place)}
		for _, typ := range value.types() {
			if held := f.valueOf(typ, ""); held.Object != nil && member.Object == nil {
				member.Object = held.Object
			}
		}
		shape.Members = append(shape.Members, member)
	}
}

func (f *frame) withoutMaps(value term) term {
	value.parts = slices.DeleteFunc(slices.Clone(value.parts), func(part typed) bool { return f.maps[part.Type] != nil })
	return value
}

// isErrorReply reports whether a map has no other keys than those in which servers word a failure.
func isErrorReply(shape *fact.Shape) bool {
	isFailure := false
	for _, member := range shape.Members {
		if !says(member.Name, errorKeys) {
			return false
		}
		isFailure = isFailure || says(member.Name, []string{"error", "errors"}) || contract.HoldsErrorCode(member.Name)
	}
	return isFailure
}

var errorKeys = []string{"error", "errors", "code", "message", "msg", "detail", "details", "reason", "status", "success", "ok"}
