package ir

import (
	"slices"
	"strings"
)

// Annotation is the last child of a Define, an Assign, a Param or a Member whose value, or object, is said to have a type.
// Evaluation passes over it. Its Text is the name of a class, with [] before it for a collection, or else empty.
const Annotation = OtherType + 1

// Annotate adds an Annotation behind the children that any of those nodes may have.
func (n *Node) Annotate(t *Type) *Node {
	const operands = 3
	n.Kids = append(append(n.Kids, make([]*Node, operands-len(n.Kids))...), Make(Annotation, t.flat()))
	return n
}

// Annotated returns the type that Annotate gave the node, or nil.
func (n *Node) Annotated() *Type {
	if last := n.Kid(max(0, len(n.Kids)-1)); last != nil && last.Op == Annotation {
		return unflattened(last.Text)
	}
	return nil
}

// Required is the type less its null. It is the type itself if more than one alternative is left.
func (t *Type) Required() *Type {
	if t.Form == UnionType {
		if rest := slices.DeleteFunc(slices.Clone(t.Args), func(part *Type) bool { return part.Form == NullType }); len(rest) == 1 {
			return rest[0].Required()
		}
	}
	return t
}

func (t *Type) flat() string {
	switch t = t.Required(); t.Form {
	case NamedType:
		return strings.TrimPrefix(t.Qualifier+"."+t.Name, ".")
	case ListType, MapType:
		return "[]" + t.Args[0].flat()
	}
	return ""
}

func unflattened(text string) *Type {
	if element, isList := strings.CutPrefix(text, "[]"); isList {
		return &Type{Form: ListType, Args: []*Type{unflattened(element)}}
	}
	if text == "" {
		return &Type{}
	}
	dot := strings.LastIndexByte(text, '.')
	return &Type{Form: NamedType, Qualifier: text[:max(dot, 0)], Name: text[dot+1:]}
}
