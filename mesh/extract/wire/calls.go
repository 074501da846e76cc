package wire

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func (f *frame) call(n *ir.Node) term {
	if at := (typed{unit: f.unit}).place(n.Kid(0).Place); !f.isServing && f.routes[at] != nil {
		f.served[at] = append(f.served[at], f.serve(func() {
			for _, arg := range n.Kids[1:] {
				f.handle(arg, false)
			}
		})...)
	}
	callee, instance := n.Kid(0), typed{}
	if callee.Op == ir.Index {
		callee, instance = callee.Kid(0), f.typeOf(callee.Kid(1))
	}
	var target, receiver term
	if callee.Op == ir.Member && !f.isPackage(callee.Kid(0)) {
		receiver = f.eval(callee.Kid(0))
		target = f.selected(receiver, callee.Text)
	} else {
		target = f.eval(callee)
	}
	var args []term
	given := term{isHTTP: receiver.isHTTP}
	for _, arg := range n.Kids[1:] {
		args = append(args, f.eval(arg))
		if last := args[len(args)-1]; last.isHTTP {
			given.isHTTP = true
		} else {
			given = joined(given, last)
		}
	}
	if given.isHTTP && given.isEncoded {
		for _, arg := range slices.DeleteFunc(slices.Clone(args), func(arg term) bool { return !arg.isEncoded }) {
			f.carry(arg, fact.InResponses)
		}
	}
	if instance.Type != nil && given.isHTTP && says(callee.Text, append(decodingWords, "parse")) {
		f.carry(term{typed: instance}, fact.InRequests)
		return term{typed: instance}
	}
	if target.Type != nil && target.Form == ir.FuncType {
		result := f.ownCall(target, args, given.isHTTP)
		// A builder hands itself on.
		result.isHTTP = result.isHTTP || receiver.isHTTP && result.Type != nil && f.underlying(result.typed) == f.underlying(receiver.typed)
		return result
	}
	return f.otherCall(n, callee, args, given)
}

// ownCall follows a function of the repo that is handed the request, or a value that it may encode.
func (f *frame) ownCall(target term, args []term, hasRequest bool) (result term) {
	takesAny := slices.ContainsFunc(target.Members, func(param ir.Property) bool { return f.isUntyped(target.with(param.Type)) })
	givesAny := len(target.Args) > 0 && f.isUntyped(target.with(target.Args[0]))
	var returned term
	if f.isServing && target.fn != nil && target.fn.code != nil && (hasRequest || takesAny || givesAny) {
		returned = f.run(target.fn, args)
	}
	for _, typ := range target.Args {
		result.results = append(result.results, term{typed: target.with(typ)})
	}
	if len(result.results) == 0 {
		return result
	}
	first := &result.results[0]
	if first.isHTTP = returned.isHTTP; givesAny || returned.isEncoded {
		*first = joined(*first, returned)
	}
	all := result.results
	result = *first
	result.results = all
	return result
}

func (f *frame) otherCall(n, callee *ir.Node, args []term, given term) term {
	switch name := callee.Text; {
	case len(args) > 0 && callee.Op == ir.Name && (name == "new" || name == "make"):
		return term{typed: f.typeOf(n.Kid(1))}
	case len(args) > 0 && callee.Op == ir.Name && name == "append":
		return joined(args[0], given)
	case f.declarationOf(f.typeOf(callee)) != nil:
		return term{typed: f.typeOf(callee)}
	case strings.HasPrefix(name, "Marshal") && callee.Op == ir.Member:
		return term{parts: given.parts, isEncoded: true}
	case !given.isHTTP || says(name, otherSources):
	case says(name, decodingWords):
		f.carry(f.withoutMaps(given), fact.InRequests)
	case name == "Render": // a map is the data of a template
		f.carry(f.withoutMaps(given), fact.InResponses)
	case says(name, encodingWords):
		f.carry(given, fact.InResponses)
	}
	return term{isHTTP: given.isHTTP && slices.Contains(bodyWords, callee.Text)}
}

func says(name string, words []string) bool {
	return slices.ContainsFunc(contract.Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// noteReply takes a handler at its word when it fills in a response: a stream sends it through a channel.
func (f *frame) noteReply(literal term) {
	if f.isServing && len(f.running) == 1 && literal.Type != nil && strings.HasSuffix(literal.Name, "Response") {
		f.carry(literal, fact.InResponses)
	}
}

func (t *tracer) carry(value term, direction fact.Direction) {
	for _, typ := range value.types() {
		if found := (carried{t.valueOf(typ, "").Object, direction}); found.shape != nil && !slices.Contains(t.found, found) &&
			!contract.ParseTypeName(found.shape.Name).Direction.Opposes(direction) { // as a proxy encodes a request
			t.found = append(t.found, found)
		}
	}
}
