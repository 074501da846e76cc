package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func (l *lowerer) words(list []*syntax.Word) []*ir.Node {
	nodes := make([]*ir.Node, len(list))
	for i, word := range list {
		nodes[i] = l.word(word)
	}
	return nodes
}

// word lowers a word of a command or an array, where it may become any number of words.
func (l *lowerer) word(w *syntax.Word) *ir.Node {
	if len(w.Parts) != 1 {
		return l.text(w)
	}
	switch part := w.Parts[0].(type) {
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if expansion, ok := part.Parts[0].(*syntax.ParamExp); ok && isWholeArray(expansion, "@") {
				return ir.Make(ir.Spread, "", l.array(expansion))
			}
		}
	case *syntax.ParamExp:
		if part.Exp != nil && part.Exp.Word != nil && isAlternate(part.Exp.Op) {
			return ir.Make(ir.Spread, "", l.alternate(part))
		}
		return ir.Make(ir.Spread, "", l.node(ir.Builtin, ir.Fields, part, l.parameter(part)))
	case *syntax.CmdSubst:
		return ir.Make(ir.Spread, "", l.node(ir.Builtin, ir.Fields, part, l.part(part, false)))
	}
	return l.text(w)
}

func isAlternate(op syntax.ParExpOperator) bool {
	return op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull
}

// alternate lowers an unquoted ${x:+words}, whose words keep their own quoting.
func (l *lowerer) alternate(p *syntax.ParamExp) *ir.Node {
	list := ir.Make(ir.List, "")
	if len(p.Exp.Word.Parts) == 1 && p.Exp.Word.Lit() == "" {
		list.Kids = append(list.Kids, l.word(p.Exp.Word))
	} else {
		list = l.node(ir.Builtin, ir.Fields, p, l.text(p.Exp.Word))
	}
	if isWholeArray(p, "@") {
		return list // the guard against `set -u`: an empty array adds nothing either way
	}
	return ir.Make(ir.Cond, "", l.variable(p), list, ir.Make(ir.List, ""))
}

// text lowers a word that stays one word.
func (l *lowerer) text(w *syntax.Word) *ir.Node { return l.parts(w, w.Parts, false) }

func (l *lowerer) parts(whole syntax.Node, parts []syntax.WordPart, quoted bool) *ir.Node {
	joined := l.node(ir.Concat, "", whole)
	for _, part := range parts {
		joined.Kids = append(joined.Kids, l.part(part, quoted))
	}
	if len(parts) == 1 {
		return joined.Kids[0]
	}
	return joined
}

func (l *lowerer) part(part syntax.WordPart, quoted bool) *ir.Node {
	switch part := part.(type) {
	case *syntax.Lit:
		escapes := "\n\\\"$`"
		if !quoted {
			escapes = ""
		}
		return l.literal(part.Pos().Offset(), part.End().Offset(), func(c byte) bool { return escapes == "" || strings.IndexByte(escapes, c) >= 0 })
	case *syntax.SglQuoted:
		end := part.End().Offset() - 1
		return l.literal(end-uint(len(part.Value)), end, func(byte) bool { return false })
	case *syntax.DblQuoted:
		return l.parts(part, part.Parts, true)
	case *syntax.ParamExp:
		return l.parameter(part)
	case *syntax.CmdSubst:
		inner := &lowerer{source: l.source, base: l.base}
		return l.node(ir.Builtin, ir.Output, part, inner.statements(part.Stmts))
	case *syntax.ProcSubst:
		return l.node(ir.Subshell, "", part, l.statements(part.Stmts))
	}
	return l.effects("", part)
}

// effects lowers something whose value is not worked out, for the commands it runs and the counters it changes.
func (l *lowerer) effects(variable string, of syntax.Node) *ir.Node {
	out := l.node(ir.Opaque, variable, of)
	changes := func(target syntax.ArithmExpr) {
		if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			out.Kids = append(out.Kids, ir.Make(ir.Assign, "", name(word.Lit()), l.node(ir.Opaque, word.Lit(), word)))
		}
	}
	syntax.Walk(of, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			out.Kids = append(out.Kids, l.part(n, true))
			return false
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				changes(n.X)
			}
		case *syntax.BinaryArithm:
			if n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn {
				changes(n.X)
			}
		}
		return true
	})
	return out
}

// literalIndex lowers the subscript of x[2], or returns nil for any other.
func literalIndex(index syntax.ArithmExpr) *ir.Node {
	if word, ok := index.(*syntax.Word); ok {
		if position, err := strconv.Atoi(word.Lit()); err == nil && position >= 0 {
			return ir.Make(ir.Num, word.Lit())
		}
	}
	return nil
}

// literal lowers the source between two offsets, cut at line ends, escapes and holes.
func (l *lowerer) literal(from, to uint, escapable func(byte) bool) *ir.Node {
	text := l.source.String()
	start, end := l.base+int(from), min(l.base+int(to), len(text))
	joined := &ir.Node{Op: ir.Concat, Place: l.source.At(start)}
	flush := func(upTo int) {
		if upTo > start {
			joined.Kids = append(joined.Kids, &ir.Node{Op: ir.Str, Text: text[start:upTo], Place: l.source.At(start)})
		}
		start = upTo
	}
	for i := start; i < end; i++ {
		switch {
		case text[i] == '\\' && i+1 < end && escapable(text[i+1]):
			flush(i)
			if i, start = i+1, i+1; text[i] == '\n' {
				start++
			}
		case text[i] == '\n' || text[i] == ' ':
			flush(i + 1) // the next word may come from another string
		case strings.HasPrefix(text[i:], fact.Hole) && l.source.Hole(i) != nil:
			flush(i)
			joined.Kids = append(joined.Kids, l.source.Hole(i))
			start += len(fact.Hole)
		}
	}
	flush(end)
	if len(joined.Kids) == 1 {
		return joined.Kids[0]
	}
	return joined
}

func isWholeArray(p *syntax.ParamExp, marks string) bool {
	if p.Param == nil || p.Length || p.Excl {
		return false
	}
	mark := p.Param.Value
	if index, ok := p.Index.(*syntax.Word); ok {
		mark = index.Lit()
	}
	return len(mark) == 1 && strings.Contains(marks, mark)
}

// array lowers "${x[@]}" or "$@" to the list itself.
func (l *lowerer) array(p *syntax.ParamExp) *ir.Node {
	list, first := l.node(ir.Name, p.Param.Value, p), 0
	if p.Index == nil {
		list.Text, first = ir.ShellArguments, 1
	}
	if p.Repl != nil {
		return l.node(ir.Opaque, list.Text, p)
	}
	if p.Slice == nil {
		return list
	}
	offset, _ := p.Slice.Offset.(*syntax.Word)
	if offset != nil && p.Slice.Length == nil {
		if skip, err := strconv.Atoi(offset.Lit()); err == nil && skip >= first {
			return ir.Make(ir.Slice, "", list, ir.Make(ir.Num, strconv.Itoa(skip-first)))
		}
	}
	return l.node(ir.Opaque, list.Text, p)
}

func (l *lowerer) variable(p *syntax.ParamExp) *ir.Node {
	if isWholeArray(p, "@*") {
		return l.node(ir.Builtin, ir.Joined, p, l.array(p))
	}
	if position, err := strconv.Atoi(p.Param.Value); err == nil && position > 0 {
		return l.node(ir.Index, "", p, arguments, ir.Make(ir.Num, strconv.Itoa(position-1)))
	}
	if p.Param.Value == "#" {
		return ir.Make(ir.Builtin, ir.Count, arguments)
	}
	if position := literalIndex(p.Index); position != nil {
		return l.node(ir.Index, "", p, l.node(ir.Name, p.Param.Value, p), position)
	}
	if p.Index != nil {
		return l.node(ir.Opaque, p.Param.Value, p)
	}
	return l.node(ir.Name, p.Param.Value, p)
}

func (l *lowerer) parameter(p *syntax.ParamExp) *ir.Node {
	switch {
	case p.Param == nil || p.Excl:
		return l.node(ir.Opaque, "", p)
	case p.Length && p.Index != nil:
		return ir.Make(ir.Builtin, ir.Count, name(p.Param.Value))
	case p.Length || p.Repl != nil || (p.Slice != nil && !isWholeArray(p, "@*")):
		return l.effects(p.Param.Value, p)
	case p.Exp == nil:
		return l.variable(p)
	}
	value, operand := l.variable(p), l.substitutions(p.Exp.Word)
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return ir.Make(ir.Binary, "||", value, operand)
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return ir.Make(ir.Assign, "", name(p.Param.Value), ir.Make(ir.Binary, "||", value, operand))
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return ir.Make(ir.Cond, "", value, operand, nil)
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value
	}
	return l.node(ir.Opaque, p.Param.Value, p, operand)
}
