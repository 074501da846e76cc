package extract

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// fieldsOf notes the wanted members of a file's wire types.
func (run *usesRun) fieldsOf(file string, s *summary) {
	if s.code == nil || len(run.Scope.Fields) == 0 {
		return
	}
	var visit func(holder string, t *ir.Type)
	visit = func(holder string, t *ir.Type) {
		for _, member := range t.Members {
			if slices.Contains(run.folded, contract.Fold(member.Wire)) {
				member.Place.File = file
				run.Uses.Fields = append(run.Uses.Fields, fact.Field{Type: holder, Name: member.Wire, Place: member.Place})
			}
			visit(holder, member.Type)
		}
		for _, inner := range t.Args {
			visit(holder, inner)
		}
	}
	for _, decl := range s.code.Types {
		if decl.Kind == ir.DeclaresType || decl.Kind == ir.DeclaresClass {
			visit(decl.Name, decl.Type)
		}
	}
}
