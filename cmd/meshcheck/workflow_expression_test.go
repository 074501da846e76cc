package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// contexts holds what a workflow's expressions can name, such as inputs.config. Every value is text.
type contexts map[string]string

func (c contexts) with(prefix string, values map[string]string) contexts {
	all := maps.Clone(c)
	for name, value := range values {
		all[prefix+name] = value
	}
	return all
}

// expand fills in each ${{ }}.
func (c contexts) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(found string) string { return c.evaluate(found[3 : len(found)-2]) })
}

func (c contexts) expandAll(texts map[string]string) map[string]string {
	values := map[string]string{}
	for name, text := range texts {
		values[name] = c.expand(text)
	}
	return values
}

// allows judges an `if`, which needs all before it to have passed unless it says otherwise.
func (c contexts) allows(condition string, hasPassed bool) bool {
	if !hasPassed && !strings.Contains(condition, "always()") && !strings.Contains(condition, "cancelled()") {
		return false
	}
	return condition == "" || truthy(c.evaluate(strings.Trim(condition, "${} ")))
}

func truthy(value string) bool { return value != "" && value != "false" }

// evaluate turns names and quoted text into Go strings, which leaves a Go expression.
func (c contexts) evaluate(expression string) string {
	tree, err := parser.ParseExpr(regexp.MustCompile(`'[^']*'|\w+\.[\w.-]+|\d+`).ReplaceAllStringFunc(expression, func(word string) string {
		if word[0] > '9' {
			return strconv.Quote(c[word])
		}
		return strconv.Quote(strings.Trim(word, "'"))
	}))
	if err != nil {
		panic(expression + ": " + err.Error())
	}
	return valueOf(tree)
}

func valueOf(node ast.Expr) string {
	switch n := node.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(n.Value)
		return text
	case *ast.UnaryExpr:
		return strconv.FormatBool(!truthy(valueOf(n.X)))
	case *ast.BinaryExpr:
		left, right := valueOf(n.X), valueOf(n.Y)
		if n.Op == token.EQL || n.Op == token.NEQ {
			return strconv.FormatBool((left == right) == (n.Op == token.EQL))
		} else if truthy(left) == (n.Op == token.LOR) {
			return left
		}
		return right
	case *ast.CallExpr:
		switch name := n.Fun.(*ast.Ident).Name; name {
		case "always", "cancelled":
			return strconv.FormatBool(name == "always")
		case "startsWith":
			return strconv.FormatBool(strings.HasPrefix(valueOf(n.Args[0]), valueOf(n.Args[1])))
		case "fromJSON":
			return valueOf(n.Args[0])
		}
	}
	panic("a workflow uses an expression that this runner does not know")
}
