package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

var fallbacks = []syntax.ParExpOperator{
	syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull,
}

// Variables is what a script does with its variables.
type Variables struct {
	// Inputs are expected of the environment: expanded with a default or a complaint, and given no other value.
	Inputs []fact.Word
	// Private are assigned, and reach no other program.
	Private map[string]bool
	// Comments holds the column at which each line's comment starts.
	Comments map[int]int
}

// VariablesOf reads a script. One that does not parse has none.
func VariablesOf(text []byte) Variables {
	v := Variables{Private: map[string]bool{}, Comments: map[int]int{}}
	script, err := Parse(string(text), syntax.KeepComments(true))
	if err != nil {
		return v
	}
	passed := map[string]bool{}
	assign := func(assigns []*syntax.Assign, exports bool) {
		for _, a := range assigns {
			switch {
			case a.Name == nil:
			case exports:
				passed[a.Name.Value] = true
			case a.Value == nil || !expands(a.Value, a.Name.Value):
				v.Private[a.Name.Value] = true
			}
		}
	}
	syntax.Walk(script, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Comment:
			v.Comments[int(n.Pos().Line())] = int(n.Pos().Col())
		case *syntax.CallExpr:
			assign(n.Assigns, len(n.Args) > 0)
		case *syntax.DeclClause:
			assign(n.Args, n.Variant.Value == "export")
		case *syntax.WordIter:
			v.Private[n.Name.Value] = true
		case *syntax.ParamExp:
			if n.Param != nil && n.Exp != nil && slices.Contains(fallbacks, n.Exp.Op) {
				at := n.Param.Pos()
				v.Inputs = append(v.Inputs, fact.Word{Text: n.Param.Value, Place: fact.Place{Line: int(at.Line()), Col: int(at.Col())}})
			}
		}
		return true
	})
	v.Inputs = slices.DeleteFunc(v.Inputs, func(input fact.Word) bool { return v.Private[input.Text] || passed[input.Text] })
	for name := range passed {
		delete(v.Private, name)
	}
	return v
}

func expands(word *syntax.Word, variable string) (found bool) {
	syntax.Walk(word, func(n syntax.Node) bool {
		expansion, ok := n.(*syntax.ParamExp)
		found = found || (ok && expansion.Param != nil && expansion.Param.Value == variable)
		return !found
	})
	return found
}
