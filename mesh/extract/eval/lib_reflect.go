package eval

import "strings"

const reflectValue = "reflect.Value"

// reflected is what a reflect.Value stands for: a struct, or one field of it.
type reflected struct {
	structure *Object
	field     string
}

// goReflect follows reflection on a struct's fields by name, which generic
// helpers use to copy a declaration. It returns nil for anything else.
func (m *Machine) goReflect(s *scope, c *Call) Value {
	wrap := func(r reflected) Value {
		o := m.NewObject(reflectValue)
		o.Data = r
		return o
	}
	if o := AsObject(c.Arg(0)); c.Path == "reflect.ValueOf" && o != nil && o.typ != nil && !o.isMap {
		return wrap(reflected{structure: o})
	}
	if !strings.HasPrefix(c.Path, reflectValue+".") || AsObject(c.Receiver) == nil {
		return nil
	}
	r, ok := AsObject(c.Receiver).Data.(reflected)
	if !ok {
		return nil
	}
	if r.field == "" {
		if c.Name == "Elem" {
			return c.Receiver
		}
		if name, known := Const(c.Arg(0)); known && c.Name == "FieldByName" {
			return wrap(reflected{m.owner(r.structure, name), name})
		}
		return nil
	}
	switch c.Name {
	case "IsValid":
		return Bool(m.fieldType(r.structure, r.field).node != nil)
	case "String", "Bool", "Int", "Interface":
		return m.objectMember(s, r.structure, r.field, c.Node)
	case "SetString", "SetBool", "SetInt":
		m.Set(r.structure, r.field, c.Arg(0))
		return Nil{}
	}
	return nil
}
