package eval

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// maxSourced bounds scripts that source one another.
const maxSourced = 64

// command runs a shell command: a function of the script, or a program that the model sees.
func (m *Machine) command(s *scope, n *ir.Node) Value {
	call := &Call{Args: m.items(s, n.Kids), Place: s.place(n), Lang: ir.Shell, Node: n}
	name, _ := Const(call.Arg(0))
	if cell := m.lookup(s, ir.ShellFunction+name); cell != nil {
		if fn, ok := cell.value.(*Func); ok {
			// A shell function sees its caller's locals.
			callee := &Func{node: fn.node, scope: &scope{parent: s, file: fn.scope.file}}
			call.Args = call.Rest(1)
			if n.Text == ir.Silent {
				m.define(callee.scope, ir.Output, &Text{})
			}
			if !m.running(fn.node) {
				m.inline(callee, call)
			}
			return &Unknown{}
		}
	}
	m.model.Call(m, call)
	if cell := m.lookup(s, ir.Output); cell != nil && n.Text != ir.Silent {
		m.store(cell, Concat(cell.value, &Unknown{Place: call.Place}))
	}
	return &Unknown{}
}

func (m *Machine) running(fn *ir.Node) bool {
	for f := m.frame; f != nil; f = f.parent {
		if f.fn != nil && f.fn.node == fn {
			return true
		}
	}
	return false
}

func (m *Machine) shellBuiltin(s *scope, n *ir.Node) Value {
	if n.Text == ir.Output {
		return m.output(s, n)
	}
	args := m.values(s, n.Kids)
	switch n.Text {
	case ir.Fields:
		if list, ok := args[0].(*List); ok {
			return m.NewList(words(joinText(list.Items(), Literal(" ", s.place(n)))))
		}
		return m.NewList(words(args[0]))
	case ir.Joined:
		return joinText(m.spread(s, args[0]), Literal(" ", s.place(n)))
	case ir.Count:
		return length(args[0])
	case ir.Compare:
		return compareNumbers(args)
	case ir.Matches:
		text, known := Const(args[0])
		pattern, patternKnown := Const(args[1])
		// Unlike a path's, a case pattern's star crosses slashes.
		matches, err := path.Match(strings.ReplaceAll(pattern, "/", "\x01"), strings.ReplaceAll(text, "/", "\x01"))
		if patternKnown && err == nil && (known || pattern == "*") {
			return Bool(matches)
		}
	case ir.Print:
		if cell := m.lookup(s, ir.Output); cell != nil {
			m.store(cell, Concat(cell.value, joinText(m.spread(s, args[0]), Literal(" ", s.place(n))), Literal("\n", s.place(n))))
		}
	case ir.Refer:
		m.refer(s, args[0], args[1])
	case ir.Include:
		m.include(s, ToText(args[0]).String())
	}
	return &Unknown{}
}

// refer evaluates `local -n name=target`.
func (m *Machine) refer(s *scope, name, target Value) {
	alias, _ := Const(name)
	original, _ := Const(target)
	if cell := m.lookup(s, original); cell != nil && s.parent != nil {
		s.vars = append(s.vars, variable{alias, cell})
	} else {
		m.define(s, alias, &Unknown{Name: alias})
	}
}

func compareNumbers(args []Value) Value {
	var numbers [2]float64
	for i, v := range args[1:] {
		text, _ := Const(v)
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return &Unknown{}
		}
		numbers[i] = number
	}
	op, _ := Const(args[0])
	if op == "==" {
		return Bool(numbers[0] == numbers[1])
	}
	return calculate(op, numbers[0], numbers[1])
}

// output evaluates $(...): what echo printed, unless a program had a say in it.
func (m *Machine) output(s *scope, n *ir.Node) Value {
	inner := s.child()
	var printed Value
	m.isolated(func() {
		m.define(inner, ir.Output, &Text{})
		m.exec(inner, n.Kid(0))
		printed = inner.own(ir.Output).value
	})
	text := &Text{Pieces: slices.Clone(ToText(printed).Pieces)}
	// The shell drops the last newline of whichever path ran.
	for i := range text.Pieces {
		if text.Pieces[i].Text == "\n" && !slices.ContainsFunc(text.Pieces[i+1:], func(p Piece) bool { return p.Guard.agrees(text.Pieces[i].Guard) }) {
			text.Pieces[i].Text = ""
		}
	}
	if !slices.ContainsFunc(text.Pieces, func(p Piece) bool { return strings.TrimSpace(p.Text) != "" }) {
		return &Unknown{Place: s.place(n)}
	}
	return text
}

// include runs a sourced script in the current shell.
func (m *Machine) include(s *scope, spec string) {
	key, ok := m.loader.Resolve(s.file.unit, spec)
	mod := s.file.module
	if !ok || len(mod.files) > maxSourced {
		return
	}
	for _, unit := range m.loader.Units(key) {
		if !slices.ContainsFunc(mod.files, func(f *fileScope) bool { return f.unit.Path == unit.Path }) {
			m.statements(mod.add(unit).top, unit.Body)
		}
	}
}
