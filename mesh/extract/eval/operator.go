package eval

import (
	"math"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// truth says whether v counts as true, if that is the same on every path.
func truth(v Value) (holds, known bool) {
	switch v := v.(type) {
	case *Unknown:
		return false, false
	case Nil:
		return false, true
	case Bool:
		return bool(v), true
	case Number:
		return v != 0, true
	case *Text:
		if slices.ContainsFunc(v.Pieces, func(p Piece) bool { return p.Text != "" && len(p.Guard) == 0 }) {
			return true, true
		}
		_, known = Const(v)
		return false, known
	case *Object:
		return true, !v.Param
	case Choice:
		return agreed(v, truth)
	}
	return true, true
}

// agreed returns the answer that test gives for every alternative.
func agreed(choice Choice, test func(Value) (bool, bool)) (holds, known bool) {
	for i, alt := range choice {
		answer, sure := test(alt.Value)
		if !sure || (i > 0 && answer != holds) {
			return false, false
		}
		holds = answer
	}
	return holds, true
}

func negate(v Value) Value {
	if holds, known := truth(v); known {
		return Bool(!holds)
	}
	if u, ok := v.(*Unknown); ok {
		return &Unknown{inverse: u}
	}
	return &Unknown{}
}

func (m *Machine) unary(s *scope, n *ir.Node) Value {
	if n.Text == "&" {
		return m.address(s, n.Kid(0))
	}
	v := m.eval(s, n.Kid(0))
	switch n.Text {
	case "!":
		return negate(v)
	case "-":
		if number, ok := v.(Number); ok {
			return -number
		}
	case "^", "~":
		if number, ok := asNumber(v); ok {
			return Number(^int64(number))
		}
	case "*":
		return m.each(v, func(v Value) Value {
			switch v := v.(type) {
			case Pointer:
				return v.cell.value
			case *Object:
				return Struct{v}
			}
			return v
		})
	}
	return &Unknown{Place: s.place(n)}
}

func (m *Machine) address(s *scope, operand *ir.Node) Value {
	var cell *Cell
	var v Value
	switch operand.Op {
	case ir.Name:
		cell, v = m.lookup(s, operand.Text), m.eval(s, operand)
	case ir.Member:
		holder := m.eval(s, operand.Kid(0))
		v = m.member(s, holder, operand.Text, operand)
		if o := AsObject(holder); o != nil {
			cell = m.field(m.owner(o, operand.Text), operand.Text)
		} else if mod, ok := holder.(*Module); ok {
			cell = m.export(mod, operand.Text, askedFor{})
		}
	default:
		v = m.eval(s, operand)
	}
	if held, ok := v.(Struct); ok {
		return held.Object
	}
	if cell == nil {
		cell = m.newCell(v)
	} else if cell.value == nil {
		cell.value = v
	}
	return Pointer{cell}
}

func (m *Machine) binary(s *scope, n *ir.Node) Value {
	if n.Text == "&&" || n.Text == "||" {
		return m.operands(s, n, func(left Value, operand func(int) Value) Value {
			if s.lang() == ir.Python && hasSize(left) {
				return m.logicalBySize(n.Text == "||", left, func() Value { return operand(1) })
			}
			return m.logical(n.Text == "||", left, func() Value { return operand(1) })
		})
	}
	left := m.eval(s, n.Kid(0))
	right := func() Value { return m.eval(s, n.Kid(1)) }
	switch n.Text {
	case "in":
		return hasOwn(right(), left)
	case "??":
		return m.coalesce(left, right)
	case "==":
		return equals(left, right(), s.lang())
	case "!=":
		return negate(equals(left, right(), s.lang()))
	}
	if s.lang() == ir.Python {
		return m.pythonOperator(n.Text, left, right())
	}
	return arithmetic(n.Text, left, right())
}

// hasOwn evaluates a script's `key in holder`, where the holder is a plain object.
func hasOwn(holder, key Value) Value {
	if o := AsObject(holder); o == nil || o.typ != nil || o.Kind != "" {
		return &Unknown{}
	}
	return has(holder, key)
}

// logical evaluates && and ||, which yield one of their operands.
func (m *Machine) logical(isOr bool, left Value, right func() Value) Value {
	var second Value
	result := m.conditional(left, func(arm int) Value {
		switch {
		case (arm == 0) != isOr:
			second = right()
			return second
		case isOr:
			return m.without(left, func(v Value) bool { holds, known := truth(v); return known && !holds })
		}
		return Bool(false)
	})
	a, aOK := left.(*Unknown)
	b, bOK := second.(*Unknown)
	switch {
	case !aOK || !bOK:
	case isOr && a.Subject != nil && a.Subject == b.Subject:
		return &Unknown{Subject: a.Subject, Equals: slices.Concat(a.Equals, b.Equals)}
	case !isOr && b.Subject != nil:
		return &Unknown{Subject: b.Subject, Equals: b.Equals}
	}
	return result
}

// coalesce yields v, or the fallback on the paths where v is nil.
func (m *Machine) coalesce(v Value, fallback func() Value) Value {
	isNil := func(v Value) bool { _, ok := v.(Nil); return ok }
	if isNil(v) {
		return fallback()
	}
	mayBeNil := slices.ContainsFunc(Alternatives(v), func(alt Value) bool {
		_, unknown := alt.(*Unknown)
		return unknown || isNil(alt)
	})
	if !mayBeNil {
		return v
	}
	return m.forkValue(m.newArms(2), func(arm int) Value {
		if arm == 0 {
			return m.without(v, isNil)
		}
		return fallback()
	})
}

// without drops the alternatives of v that a test has just ruled out.
func (m *Machine) without(v Value, ruledOut func(Value) bool) Value {
	alts := Alternatives(v)
	if kept := slices.DeleteFunc(slices.Clone(alts), ruledOut); len(kept) > 0 && len(kept) < len(alts) {
		return m.Either(kept...)
	}
	return v
}

func equals(a, b Value, lang ir.Lang) Value {
	if holds, known := equal(a, b, lang); known {
		return Bool(holds)
	}
	if _, ok := b.(*Unknown); ok {
		a, b = b, a
	}
	u, isUnknown := a.(*Unknown)
	word, isConst := Const(b)
	if !isUnknown || !isConst {
		return &Unknown{}
	}
	test := u.derive("=="+word, "", u.Place)
	if text, ok := b.(*Text); ok && test.Subject == nil {
		test.Subject, test.Equals = u, []Piece{{Text: word, Place: text.Place()}}
	}
	return test
}

func equal(a, b Value, lang ir.Lang) (holds, known bool) {
	if _, ok := b.(Choice); ok {
		a, b = b, a
	}
	if choice, ok := a.(Choice); ok {
		return agreed(choice, func(alt Value) (bool, bool) { return equal(alt, b, lang) })
	}
	if _, ok := a.(Nil); ok {
		a, b = b, a
	}
	if _, ok := b.(Nil); ok {
		return isZero(a, lang)
	}
	left, leftKnown := Const(a)
	right, rightKnown := Const(b)
	switch {
	case leftKnown && rightKnown:
		return left == right, true
	case leftKnown && left == "":
		return isZero(b, ir.Go)
	case rightKnown && right == "":
		return isZero(a, ir.Go)
	}
	if all[*Type]([]Value{a, b}, false) {
		return a == b, lang != ir.Go
	}
	x, xOK := a.(*Object)
	y, yOK := b.(*Object)
	return x == y, xOK && yOK && (x == y || (!x.Open && !y.Open))
}

// isZero compares v with Nil, which in Go stands for every zero value.
func isZero(v Value, lang ir.Lang) (holds, known bool) {
	switch v := v.(type) {
	case Nil:
		return true, true
	case Bool, Number, *Text:
		if lang == ir.Script || lang == ir.Python {
			return false, true
		}
	case *List:
		return false, slices.ContainsFunc(v.Items(), func(it Item) bool { return certain([]Item{it}) })
	}
	holds, known = truth(v)
	return !holds, known
}

func arithmetic(op string, a, b Value) Value {
	x, xOK := asNumber(a)
	y, yOK := asNumber(b)
	if op == "+" && all[Nil]([]Value{a, b}, false) {
		return Nil{}
	}
	if xOK && yOK {
		return calculate(op, x, y)
	}
	isText := func(v Value) bool { _, ok := v.(*Text); return ok }
	if op == "+" && slices.ContainsFunc(append(Alternatives(a), Alternatives(b)...), isText) {
		return Concat(a, b)
	}
	return &Unknown{Param: FromParam(a) || FromParam(b)}
}

func asNumber(v Value) (float64, bool) {
	_, isNil := v.(Nil)
	number, ok := v.(Number)
	return float64(number), ok || isNil
}

func calculate(op string, x, y float64) Value {
	switch op {
	case "+":
		return Number(x + y)
	case "-":
		return Number(x - y)
	case "*":
		return Number(x * y)
	case "<", "<=", ">", ">=":
		return Bool((op[0] == '<' && x < y) || (op[0] == '>' && x > y) || (strings.HasSuffix(op, "=") && x == y))
	case "<<":
		return Number(x * math.Exp2(y))
	case "|":
		return Number(int64(x) | int64(y))
	case "&^":
		return Number(int64(x) &^ int64(y))
	case "^":
		return Number(int64(x) ^ int64(y))
	case "&":
		return Number(int64(x) & int64(y))
	case "/":
		// Languages disagree on a remainder.
		if y != 0 && math.Mod(x, y) == 0 {
			return Number(x / y)
		}
	}
	return &Unknown{}
}
