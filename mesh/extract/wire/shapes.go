package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var basicValues = map[ir.TypeForm]fact.Values{
	ir.StringType: fact.Strings, ir.NumberType: fact.Numbers, ir.IntegerType: fact.Integers, ir.BooleanType: fact.Booleans,
}

// valueOf describes a type as JSON holds it. name is the one that it is declared under, if any.
func (ts *Types) valueOf(t typed, name string) fact.Value {
	if t.Type == nil {
		return fact.Value{}
	}
	if ts.values[t.Type] == nil {
		ts.values[t.Type] = &fact.Value{}
		ts.describe(ts.values[t.Type], t, name)
		// A reference that was met within its own declaration is asked again.
		if t.Form == ir.NamedType {
			defer delete(ts.values, t.Type)
		}
	}
	return *ts.values[t.Type]
}

func (ts *Types) describe(v *fact.Value, t typed, name string) {
	switch t.Form {
	case ir.NamedType:
		*v = ts.namedValue(t, name)
	case ir.LiteralType:
		if v.Holds = basicValues[t.Args[0].Form]; v.Holds == fact.Strings {
			v.Enum = &fact.Enum{Name: name, Values: []fact.Word{{Text: t.Name, Place: t.place(t.Place)}}}
		}
	case ir.ListType:
		element := ts.valueOf(t.with(t.Args[0]), "")
		*v = fact.Value{Holds: fact.Lists, Items: element.Holds, Object: element.Object, Enum: element.Enum, Format: element.Format}
	case ir.MapType:
		element := ts.valueOf(t.with(t.Args[0]), "")
		*v = fact.Value{Holds: fact.Objects, Object: element.Object, Mapped: element.Holds, Format: element.Format}
	case ir.UnionType:
		var options []fact.Value
		for _, option := range t.Args {
			if option.Form != ir.NullType {
				options = append(options, ts.valueOf(t.with(option), ""))
			}
		}
		if *v = fact.Union(name, options); len(options) == 1 && name == "" {
			*v = options[0]
		}
		v.Nullable = v.Nullable || len(options) < len(t.Args)
	case ir.ObjectType:
		ts.describeObject(v, t, name)
	default:
		if v.Holds, v.Format = basicValues[t.Form], t.Format; t.Form == ir.StringType && name != "" && t.unit.Lang == ir.Go {
			v.Enum = ts.moduleOf(t.unit).constantsOf(name)
		}
	}
	if name != "" && ts.encodesItself(t, name) {
		if v.Holds, v.Items, v.Enum = 0, 0, nil; t.Form == ir.ObjectType && v.Object != nil {
			v.Object.Open, v.Object.Trust = true, fact.Inferred
		}
	}
}

func (ts *Types) encodesItself(t typed, name string) bool {
	if t.unit.Lang != ir.Go {
		return hasMethod(t, "serializ", "validat")
	}
	return slices.ContainsFunc([]string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}, func(method string) bool {
		return ts.moduleOf(t.unit).names[name+"."+method] != nil
	})
}

// hasMethod reports whether a Python class has a method with one of some parts in its name.
func hasMethod(t typed, parts ...string) bool {
	return t.unit.Lang == ir.Python && slices.ContainsFunc(t.Members, func(member ir.Property) bool {
		return member.Type.Form == ir.FuncType && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(member.Name, part) })
	})
}

func (ts *Types) namedValue(t typed, name string) fact.Value {
	if found := ts.declarationOf(t); found != nil {
		return ts.valueOf(found.typed, found.decl.Name)
	}
	if t.unit.Lang == ir.Go {
		return map[string]fact.Value{"time.Time": {Holds: fact.Strings, Format: "date-time"}, "time.Duration": {Holds: fact.Integers, Format: "int64"}}[t.Qualifier+"."+t.Name]
	}
	if len(t.Args) == 0 || !slices.Contains([]string{"Partial", "Required", "Readonly", "Pick", "Omit", "Extract"}, t.Name) {
		return fact.Value{}
	}
	// TypeScript's utility types.
	whole, keys := ts.valueOf(t.with(t.Args[0]), ""), ts.valueOf(t.with(t.Args[len(t.Args)-1]), "")
	if t.Name == "Extract" {
		return keys
	}
	if whole.Object == nil || (len(t.Args) > 1 && keys.Enum == nil) {
		return fact.Value{}
	}
	part := &fact.Shape{Name: name, Form: fact.Typed, Open: true, Place: t.place(t.Place)}
	for _, member := range whole.Object.Members {
		if len(t.Args) == 1 || (t.Name == "Pick") == slices.ContainsFunc(keys.Enum.Values, func(key fact.Word) bool { return key.Text == member.Name }) {
			member.Required, member.Optional = false, false
			part.Members = append(part.Members, member)
		}
	}
	return fact.Value{Holds: fact.Objects, Object: part}
}

func (ts *Types) describeObject(v *fact.Value, t typed, name string) {
	shape := &fact.Shape{Name: name, Form: fact.Typed, Open: t.Open, Place: t.place(t.Place)}
	if t.unit.Lang == ir.Go {
		shape.Form = fact.Tagged
	}
	v.Holds, v.Object = fact.Objects, shape
	ts.addMembers(shape, t, 0)
	if len(shape.Members) == 0 {
		*v = fact.Value{}
	}
}

// addMembers adds a type's own members, and then those that it inherits.
func (ts *Types) addMembers(shape *fact.Shape, t typed, hops int) {
	add := func(member fact.Member) {
		if !slices.ContainsFunc(shape.Members, func(other fact.Member) bool { return other.Name == member.Name }) {
			shape.Members = append(shape.Members, member)
		}
	}
	decl := ts.moduleOf(t.unit).names[shape.Name]
	isClass, isConverted := decl != nil && decl.decl.Kind == ir.DeclaresClass, hasMethod(t, "to_dict", "from_dict")
	for _, property := range t.Members {
		if isConverted && !property.Private {
			property.Wire, shape.Trust = cmp.Or(property.Wire, property.Name), fact.Inferred
		}
		if property.Wire == "" || property.Static || property.Type.Form == ir.FuncType {
			continue
		}
		member := fact.Member{Name: property.Wire, Value: ts.valueOf(t.with(property.Type), ""), Optional: property.Optional, Place: t.place(property.Place)}
		member.Help, member.Pointer = property.Help, t.unit.Lang == ir.Go && member.Nullable
		if t.unit.Lang != ir.Go {
			// A class sends a default other than None.
			member.Required, member.Optional = !member.Optional, member.Optional && (!isClass || member.Nullable)
		} else if property.Required {
			member.Required, member.Optional, member.Nullable = true, false, false
		} else if member.Optional {
			// A nil pointer is left out, and a struct never is.
			member.Optional, member.Nullable = member.Nullable || member.Holds != fact.Objects || member.Object == nil || property.Type.Form == ir.MapType, false
		}
		add(member)
	}
	for _, base := range t.Args {
		// A base may be in the middle of being described, so its declaration is read anew.
		if found := ts.declarationOf(pointee(t.with(base))); found != nil && found.Form == ir.ObjectType && hops < maxHops {
			ts.addMembers(shape, found.typed, hops+1)
			shape.Open = shape.Open || found.Open
			continue
		}
		inherited := cmp.Or(ts.valueOf(t.with(base), "").Object, &fact.Shape{Open: true})
		shape.Open = shape.Open || inherited.Open || len(inherited.Variants) > 0
		for _, member := range inherited.Members {
			add(member)
		}
	}
}

// pointee takes a Go pointer for what it points to.
func pointee(t typed) typed {
	if t.Type != nil && t.Form == ir.UnionType && t.unit.Lang == ir.Go {
		return t.with(t.Args[0])
	}
	return t
}
