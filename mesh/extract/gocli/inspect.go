package gocli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// cargo is how much of a command line a value holds.
type cargo int

const (
	nothing cargo = iota
	// oneWord is a word after the first, or a part of one.
	oneWord
	// allWords is their list, or each of them in turn.
	allWords
	// context is what hands them out: a cli.Context or a flag set.
	context
)

// maxInspected bounds the functions that one action may hand its words to.
const maxInspected = 200

var (
	dashed = lazy.Regexp(`^[\^(]*-\S*$`)
	// Library functions that only take a text apart, convert it or print it.
	handlesText = lazy.Regexp(`^(?:strings|strconv|fmt|errors|log|os|path|path/filepath)\.`)
)

// inspection follows a command's words through all of its code. Evaluation
// would skip what is costly or looks idle, and so cannot show that nothing reads them.
type inspection struct {
	machine   *eval.Machine
	reading   reading
	isUnclear bool
	keepsWord bool // a later word may outlive the code that read it
	results   map[visit]cargo
}

type visit struct {
	fn   *eval.Func
	args string
}

// body is the inspection of one function.
type body struct {
	*inspection
	fn     *eval.Func
	locals map[string]cargo
	result cargo
	// Code that both has later words and knows of dashes may be scanning for flags.
	hasWords, hasDashes bool
}

// call follows the cargo into each function that callee may be, and returns that of the result.
func (in *inspection) call(callee eval.Value, args []cargo) (result cargo) {
	for _, alt := range eval.Alternatives(callee) {
		fn, ok := alt.(*eval.Func)
		if !ok || len(in.results) > maxInspected {
			result = max(result, in.library(alt, slices.Max(args)))
			continue
		}
		key := visit{fn, fmt.Sprint(args)}
		if _, seen := in.results[key]; !seen {
			params, held := fn.Node().Kid(0).Kids, map[string]cargo{}
			for i, arg := range args {
				if name := fn.Node().Kid(0).Kid(max(0, min(i, len(params)-1))).Kid(0); name != nil {
					held[name.Text] = max(held[name.Text], arg)
				}
			}
			in.results[key] = nothing
			in.results[key] = in.function(fn, held)
		}
		result = max(result, in.results[key])
	}
	return result
}

// library is call for code that cannot be seen.
func (in *inspection) library(callee eval.Value, carried cargo) cargo {
	path := ""
	if u, ok := callee.(*eval.Unknown); ok {
		path = u.Path
	}
	switch pkg, member := splitPath(path); {
	case pkg == urfavePackage && strings.HasPrefix(member, "Show"):
		in.reading = max(in.reading, readsFirst) // the topic of the help
		return nothing
	case carried == allWords && handlesText().MatchString(path) && member != "Join": // what is joined is as a rule another program's
	case carried > oneWord:
		in.isUnclear = true
	case carried == oneWord && !handlesText().MatchString(path):
		in.keepsWord = true
	}
	return oneWord
}

func (in *inspection) function(fn *eval.Func, held map[string]cargo) cargo {
	b := &body{inspection: in, fn: fn, locals: held}
	declare := func(n *ir.Node) bool {
		if n.Op == ir.Name {
			held[n.Text] = max(held[n.Text], nothing)
		}
		return true
	}
	fn.Node().Walk(func(n *ir.Node) bool {
		if n.Op == ir.Param || n.Op == ir.Define || n.Op == ir.Range {
			n.Kid(0).Walk(declare)
		}
		if n.Op == ir.Range {
			n.Kid(1).Walk(declare)
		}
		return true
	})
	// The second pass sees what a loop or a closure reads before it is assigned.
	for range 2 {
		b.cargoOf(fn.Node().Kid(2))
	}
	in.isUnclear = in.isUnclear || (b.hasWords && b.hasDashes)
	return b.result
}

func (b *body) cargoOf(n *ir.Node) (carried cargo) {
	if n == nil || b.isUnclear {
		return nothing
	}
	defer func() { b.hasWords = b.hasWords || carried == oneWord || carried == allWords }()
	if asksIfAny(n) {
		b.reading = max(b.reading, readsFirst)
		return nothing
	}
	switch n.Op {
	case ir.Str:
		b.noteText(n.Text)
	case ir.Name, ir.Member:
		return b.named(n)
	case ir.Call:
		return b.called(n)
	case ir.Define, ir.Assign:
		b.store(n.Kid(0), b.cargoOf(n.Kid(1)))
	case ir.Range:
		b.store(n.Kid(1), b.cargoOf(n.Kid(2)))
		b.cargoOf(n.Kid(3))
	case ir.Return:
		b.result = max(b.result, b.cargoOf(n.Kid(0)))
	default:
		for _, kid := range n.Kids {
			carried = max(carried, b.cargoOf(kid))
			// A character such as '-' is not kept in a summary.
			b.hasDashes = b.hasDashes || (n.Op == ir.Binary && kid != nil && kid.Op == ir.Opaque)
		}
		if n.Op == ir.Composite || n.Op == ir.Index {
			b.isUnclear = b.isUnclear || carried == context || (carried == allWords && n.Op == ir.Composite)
		} else if n.Op == ir.Binary {
			return min(carried, oneWord)
		} else if n.Op == ir.Func || n.Op >= ir.Block {
			return nothing
		}
	}
	return carried
}

// asksIfAny reports whether n compares NArg() with zero, which no later word can change.
func asksIfAny(n *ir.Node) bool {
	count := n.Kid(0).Kid(0)
	return n.Op == ir.Binary && count != nil && count.Op == ir.Member && count.Text == "NArg" && n.Kid(1).Op == ir.Num && n.Kid(1).Text == "0"
}

// noteText looks out for the spelling of a flag. Those that ask for help change no other's fate.
func (b *body) noteText(text string) {
	b.hasDashes = b.hasDashes || (dashed().MatchString(text) && text != "--help" && text != "-h")
}

// outer returns the value of a name that the function does not itself declare, or nil.
func (b *body) outer(n *ir.Node) eval.Value {
	root := n
	for root.Op == ir.Member {
		root = root.Kid(0)
	}
	if _, isLocal := b.locals[root.Text]; isLocal || root.Op != ir.Name {
		return nil
	}
	return b.machine.Outer(b.fn, n)
}

func (b *body) named(n *ir.Node) cargo {
	if v := b.outer(n); v != nil {
		if b.hasWords {
			b.noteConstant(v)
		}
		return nothing
	}
	if n.Op == ir.Name {
		return b.locals[n.Text]
	}
	owner := b.cargoOf(n.Kid(0))
	switch {
	case owner != context:
		return owner
	case n.Text == "Args" || n.Text == "Arg":
		b.reading = readsAsPositionals
		return allWords
	case n.Text == "NArg":
		b.reading = readsAsPositionals
	case n.Text == "Lineage":
		b.isUnclear = true
	}
	return nothing
}

func (b *body) noteConstant(v eval.Value) {
	names, _ := clitree.Texts(v)
	if o := eval.AsObject(v); o != nil {
		names = o.Keys()
	}
	for _, name := range names {
		b.noteText(name)
	}
}

// picked handles Args().First(), Args().Get(i) and Arg(i) with a literal i, which read no other word.
func (b *body) picked(call *ir.Node) (carried cargo, ok bool) {
	callee, index := call.Kid(0), call.Kid(1)
	holder := callee.Kid(0)
	if list := holder.Kid(0); callee.Text != "Arg" && list != nil && list.Text == "Args" {
		holder = list.Kid(0)
	} else if callee.Text != "Arg" {
		return nothing, false
	}
	isAt := (callee.Text == "Get" || callee.Text == "Arg") && index != nil && index.Op == ir.Num
	switch {
	case holder == nil || holder.Op != ir.Name || b.locals[holder.Text] != context:
	case callee.Text == "First" || callee.Text == "Present" || (isAt && index.Text == "0"):
		b.reading = max(b.reading, readsFirst)
		return nothing, true
	case isAt || callee.Text == "Len":
		b.reading = readsAsPositionals
		return oneWord, true
	}
	return nothing, false
}

func (b *body) called(n *ir.Node) cargo {
	if carried, ok := b.picked(n); ok {
		return carried
	}
	callee := n.Kid(0)
	own, args := b.cargoOf(callee), []cargo{}
	most := nothing
	for _, arg := range n.Kids[1:] {
		args = append(args, b.cargoOf(arg))
		most = max(most, args[len(args)-1])
	}
	switch {
	case most == nothing || (callee.Op == ir.Name && callee.Text == "len"):
		return own
	case callee.Op == ir.Name && callee.Text == "append":
		return most
	}
	return max(own, b.call(b.outer(callee), args))
}

// store notes what a target now holds. The words are lost from sight in anything but a local variable.
func (b *body) store(target *ir.Node, carried cargo) {
	switch {
	case target == nil:
	case target.Op == ir.List:
		for _, element := range target.Kids {
			b.store(element, carried)
		}
	case target.Op == ir.Name && b.outer(target) == nil:
		b.locals[target.Text] = max(b.locals[target.Text], carried)
	default:
		b.cargoOf(target)
		b.isUnclear = b.isUnclear || (carried > oneWord && target.Text != "_")
		b.keepsWord = b.keepsWord || (carried == oneWord && target.Text != "_")
	}
}
