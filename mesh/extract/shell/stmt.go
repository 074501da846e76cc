package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var (
	subject = name("(case)")
	outputs = []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.DplOut, syntax.RdrAll}
)

func (l *lowerer) statements(list []*syntax.Stmt) *ir.Node {
	sequence := ir.Make(ir.Sequence, "")
	for _, s := range list {
		sequence.Kids = append(sequence.Kids, l.stmt(s))
	}
	return sequence
}

func (l *lowerer) stmt(s *syntax.Stmt) *ir.Node {
	silent := l.silent
	defer func() { l.silent = silent }()
	var inputs []*ir.Node
	for _, redirect := range s.Redirs {
		toStdout := redirect.N == nil || redirect.N.Value == "1"
		l.silent = l.silent || (toStdout && slices.Contains(outputs, redirect.Op))
		if redirect.Word.Lit() == "" {
			inputs = append(inputs, l.text(redirect.Word))
		}
		if redirect.Hdoc != nil {
			inputs = append(inputs, l.hereDocument(redirect.Hdoc, s.Cmd))
		}
	}
	lowered := l.command(s.Cmd)
	if s.Background {
		lowered = ir.Make(ir.Subshell, "", lowered)
	}
	if len(inputs) > 0 {
		return ir.Make(ir.Sequence, "", append(inputs, lowered)...)
	}
	return lowered
}

// hereDocument lowers the input of a command, which is code if that command ends in a shell.
func (l *lowerer) hereDocument(document *syntax.Word, reader syntax.Command) *ir.Node {
	text := l.parts(document, document.Parts, true)
	if call, ok := reader.(*syntax.CallExpr); ok {
		for _, word := range slices.Backward(call.Args) {
			if IsShell(word.Lit()) {
				return l.node(ir.Command, ir.Silent, document, ir.Make(ir.Str, "sh"), ir.Make(ir.Str, "-c"), text)
			}
			if !strings.HasPrefix(word.Lit(), "-") {
				break
			}
		}
	}
	return text
}

// substitutions lowers a word for the commands that it runs.
func (l *lowerer) substitutions(word *syntax.Word) *ir.Node {
	if word == nil {
		return nil
	}
	return l.text(word)
}

func (l *lowerer) command(c syntax.Command) *ir.Node {
	switch c := c.(type) {
	case *syntax.CallExpr:
		return l.call(c)
	case *syntax.DeclClause:
		return l.declaration(c)
	case *syntax.Block:
		return l.statements(c.Stmts)
	case *syntax.Subshell:
		return ir.Make(ir.Subshell, "", l.statements(c.Stmts))
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return l.stmt(c.Stmt)
		}
	case *syntax.ArithmCmd, *syntax.LetClause:
		return l.effects("", c)
	case *syntax.TestClause:
		return l.test(c.X)
	case *syntax.FuncDecl:
		return l.function(c)
	case *syntax.BinaryCmd:
		return l.binary(c)
	case *syntax.IfClause:
		return l.branch(c)
	case *syntax.CaseClause:
		return l.cases(c)
	case *syntax.WhileClause:
		return l.looping(c, func() *ir.Node {
			return ir.Make(ir.Loop, "", ir.Make(ir.Opaque, "", l.statements(c.Cond)), l.statements(c.Do))
		})
	case *syntax.ForClause:
		return l.looping(c, func() *ir.Node { return l.forLoop(c) })
	}
	return nil
}

func (l *lowerer) function(c *syntax.FuncDecl) *ir.Node {
	if c.Name == nil {
		return nil
	}
	inner := &lowerer{source: l.source, base: l.base}
	params := ir.Make(ir.List, "", l.node(ir.Param, "...", c, arguments))
	return ir.Make(ir.Assign, "", name(ir.ShellFunction+c.Name.Value), l.node(ir.Func, c.Name.Value, c, params, nil, inner.stmt(c.Body)))
}

func (l *lowerer) binary(c *syntax.BinaryCmd) *ir.Node {
	switch c.Op {
	case syntax.AndStmt:
		return ir.Make(ir.If, "", l.condition(c.X), l.stmt(c.Y))
	case syntax.OrStmt:
		return ir.Make(ir.If, "", l.condition(c.X), nil, l.stmt(c.Y))
	}
	silent := l.silent
	l.silent = true
	producer := l.stmt(c.X)
	l.silent = silent
	return ir.Make(ir.Sequence, "", ir.Make(ir.Subshell, "", producer), l.stmt(c.Y))
}

func (l *lowerer) branch(c *syntax.IfClause) *ir.Node {
	if len(c.Cond) == 0 {
		return l.statements(c.Then)
	}
	var otherwise *ir.Node
	if c.Else != nil {
		otherwise = l.branch(c.Else)
	}
	last := len(c.Cond) - 1
	return ir.Make(ir.Sequence, "", l.statements(c.Cond[:last]), ir.Make(ir.If, "", l.condition(c.Cond[last]), l.statements(c.Then), otherwise))
}

func (l *lowerer) cases(c *syntax.CaseClause) *ir.Node {
	var cases []ir.Case
	value, tested := l.text(c.Word), subject
	if value.Op == ir.Name || value.Op == ir.Index {
		tested = value // so that it is plain which variable each arm depends on
	}
	for _, item := range c.Items {
		arm := ir.Case{Body: l.statements(item.Stmts)}
		for _, pattern := range item.Patterns {
			arm.Tests = append(arm.Tests, ir.Make(ir.Builtin, ir.Matches, tested, l.text(pattern)))
		}
		cases = append(cases, arm)
	}
	return ir.Make(ir.Sequence, "", ir.Make(ir.Define, "", subject, value), ir.Switch(cases))
}

func (l *lowerer) looping(c syntax.Node, lower func() *ir.Node) *ir.Node {
	outer := l.inLoop
	l.inLoop, l.shifted = true, false
	loop := lower()
	if l.inLoop = outer; l.shifted {
		// One turn stands for all, so it must not see just the first argument.
		return ir.Make(ir.Sequence, "", l.forgetArguments(c), loop)
	}
	return loop
}

func (l *lowerer) forLoop(c *syntax.ForClause) *ir.Node {
	words, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return ir.Make(ir.Loop, "", nil, l.statements(c.Do))
	}
	collection := arguments
	if words.InPos.IsValid() {
		collection = ir.Make(ir.List, "", l.words(words.Items)...)
	}
	element := name("(element)")
	body := l.statements(c.Do)
	body.Kids = append([]*ir.Node{ir.Make(ir.Assign, "", name(words.Name.Value), element)}, body.Kids...)
	return ir.Make(ir.Range, "", nil, element, collection, body)
}
