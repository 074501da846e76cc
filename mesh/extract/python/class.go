package python

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var (
	// emptyBases give a class no members.
	emptyBases = []string{"object", "ABC", "Generic", "Protocol"}
	properties = []string{"property", "cached_property"}
	// These say what kind of member a function is, and are not called.
	memberMarks = append([]string{"staticmethod", "classmethod", "abstractmethod", "override", "setter", "deleter"}, properties...)
)

func basesOf(class *cst.Node) []*cst.Node {
	return slices.DeleteFunc(class.Child("superclasses").Parts(), func(base *cst.Node) bool {
		return base.Kind == "keyword_argument" || slices.Contains(emptyBases, lastName(base))
	})
}

// membersOf lists the statements of a class, with those that stand under an if.
func membersOf(block *cst.Node) []*cst.Node {
	var members []*cst.Node
	for _, n := range block.Parts() {
		if n.Broken || isMainGuard(n) {
			continue
		}
		switch n.Kind {
		case "if_statement", "elif_clause", "else_clause", "try_statement", "block":
			members = append(members, membersOf(n)...)
		case "expression_statement":
			members = append(members, n.First())
		default:
			members = append(members, n)
		}
	}
	return members
}

func (l *lowerer) class(n *cst.Node) *ir.Node {
	class := l.node(ir.Class, n.Child("name").Text, n, ir.Make(ir.List, "", each(basesOf(n), l.expr)...))
	if doc := l.docstring(n); doc != nil {
		class.Kids = append(class.Kids, ir.Make(ir.Field, "__doc__", nil, doc))
	}
	for _, member := range membersOf(n.Child("body")) {
		switch member, decorators := undecorated(member); {
		case namesOne(member):
			class.Kids = append(class.Kids, l.node(ir.Field, member.Child("left").Text, member, l.className(member.Child("type")), l.expr(member.Child("right"))))
		case member.Kind == "class_definition":
			class.Kids = append(class.Kids, l.node(ir.Field, member.Child("name").Text, member, nil, l.class(member)))
		case member.Kind == "function_definition" && !hasName(decorators, "overload"):
			class.Kids = append(class.Kids, l.method(member, decorators))
		}
	}
	return class
}

func (l *lowerer) method(n *cst.Node, decorators []*cst.Node) *ir.Node {
	fn := l.function(n)
	method := l.node(ir.Method, fn.Text, n, fn)
	switch first := fn.Kid(0).Kid(0); {
	case hasName(decorators, "staticmethod"):
		method.Op = ir.Static
	case hasName(decorators, properties...):
		method.Op = ir.Getter
	case hasName(decorators, "setter", "deleter"):
		method.Text = "set " + fn.Text
	case hasName(decorators, "classmethod") && first != nil && first.Text == "":
		first.Text = ir.ClassMethod
	}
	for _, decorator := range decorators {
		if !slices.Contains(memberMarks, lastName(decorator)) {
			method.Kids = append(method.Kids, l.decorator(decorator))
		}
	}
	return method
}
