package eval

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// genericKind is the Kind of a Python type such as list[int].
const genericKind = "typing.GenericAlias"

func isGeneric(origin *Unknown) bool {
	module, _, _ := strings.Cut(origin.Path, ".")
	return slices.Contains([]string{"typing", "typing_extensions", "list", "tuple"}, module)
}

// generic evaluates origin[key].
func (m *Machine) generic(origin *Unknown, key Value) Value {
	name := origin.Path[strings.LastIndexByte(origin.Path, '.')+1:]
	if _, several := key.(*List); !several {
		key = m.ListOf(key)
	}
	o := m.NewObject(genericKind)
	m.Set(o, "origin", Literal(name, origin.Place))
	m.Set(o, "args", key)
	return o
}

// Generic returns the "list" and the int of list[int]. The origin is "" for any other value.
func Generic(v Value) (origin string, args []Item) {
	if o := AsObject(v); o != nil && o.Kind == genericKind && len(Elements(o.Get("args"))) > 0 {
		origin, _ = Const(o.Get("origin"))
		return origin, Elements(o.Get("args"))
	}
	return "", nil
}

// EnumMembers lists the values of a Python enum, or returns nil if v is none.
func (m *Machine) EnumMembers(v Value) *List {
	class, ok := v.(*Type)
	if !ok || class.order == nil || !slices.ContainsFunc(class.underlying.Kid(0).Kids, func(base *ir.Node) bool { return strings.HasSuffix(base.Text, "Enum") }) {
		return nil
	}
	var members []Value
	for _, member := range class.underlying.Kids[1:] {
		if member.Op == ir.Field && member.Kid(1) != nil && !strings.HasPrefix(member.Text, "_") {
			members = append(members, class.statics.Get(member.Text))
		}
	}
	return m.ListOf(members...)
}

// fieldDefault returns the code of the default in a dataclass's field(…), which is run for each instance, or nil.
func fieldDefault(value *ir.Node) *ir.Node {
	if value == nil || value.Op != ir.Call || !strings.EqualFold(value.Kid(0).Text, "field") {
		return nil
	}
	for _, keyword := range value.Kids[len(value.Kids)-1].Kids {
		switch {
		case keyword == nil || keyword.Op != ir.Pair:
		case keyword.Kid(0).Text == "default":
			return keyword.Kid(1)
		case keyword.Kid(0).Text == "default_factory":
			return ir.Make(ir.Call, "", keyword.Kid(1))
		}
	}
	return nil
}
