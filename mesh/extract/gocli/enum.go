package gocli

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// checker is the function that accepts or refuses a flag's value: the Set of a flag.Value, or a Validator.
type checker struct {
	fn    eval.Value
	owner eval.Value // the flag.Value
}

// enumMember is where a flag keeps the words that its checker accepts.
const enumMember = "(enum)"

func (md *model) noteEnums() {
	m := md.actions.machine
	for flag, check := range md.checkers {
		var words []eval.Value
		for _, word := range check.enum(m) {
			words = append(words, eval.Literal(word, fact.Place{}))
		}
		if words != nil {
			m.Set(flag, enumMember, m.ListOf(words...))
		}
	}
}

// enum lists the words that a checker accepts. It finds none unless the function
// does no more than compare its word with ones that are known, and refuses any other.
func (c checker) enum(m *eval.Machine) (accepted []string) {
	fn, ok := c.fn.(*eval.Func)
	if !ok || m == nil || len(fn.Node().Kid(0).Kids) != 1 {
		return nil
	}
	isCertain := false
	err := m.Safely(func() {
		if !onlyCompares(m, fn) {
			return
		}
		judge := func(word string) (accepts bool) {
			results := eval.Alternatives(m.Apply(fn, eval.Literal(word, fact.Place{})))
			refusals := len(slices.DeleteFunc(slices.Clone(results), func(v eval.Value) bool { return !clitree.IsSet(v) }))
			isCertain = isCertain && (refusals == 0 || refusals == len(results))
			return refusals == 0
		}
		isCertain = true
		for _, word := range c.candidates(m, fn) {
			if word != "" && !slices.Contains(accepted, word) && judge(word) {
				accepted = append(accepted, word)
			}
		}
		isCertain = !judge("\x00") && isCertain
	})
	if err != nil || !isCertain {
		return nil
	}
	return accepted
}

// candidates lists the words in a checker's code, in what it names, and in its flag.Value.
func (c checker) candidates(m *eval.Machine, fn *eval.Func) (words []string) {
	var add func(v eval.Value, depth int)
	add = func(v eval.Value, depth int) {
		for _, it := range eval.Elements(v) {
			if text, ok := it.Value.(*eval.Text); ok {
				words = append(words, text.String())
			} else if o := eval.AsObject(it.Value); o != nil && depth < 3 {
				for _, member := range eval.Members(o) {
					add(member, depth+1)
				}
			}
		}
	}
	add(c.owner, 0)
	fn.Node().Kid(2).Walk(func(n *ir.Node) bool {
		if n.Op == ir.Str || n.Op == ir.Name || n.Op == ir.Member {
			add(m.Outer(fn, n), 0)
		}
		return true
	})
	return words
}

// onlyCompares reports whether a function's calls and operators are all ones that leave a word as it is.
func onlyCompares(m *eval.Machine, fn *eval.Func) bool {
	plain := true
	fn.Node().Kid(2).Walk(func(n *ir.Node) bool {
		switch n.Op {
		case ir.Call:
			callee := m.Outer(fn, n.Kid(0))
			library, _ := callee.(*eval.Unknown)
			_, converts := callee.(*eval.Type)
			if library != nil && (library.Path == "fmt.Errorf" || library.Path == "errors.New") {
				return false
			}
			plain = plain && (converts || (library != nil && (library.Path == "string" || library.Path == "slices.Contains")))
		case ir.Binary:
			plain = plain && slices.Contains([]string{"==", "!=", "||", "&&"}, n.Text)
		case ir.Index, ir.Has, ir.Slice, ir.Func:
			plain = false
		}
		return plain
	})
	return plain
}
