package sdk

import "github.com/meshcheck/meshcheck/mesh/fact"

// implementing notes that a value stands behind an interface of the repo's own. If it is an
// SDK's, each method of the interface is a use, and so are those of the interfaces that they return.
func (s *scope) implementing(v, declared value, depth int) {
	reach, isSDKs := v.(*fact.Reach)
	if many, isList := declared.(*list); isList {
		s.implementing(element(v), many.element, depth)
	}
	o, isOwn := declared.(*object)
	if !isSDKs || !isOwn || o.isClass || depth > maxDepth {
		return
	}
	own, _ := o.lineage()
	for _, each := range own {
		for name, m := range each.members {
			if method, ok := m.get().(*function); ok && !m.isOptional && m.place.Line > 0 {
				asked := &fact.Reach{Step: fact.MemberStep, Name: name, Of: reach}
				s.uses = append(s.uses, fact.MethodUse{Reach: asked, Place: m.place, Called: true})
				s.implementing(result(asked, 0), method.result(0), depth+1)
			}
		}
	}
}
