package usage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// However much types overlap, a copy of each is right, and one fault in a copy is one wrong token.
func TestOneFaultInAMirrorIsOneFinding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var bodies []contract.Body
		var copies []*fact.Shape
		for _, noun := range []string{"Box", "Disk", "Net"} {
			shape := &fact.Shape{Name: "Create" + noun + "Request"}
			for line, name := range random.Perm(8)[:3+random.IntN(5)] {
				shape.Members = append(shape.Members, fact.Member{
					Name: fmt.Sprint("field_", name), Required: random.IntN(2) == 0, Place: fact.Place{File: noun, Line: line + 1},
					Value: fact.Value{Holds: []fact.Values{fact.Strings, fact.Integers, fact.Booleans}[random.IntN(3)]},
				})
			}
			bodies = append(bodies, contract.Body{Endpoint: contract.Endpoint{Method: "POST", Path: "/" + noun}, Direction: fact.InRequests, Shape: shape})
			copies = append(copies, &fact.Shape{Name: shape.Name, Form: fact.Typed, Members: slices.Clone(shape.Members), As: fact.Used})
		}
		c := &contract.Contract{}
		c.Add(wire.Declare(bodies, nil).Symbols(contract.FieldKind))
		faults := func() []Ref {
			return slices.DeleteFunc(resolveWire(fact.Uses{Role: "sdk", Wire: fact.Wire{Shapes: copies}}, c), func(ref Ref) bool { return ref.Verdict == Valid })
		}
		if found := faults(); len(found) > 0 {
			t.Fatalf("a faithful copy is faulted: %+v", found)
		}
		members := copies[random.IntN(len(copies))].Members
		member := &members[random.IntN(len(members))]
		if random.IntN(2) == 0 {
			member.Name = "other_name"
		} else {
			member.Holds = fact.Lists
		}
		if found := faults(); len(found) != 1 || found[0].Verdict != Wrong || found[0].Place != member.Place {
			t.Fatalf("the fault in %+v gives %+v", member, found)
		}
	}
}
