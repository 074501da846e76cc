package errcodes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// isSwitched reports whether a node is the operand of a switch or a match.
func isSwitched(n *ir.Node) bool { return textOf(n) == "(switch)" || textOf(n) == "(match)" }

type client struct {
	file string
	// lists holds the codes by what they are compared with, or by what lists them.
	lists   map[string][]fact.ErrorCode
	subject *ir.Node
}

// InCode lists the strings that a program compares with an error's code, and its constants, enums and unions of codes.
func InCode(file string, code *ir.File) (lists [][]fact.ErrorCode) {
	c := &client{file: file, lists: map[string][]fact.ErrorCode{}}
	code.Walk(c.visit)
	var union func(list string, t *ir.Type)
	union = func(list string, t *ir.Type) {
		if t.Form == ir.LiteralType {
			c.add(list, &ir.Node{Op: ir.Str, Text: t.Name, Place: t.Place}, fact.Loose)
		}
		for _, option := range t.Args {
			union(list, option)
		}
	}
	for _, decl := range code.Types {
		if decl.Type != nil && namesCodes(decl.Name, file) {
			union(decl.Name, decl.Type)
		} else if decl.Type != nil && isOfErrors(decl.Name) {
			for _, member := range decl.Type.Members {
				if contract.HoldsErrorCode(member.Name) && member.Type != nil {
					union(decl.Name, member.Type)
				}
			}
		}
	}
	for _, list := range slices.Sorted(maps.Keys(c.lists)) {
		lists = append(lists, c.lists[list])
	}
	return lists
}

func (c *client) add(list string, n *ir.Node, trust fact.Trust) {
	if n != nil && n.Op == ir.Concat && len(n.Kids) == 1 {
		n = n.Kid(0)
	}
	if n != nil && n.Op == ir.Str && contract.IsErrorCode(n.Text) {
		c.lists[list] = append(c.lists[list], fact.ErrorCode{Name: n.Text, Place: n.Place.In(c.file), As: fact.Used, Trust: trust})
	}
}

// addAll takes the strings of a value: itself, the elements of a list, or one side of a table.
func (c *client) addAll(list string, n *ir.Node, trust fact.Trust) {
	switch {
	case n == nil || n.Op == ir.Func:
	case n.Op == ir.Str || n.Op == ir.Concat:
		c.add(list, n, trust)
	case n.Op == ir.Pair && n.Kid(1) != nil && n.Kid(1).Op == ir.Str && contract.IsErrorCode(n.Kid(1).Text):
		c.add(list, n.Kid(1), trust)
	case n.Op == ir.Pair:
		c.add(list, n.Kid(0), trust)
	default:
		for _, kid := range n.Kids {
			c.addAll(list, kid, trust)
		}
	}
}

// codeOf names an expression that reads the code of an error, as err.code and body["error"] do, and returns "" for any other.
func (c *client) codeOf(n *ir.Node) string {
	if isSwitched(n) {
		n = c.subject
	}
	name, holder := textOf(n), n.Kid(0)
	switch {
	case n == nil || n.Op == ir.Str:
		return ""
	case n.Op == ir.Index:
		name = textOf(n.Kid(1))
	case n.Op == ir.Call && textOf(holder) == "get":
		name = textOf(n.Kid(1))
	case n.Op == ir.Call:
		name = textOf(holder)
	}
	if (contract.HoldsErrorCode(name) && name != "reason") || (isOfErrors(textOf(holder)) && hasWord(name, "type", "id", "reason")) || (isOfErrors(name) && hasWord(name, "code")) {
		return textOf(holder) + "." + name
	}
	return ""
}

func (c *client) visit(n *ir.Node) bool {
	first, second := n.Kid(0), n.Kid(1)
	switch {
	case (n.Op == ir.Define || n.Op == ir.Assign) && isSwitched(first):
		c.subject = second
	case n.Op == ir.Binary && (n.Text == "==" || n.Text == "!="):
		if list := cmp.Or(c.codeOf(first), c.codeOf(second)); list != "" {
			c.add(list, first, fact.Exact)
			c.add(list, second, fact.Exact)
		}
	case n.Op == ir.Builtin && n.Text == ir.Within && textOf(second) == "" && c.codeOf(first) != "":
		c.addAll(c.codeOf(first), second, fact.Exact)
	case n.Op == ir.Call && (textOf(first) == "includes" || textOf(first) == "has") && c.codeOf(second) != "":
		c.addAll(c.codeOf(second), first.Kid(0), fact.Exact)
	case n.Op == ir.Call && isOfErrors(textOf(first)) && hasWord(textOf(first), "is", "has"):
		for _, arg := range n.Kids[1:] {
			c.add(first.Text, arg, fact.Exact)
		}
	case (n.Op == ir.Define || n.Op == ir.Assign) && first != nil && first.Op == ir.Name && (namesCodes(first.Text, c.file) || namesCodes(textOf(n.Kid(2)), c.file)):
		if textOf(second) == "" {
			c.addAll(first.Text, second, fact.Loose)
		} else {
			c.add(textOf(n.Kid(2)), second, fact.Loose)
		}
	case n.Op == ir.Class && (namesCodes(n.Text, c.file) || isOfErrors(n.Text)):
		for _, member := range n.Kids[1:] {
			if (member.Op == ir.Static || member.Op == ir.Field) && (namesCodes(n.Text, c.file) || contract.HoldsErrorCode(member.Text)) {
				c.add("class", member.Kids[len(member.Kids)-1], fact.Loose)
			}
		}
	}
	return true
}
