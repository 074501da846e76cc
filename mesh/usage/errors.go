package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveErrors) }

func resolveErrors(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	all := contract.All[*contract.Error](&c.Symbols)
	declared, names := map[string]*contract.Error{}, []string{}
	for _, e := range all {
		declared[e.Name], names = e, append(names, e.Name)
	}
	isComplete := !c.IsPartial(contract.ErrorKind) && slices.ContainsFunc(all, func(e *contract.Error) bool { return e.Enumerated })
	for _, list := range uses.Errors.Lists {
		known := len(slices.DeleteFunc(slices.Clone(list), func(code fact.ErrorCode) bool { return declared[code.Name] == nil }))
		for _, code := range list {
			ref := Ref{ID: contract.ID{Kind: contract.ErrorKind, Owner: c.APIOwner, Name: code.Name}, Written: code.Name, Place: code.Place, As: code.As, Trust: code.Trust, Detail: names}
			// A list is the API's if at least half of it is. Node's ENOENT is told from the API's codes by its case.
			isOfAPI := (2*known >= len(list) && slices.ContainsFunc(names, func(name string) bool { return isUpper(name) == isUpper(code.Name) })) || isSlip(code.Name, names)
			switch e := declared[code.Name]; {
			case e != nil && e.Owner == uses.Repo && e.Place.File == code.Place.File:
				continue
			case e != nil:
				if ref.ID, ref.Symbol = contract.IDOf(e), e; code.Status != 0 && e.Statuses != nil && !slices.Contains(e.Statuses, code.Status) {
					ref.Verdict, ref.Why = Unverified, "it is not known to come with that status"
				}
			case !isOfAPI && (uses.Role != "sdk" || code.Trust != fact.Exact || !opensLike(code.Name, names)):
				ref.Verdict = Incidental
			case !isComplete || slices.ContainsFunc(all, func(e *contract.Error) bool { return e.Spelled[code.Name] }):
				ref.Verdict, ref.Why = Unverified, "the API's error codes are not all known"
			case !isOfAPI || code.Trust != fact.Exact || (known < 2 && !isSlip(code.Name, names)):
				ref.Verdict, ref.Why = Unverified, "it may be a code of the repo's own"
			default:
				ref.Verdict = Wrong
			}
			ref.Passing = ref.Symbol == nil && code.Trust != fact.Exact
			refs = append(refs, doubted(ref))
		}
	}
	return refs
}

// opensLike reports whether a code opens with the same word as one of the API's, as job_missing does beside job_not_found.
func opensLike(name string, declared []string) bool {
	word, _, has := strings.Cut(name, "_")
	return has && slices.ContainsFunc(declared, func(other string) bool { return strings.HasPrefix(other, word+"_") })
}

func isUpper(name string) bool { return name == strings.ToUpper(name) }
