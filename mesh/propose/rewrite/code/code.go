// Package code gives TypeScript, JavaScript, Python, Go and shell one syntax tree, with just the roles that an edit needs.
package code

import (
	"iter"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Role is what a node is, whatever its language.
type Role uint8

// The roles.
const (
	Other Role = iota
	Name
	Text
	// Array and Arguments have their elements for Kids. The words of a shell's command are Arguments.
	Array
	Arguments
	// Call has what is called, and then its Arguments.
	Call
	// Binding has a name first and its value last.
	Binding
	// Plain runs what it holds, once and on no condition.
	Plain
	Import
)

// Node is a part of a file. Its offsets are the file's.
type Node struct {
	Lang ir.Lang
	Role Role
	// Kind is its parser's name for it.
	Kind        string
	IsStatement bool
	Start, End  int
	Source      string
	Parent      *Node
	Kids        []*Node
}

// Parse reads the code between two offsets of a file, and as much of it as it can.
func Parse(lang ir.Lang, text string, start, end int) *Node {
	root := &Node{Lang: lang, Start: start, End: end, Source: text[start:end]}
	switch lang {
	case ir.Go:
		root.readGo()
	case ir.Shell:
		root.readShell()
	default:
		root.readScript()
	}
	return root
}

// add appends a child, given its offsets in root.
func (n *Node) add(root *Node, kind string, start, end int) *Node {
	end = max(0, min(end, len(root.Source)))
	start = max(0, min(start, end))
	kid := &Node{Lang: n.Lang, Role: roleOf(kind), Kind: kind, Start: root.Start + start, End: root.Start + end, Source: root.Source[start:end], Parent: n}
	n.Kids = append(n.Kids, kid)
	return kid
}

func roleOf(kind string) Role {
	switch kind {
	case "identifier", "type_identifier", "property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "Ident":
		return Name
	case "string", "template_string", "DblQuoted", "SglQuoted":
		return Text
	case "array", "list", "tuple", "ArrayExpr":
		return Array
	case "arguments", "argument_list":
		return Arguments
	case "call_expression", "call", "CallExpr":
		return Call
	case "variable_declarator", "assignment_expression", "augmented_assignment_expression", "assignment", "augmented_assignment", "pair",
		"public_field_definition", "enum_assignment", "AssignStmt", "ValueSpec", "KeyValueExpr", "Assign":
		return Binding
	case "expression_statement", "lexical_declaration", "variable_declaration", "DeclStmt", "GenDecl", "DeclClause", "Stmt":
		return Plain
	case "import_statement", "import_from_statement", "export_clause":
		return Import
	}
	return Other
}

// Holds reports whether an offset lies in the node, which may be nil.
func (n *Node) Holds(offset int) bool { return n != nil && n.Start <= offset && offset < n.End }

// At returns the innermost node around an offset.
func (n *Node) At(offset int) *Node {
	if at := slices.IndexFunc(n.Kids, func(kid *Node) bool { return kid.Holds(offset) }); at >= 0 {
		return n.Kids[at].At(offset)
	}
	return n
}

// Up returns the node or its nearest ancestor that is wanted, or nil.
func (n *Node) Up(wanted func(*Node) bool) *Node {
	for n != nil && !wanted(n) {
		n = n.Parent
	}
	return n
}

// In returns the node or its nearest ancestor with one of the roles, within its statement, or nil.
func (n *Node) In(roles ...Role) *Node {
	if found := n.Up(func(n *Node) bool { return n.IsStatement || slices.Contains(roles, n.Role) }); found != nil && slices.Contains(roles, found.Role) {
		return found
	}
	return nil
}

// Statement returns the statement that the node is part of, or nil.
func (n *Node) Statement() *Node { return n.Up(func(n *Node) bool { return n.IsStatement }) }

// IsUnconditional reports whether the node runs whenever its statement does.
func (n *Node) IsUnconditional() bool {
	return n.Up(func(n *Node) bool { return n.IsStatement || n.Role == Other }).Role != Other
}

// All visits the node and all below it.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.walk(yield) } }

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.walk(yield) })
}

// Callee returns what a list of arguments is given to, or "".
func (n *Node) Callee() string {
	switch {
	case n == nil || n.Role != Arguments || n.Parent.Role != Call:
		return ""
	case n.Lang == ir.Shell:
		return n.Kids[0].Source
	}
	return n.Parent.Kids[0].Source
}

// Bound returns the name that a Binding, which may be nil, sets.
func (n *Node) Bound() string {
	if n == nil || n.Role != Binding || len(n.Kids) == 0 {
		return ""
	}
	return strings.Trim(n.Kids[0].Source, `"'`)
}

// IsSet reports whether the node is a name in what is assigned to or counted up.
func (n *Node) IsSet() bool {
	around := n.Up(func(n *Node) bool {
		return n.Role == Binding || n.Kind == "update_expression" || n.Kind == "IncDecStmt"
	})
	return n.Role == Name && around != nil && around.Kind != "pair" && (len(around.Kids) == 1 || n.End <= around.Kids[len(around.Kids)-1].Start)
}

// Into returns the variable that a list is assigned or appended to, or "".
func (n *Node) Into() string {
	callee, around := n.Callee(), n.Parent
	switch {
	case n.Role == Array && around.Role == Binding:
		return around.Bound()
	case n.Role == Array && strings.HasSuffix(around.Callee(), ".extend"):
		return strings.TrimSuffix(around.Callee(), ".extend")
	case n.Lang == ir.Go && callee == "append" && len(around.Kids) > 2 && around.Kids[1].Source == around.Parent.Bound():
		return around.Parent.Bound()
	case n.Lang == ir.Script && strings.HasSuffix(callee, ".push"), n.Lang == ir.Python && strings.HasSuffix(callee, ".append"):
		return callee[:strings.LastIndexByte(callee, '.')]
	}
	return ""
}

// Append spells the statement that adds elements to the variable which a list goes Into.
func (n *Node) Append(elements []string) string {
	variable, list := n.Into(), strings.Join(elements, ", ")
	switch {
	case n.Lang == ir.Shell:
		return variable + "+=(" + strings.Join(elements, " ") + ")"
	case n.Lang == ir.Go:
		return variable + " = append(" + variable + ", " + list + ")"
	case n.Lang == ir.Script && strings.HasSuffix(n.Statement().Source, ";"):
		return variable + ".push(" + list + ");"
	case n.Lang == ir.Script:
		return variable + ".push(" + list + ")"
	case len(elements) == 1 && !strings.HasPrefix(list, "*"):
		return variable + ".append(" + list + ")"
	}
	return variable + ".extend([" + list + "])"
}

// Operands returns the values that fill a format string's verbs or braces in their order, or nil.
func (n *Node) Operands() []*Node {
	around := n.Parent
	switch {
	case n.Lang == ir.Go && strings.HasSuffix(around.Callee(), "f"):
		return around.Kids[slices.Index(around.Kids, n)+1:]
	case around.Kind == "binary_operator" && around.Kids[0] == n && around.Kids[1].Kind == "tuple":
		return around.Kids[1].Kids
	case around.Kind == "attribute" && around.Kids[1].Source == "format" && around.Parent.Role == Call:
		return around.Parent.Kids[1].Kids
	}
	return nil
}
