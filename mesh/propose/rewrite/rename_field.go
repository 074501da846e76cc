package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

func (r *renaming) field(use *propose.Use) ([]propose.Edit, error) {
	if r.isShared(use) {
		return nil, shared
	}
	return r.key(use.Place, use.Written)
}

// key renames a field where it is a member, a key or a word. A Go struct's field keeps its name, and its tag changes.
func (r *renaming) key(at fact.Place, written string) ([]propose.Edit, error) {
	f, now := r.open(at.File), r.spellField(at, written)
	if n := f.node(f.offset(at)); n != nil && n.Lang == ir.Go && n.In(code.Text) == nil {
		const tag = `json:"`
		for _, offset := range occurrences(f.text, f.line(at.Line), tag+written) {
			return f.replace(span{offset + len(tag), offset + len(tag+written)}, r.need.After.Name), nil
		}
		if n.Parent != nil && n.Parent.Kind == "Field" {
			return nil, doubt("the struct's field has no json tag with that name")
		}
		return nil, nil
	}
	found, ok := f.find(at, written)
	if !ok {
		return f.swap(at, escaped(written), escaped(now))
	}
	if n := f.node(found.start); n != nil && n.Role == code.Name && r.mayBeOwn(f, n) {
		return nil, doubt("it may be a member or a parameter of the repo's own")
	}
	return f.renameKey(found, now)
}

// spellField looks to the members around a name of one word, which does not show its own case.
func (r *renaming) spellField(at fact.Place, written string) string {
	old, now := r.need.Before.Name, r.need.After.Name
	if shape := r.shapeAt(at); shape != nil && written == old && len(contract.Words(old)) == 1 && shape.Form != fact.Tagged {
		for _, member := range shape.Members {
			sibling := r.need.Before
			sibling.Name = strings.Join(contract.Words(member.Name), "_")
			if sibling.Name != member.Name && r.Before.Symbol(sibling) != nil {
				return respell(member.Name, sibling.Name, now)
			}
		}
	}
	return respell(written, old, now)
}

func (r *renaming) shapeAt(at fact.Place) *fact.Shape {
	for _, shape := range r.Facts.Wire.Shapes {
		if slices.ContainsFunc(shape.Members, func(member fact.Member) bool { return member.Place == at }) {
			return shape
		}
	}
	return nil
}

// mayBeOwn reports whether an identifier may belong to a declaration that keeps its name: a function's
// parameter, or a member of a type in its file that is not the API's.
func (r *renaming) mayBeOwn(f *file, n *code.Node) bool {
	switch n.Parent.Kind {
	case "keyword_argument":
		callee := n.Parent.Parent.Callee()
		callee = callee[strings.LastIndexByte(callee, '.')+1:]
		return callee != "dict" && callee != "update" && callee == strings.ToLower(callee)
	case "member_expression", "object_pattern", "pair_pattern":
		for other := range rootOf(n).All() {
			if (other.Kind == "property_signature" || other.Kind == "public_field_definition") && other.Kids[0].Source == n.Source && !r.isStaleOn(f.placeOf(other.Start)) {
				return true
			}
		}
	}
	return false
}

func (r *renaming) isStaleOn(line fact.Place) bool {
	return slices.ContainsFunc(r.Uses, func(use propose.Use) bool {
		return use.Fault != nil && use.ID.Kind == contract.FieldKind && use.ID.Name == r.need.Before.Name && isSameLine(use.Place, line)
	})
}

// otherSpots sees to the names in code that a check does not count as uses, and that must still follow for the code to
// work: a second one on a line, and the reads of a member that is renamed in its type.
func (r *renaming) otherSpots() {
	declared := map[string]bool{}
	for _, use := range r.stale {
		if shape := r.shapeAt(use.Place); shape != nil && shape.Form == fact.Typed && r.isEdited(use.Place) {
			declared[use.Written] = true
		}
	}
	guessed, kept, tied := map[fact.Place]bool{}, map[fact.Place]bool{}, map[fact.Place]bool{}
	for _, ref := range usage.Resolve(fact.Uses{Repo: r.Name, Role: r.Facts.Role, Wire: r.Facts.Wire}, r.Before, nil) {
		guessed[ref.Place], tied[ref.Place] = guessed[ref.Place] || ref.ID == r.need.Before, true
		kept[ref.Place] = kept[ref.Place] || ref.Symbol != nil && r.Contract.Symbol(ref.ID) != nil
	}
	for _, spot := range r.Facts.Wire.Spots {
		isDistinct, isKept := len(contract.Words(spot.Name)) > 1, kept[spot.Place]
		if contract.Fold(spot.Name) != contract.Fold(r.need.Before.Name) || r.isStaleAt(spot.Place) {
			continue
		}
		isBeside := slices.ContainsFunc(r.stale, func(use propose.Use) bool { return use.Written == spot.Name && isSameLine(use.Place, spot.Place) }) && r.isEdited(spot.Place)
		isExact := spot.Name == r.need.Before.Name
		switch {
		case isDistinct && !isKept && (isBeside || declared[spot.Name] && guessed[spot.Place]):
			edits, err := r.key(spot.Place, spot.Name)
			r.note(spot.Place, edits, err)
		case spot.As != fact.Used:
		case guessed[spot.Place] && (declared[spot.Name] || isExact), isDistinct && !tied[spot.Place] && declared[spot.Name]:
			r.note(spot.Place, nil, unresolved)
		}
	}
}

func (r *renaming) isEdited(line fact.Place) bool {
	return slices.ContainsFunc(r.Edits, func(edit propose.Edit) bool {
		return edit.File == line.File && r.open(line.File).line(line.Line).holds(edit.Start)
	})
}
