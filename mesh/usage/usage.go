// Package usage resolves a repo's uses against a contract.
package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Verdict says how a use agrees with the declarations.
type Verdict int

// The verdicts.
const (
	Valid Verdict = iota
	// Wrong needs a complete declaration and a resolved use.
	Wrong
	Unverified
	// Incidental is text that was only perhaps a use, and agrees with no declaration.
	Incidental
)

// Ref is one token that names a surface.
type Ref struct {
	// ID is the declaration or, with none, what the token asks for.
	ID      contract.ID
	Written string
	Place   fact.Place
	As      fact.As
	Trust   fact.Trust
	Verdict Verdict
	Why     string // why it is unverified
	// Passing marks a group that a call names on its way to a command.
	Passing bool
	// Behind is the unknown command that a flag is given to.
	Behind Token
	// Misfit is set where a call's names are all right, and something else is not.
	Misfit Misfit
	// Call is the argv that the token stands in, if any.
	Call *contract.Invocation
	// Slots are the indexes of the positionals that a Misfit concerns.
	Slots []int

	Program *contract.Program
	// At is the command that a flag is given to, or the group that a command is looked for in.
	At       *contract.Command
	Command  *contract.Command
	Flag     *contract.Flag
	Endpoint *contract.Endpoint
	Host     string // a request's, if it is literal
	// Others are the endpoints that have a wrong request's path, but not its method.
	Others []*contract.Endpoint

	// Symbol is the declaration behind a token of a named kind, even if the token disagrees with it.
	Symbol contract.Symbol
	// Detail is what the kind's resolver tells its rules.
	Detail any
}

// Token identifies the text behind a Ref, whichever contract it is resolved against.
type Token struct {
	Place   fact.Place
	Kind    contract.Kind
	Written string
	Misfit  Misfit
}

// Token returns the Ref's token.
func (r *Ref) Token() Token { return Token{r.Place, r.ID.Kind, r.Written, r.Misfit} }

// Path is the command that the Ref concerns, or "".
func (r *Ref) Path() string {
	if r.ID.Kind == contract.FlagKind && r.At != nil {
		return r.At.Path
	}
	return r.ID.Command
}

// resolvers judge the uses of the named kinds. Each kind's file adds its own.
// The ID of a Ref with no Symbol holds its kind, its name, and the owner that should have declared it.
var resolvers []func(fact.Uses, *contract.Contract) []Ref

// Resolve judges every use. The asked endpoints count as the product's even if it declares none of them.
func Resolve(uses fact.Uses, c *contract.Contract, asked []contract.Endpoint) []Ref {
	var refs []*Ref // they are large, so they are sorted by pointer
	add := func(more []Ref) {
		for i := range more {
			refs = append(refs, &more[i])
		}
	}
	var calls callJudge
	for _, call := range uses.Calls {
		if program := c.Program(call.Program); program != nil {
			add(calls.resolve(call, program))
		}
	}
	for _, option := range uses.Options {
		for _, program := range c.Programs {
			add(resolveOption(option, program))
		}
	}
	add(resolveRequests(uses.Requests, c, asked))
	for _, resolve := range resolvers {
		add(resolve(uses, c))
	}
	slices.SortStableFunc(refs, func(a, b *Ref) int {
		if order := a.Place.Compare(b.Place); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Written, b.Written), cmp.Compare(a.ID.Kind, b.ID.Kind), cmp.Compare(a.Misfit, b.Misfit),
			cmp.Compare(a.Verdict, b.Verdict), strings.Compare(a.Path(), b.Path()), cmp.Compare(a.Trust, b.Trust))
	})
	return withoutRepeats(refs)
}

// withoutRepeats keeps one Ref for each token and command. A token that one
// caller leads to a verdict is not unverified for another's sake.
func withoutRepeats(refs []*Ref) []Ref {
	kept := refs[:0]
	for _, ref := range refs {
		if last := len(kept) - 1; last >= 0 && kept[last].Token() == ref.Token() {
			if ref.Verdict > Wrong || (kept[last].ID == ref.ID && kept[last].Path() == ref.Path()) {
				kept[last].Passing = kept[last].Passing && ref.Passing
				continue
			}
		}
		kept = append(kept, ref)
	}
	values := make([]Ref, len(kept))
	for i, ref := range kept {
		values[i] = *ref
	}
	return values
}

// doubted lowers the verdict on a token that is not sure to be a use.
func doubted(ref Ref) Ref {
	switch {
	case ref.Trust == fact.Guessed:
		ref.Verdict, ref.Why = Unverified, cmp.Or(ref.Why, "the program that is run could not be worked out")
	case ref.Trust == fact.Inferred && ref.As == fact.Used && ref.Verdict == Wrong:
		ref.Verdict, ref.Why = Unverified, "it is handed to a program that may not run it"
	case ref.Trust >= fact.Inferred && ref.Verdict != Valid:
		ref.Verdict = Incidental
	}
	return ref
}
