package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (l *lowerer) call(c *syntax.CallExpr) *ir.Node {
	out := ir.Make(ir.Sequence, "")
	for _, assign := range c.Assigns {
		if len(c.Args) == 0 {
			out.Kids = append(out.Kids, l.assignment(ir.Assign, assign))
		} else {
			out.Kids = append(out.Kids, l.substitutions(assign.Value))
		}
	}
	if len(c.Args) == 0 {
		return out
	}
	lowered := l.builtin(c.Args[0].Lit(), c.Args[1:], c)
	if lowered == nil {
		lowered = l.node(ir.Command, "", c.Args[0], l.words(c.Args)...)
		if l.silent {
			lowered.Text = ir.Silent
		}
	}
	if len(out.Kids) == 0 {
		return lowered
	}
	out.Kids = append(out.Kids, lowered)
	return out
}

// builtin lowers a command that changes the shell's own state, or returns nil.
func (l *lowerer) builtin(command string, args []*syntax.Word, c *syntax.CallExpr) *ir.Node {
	switch command {
	case "exit":
		return ir.Make(ir.Abort, "")
	case "return":
		return ir.Make(ir.Return, "")
	case "break":
		return ir.Make(ir.Break, "")
	case "continue":
		return ir.Make(ir.Continue, "")
	case ":", "true", "false", "cd", "[", "test":
		return ir.Make(ir.Opaque, "", ir.Make(ir.List, "", l.words(args)...))
	case "shift":
		return l.shift(args, c)
	case "set":
		if len(args) > 0 && args[0].Lit() == "--" {
			return ir.Make(ir.Assign, "", arguments, ir.Make(ir.List, "", l.words(args[1:])...))
		}
	case "source", ".":
		if len(args) > 0 {
			return ir.Make(ir.Builtin, ir.Include, l.text(args[0]))
		}
	case "read", "mapfile", "readarray", "getopts", "unset":
		out := ir.Make(ir.Sequence, "")
		for _, arg := range args {
			if syntax.ValidName(arg.Lit()) {
				out.Kids = append(out.Kids, ir.Make(ir.Assign, "", name(arg.Lit()), l.node(ir.Opaque, arg.Lit(), arg)))
			}
		}
		return out
	case "echo", "printf":
		return l.print(command, args, c)
	case "alias":
		return l.alias(args)
	}
	return l.locate(command, args)
}

// locate lowers `command -v x` and `which x`, which print a path to x.
func (l *lowerer) locate(command string, args []*syntax.Word) *ir.Node {
	isLookup := (command == "which" && len(args) == 1) ||
		((command == "command" || command == "type") && len(args) == 2 && slices.Contains([]string{"-v", "-p", "-P"}, args[0].Lit()))
	if !isLookup {
		return nil
	}
	return l.print("echo", args[len(args)-1:], args[0])
}

func (l *lowerer) print(command string, args []*syntax.Word, c syntax.Node) *ir.Node {
	if command == "printf" && len(args) > 0 {
		if format := strings.TrimSpace(strings.TrimSuffix(strings.Trim(l.written(args[0]), `"'`), `\n`)); format != "%s" {
			return l.node(ir.Command, "", c, ir.Make(ir.Str, command), ir.Make(ir.Opaque, "", ir.Make(ir.List, "", l.words(args)...)))
		}
		args = args[1:]
	}
	words := ir.Make(ir.List, "", l.words(args)...)
	if l.silent {
		return ir.Make(ir.Opaque, "", words)
	}
	return l.node(ir.Builtin, ir.Print, c, words)
}

func (l *lowerer) written(n syntax.Node) string {
	return l.source.String()[l.base+int(n.Pos().Offset()) : l.base+int(n.End().Offset())]
}

// alias lowers `alias x='cmd args'` to a function that passes its arguments on.
func (l *lowerer) alias(args []*syntax.Word) *ir.Node {
	if len(args) != 1 || len(args[0].Parts) != 2 {
		return nil
	}
	head, ok := args[0].Parts[0].(*syntax.Lit)
	if !ok || !strings.HasSuffix(head.Value, "=") {
		return nil
	}
	words := ir.Make(ir.Builtin, ir.Fields, l.part(args[0].Parts[1], true))
	body := l.node(ir.Command, "", args[0], ir.Make(ir.Spread, "", words), ir.Make(ir.Spread, "", arguments))
	params := ir.Make(ir.List, "", l.node(ir.Param, "...", head, arguments))
	return ir.Make(ir.Assign, "", name(ir.ShellFunction+strings.TrimSuffix(head.Value, "=")), l.node(ir.Func, "", head, params, nil, body))
}

func (l *lowerer) shift(args []*syntax.Word, c *syntax.CallExpr) *ir.Node {
	count := "1"
	if len(args) > 0 {
		count = args[0].Lit()
	}
	// A loop that parses options leaves an unknown rest.
	if _, err := strconv.Atoi(count); err != nil || l.inLoop {
		l.shifted = l.inLoop
		return l.forgetArguments(c)
	}
	return ir.Make(ir.Assign, "", arguments, ir.Make(ir.Slice, "", arguments, ir.Make(ir.Num, count)))
}

func (l *lowerer) forgetArguments(at syntax.Node) *ir.Node {
	return ir.Make(ir.Assign, "", arguments, l.node(ir.Opaque, "$@", at))
}

func (l *lowerer) declaration(c *syntax.DeclClause) *ir.Node {
	op := ir.Define
	if c.Variant.Value == "export" || c.Variant.Value == "readonly" {
		op = ir.Assign
	}
	out := ir.Make(ir.Sequence, "")
	byReference := false
	for _, assign := range c.Args {
		switch {
		case assign.Name == nil:
			option := assign.Value.Lit()
			byReference = byReference || strings.Contains(option, "n")
			if strings.Contains(option, "g") {
				op = ir.Assign
			}
		case byReference:
			out.Kids = append(out.Kids, ir.Make(ir.Builtin, ir.Refer, ir.Make(ir.Str, assign.Name.Value), l.substitutions(assign.Value)))
		case !assign.Naked || op == ir.Define:
			out.Kids = append(out.Kids, l.assignment(op, assign))
		}
	}
	return out
}

func (l *lowerer) assignment(op ir.Op, a *syntax.Assign) *ir.Node {
	variable := l.node(ir.Name, a.Name.Value, a)
	if position := literalIndex(a.Index); position != nil && a.Array == nil && !a.Append {
		asArray := ir.Make(op, "", variable, ir.Make(ir.List, "", ir.Make(ir.Spread, "", variable)))
		return ir.Make(ir.Sequence, "", asArray, ir.Make(ir.Assign, "", ir.Make(ir.Index, "", variable, position), l.substitutions(a.Value)))
	}
	var value *ir.Node
	switch {
	case a.Array != nil || a.Index != nil:
		value = ir.Make(ir.List, "")
		if a.Append || a.Index != nil {
			value.Kids = append(value.Kids, ir.Make(ir.Spread, "", variable))
		}
		if a.Array == nil {
			value.Kids = append(value.Kids, l.substitutions(a.Value))
			break
		}
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				value.Kids = append(value.Kids, l.word(element.Value))
			}
		}
	case a.Append:
		value = ir.Make(ir.Concat, "", variable, l.substitutions(a.Value))
	case a.Value != nil:
		value = l.text(a.Value)
	default:
		value = ir.Make(ir.Nil, "")
	}
	return ir.Make(op, "", variable, value)
}
