package eval

import "github.com/meshcheck/meshcheck/mesh/extract/ir"

// isOfType answers a type assertion or a case of a type switch.
func (m *Machine) isOfType(s *scope, v Value, typ *ir.Node) Value {
	ref := typeRef{s, typ}
	if have, want := basicKind(v), basicKindOf(ref); have != "" && want != "" {
		// Lists and numbers come in many types.
		if have != want || have == "bool" || (have == "string" && dynamicType(v) == nil) {
			return Bool(have == want)
		}
	}
	if ref.is(ir.PointerTo) {
		ref = ref.element()
	}
	wanted := m.newStruct(ref)
	if o := AsObject(v); o != nil && wanted != nil && !o.Open {
		if wanted.Kind == "" {
			return Bool(wanted.typ == o.typ)
		}
		if wanted.Kind == o.Kind {
			return Bool(true)
		}
	}
	return &Unknown{}
}

func basicKind(v Value) string {
	switch v.(type) {
	case Bool:
		return "bool"
	case *Text:
		return "string"
	case Number:
		return "number"
	case *List:
		return "list"
	}
	return ""
}

var numberTypes = setOf("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64")

func basicKindOf(ref typeRef) string {
	switch {
	case ref.is(ir.ListOf):
		return "list"
	case ref.is(ir.Name) && (ref.node.Text == "bool" || ref.node.Text == "string"):
		return ref.node.Text
	case ref.is(ir.Name) && numberTypes[ref.node.Text], ref.is(ir.Member) && ref.node.Text == "Duration":
		return "number"
	}
	return ""
}
