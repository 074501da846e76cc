package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Short forms that names use, and sentences spell out.
var longForms = map[string]string{
	"env": "environment", "len": "length", "msg": "message", "req": "request", "desc": "description", "config": "configuration",
	"dir": "directory", "arg": "argument", "var": "variable", "exec": "execution", "repo": "repository", "org": "organization", "ttl": "expire",
}

// limitIndex finds the limits that a figure may be about.
type limitIndex struct {
	*contract.Contract
	repo, role string
	// flags holds a flag's limits by its names and its variables, and others the rest by the stem of their first word.
	flags, others map[string][]*contract.Limit
	subjects      map[*contract.Limit][]string
	resources     [][]string
}

func newLimitIndex(c *contract.Contract) limitIndex {
	x := limitIndex{Contract: c, flags: map[string][]*contract.Limit{}, others: map[string][]*contract.Limit{}, subjects: map[*contract.Limit][]string{}}
	for _, limit := range contract.All[*contract.Limit](&c.Symbols) {
		if limit.IsOfFlag() {
			for _, name := range x.namesOf(limit) {
				x.flags[name] = append(x.flags[name], limit)
			}
			continue
		}
		subject := slices.DeleteFunc(contract.Words(limit.Name), func(word string) bool { return word == amount.UnitIn([]string{word}) })
		if limit.Constant {
			_, subject = contract.BoundsIn(limit.Name)
		}
		if len(subject) > 0 {
			x.subjects[limit], x.others[contract.Stem(subject[0])] = subject, append(x.others[contract.Stem(subject[0])], limit)
		}
	}
	if c.API != nil {
		for _, endpoint := range c.API.Endpoints {
			words := contract.Words(contract.ParseRoute(endpoint.Path).Resource())
			if !slices.ContainsFunc(x.resources, func(known []string) bool { return slices.Equal(known, words) }) {
				x.resources = append(x.resources, words)
			}
		}
	}
	return x
}

func (x *limitIndex) namesOf(limit *contract.Limit) []string {
	for _, program := range x.Programs {
		if program.Owner == limit.Owner && program.CLI != nil && program.CLI.Command(limit.Type) != nil {
			if flag := program.CLI.Command(limit.Type).Flag(limit.Name); flag != nil {
				return append([]string{flag.Name}, flag.Env...)
			}
		}
	}
	return nil
}

func holdsWord(words []string, wanted string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return contract.SameNoun(word, wanted) || contract.SameNoun(word, longForms[strings.TrimSuffix(wanted, "s")]) || word == wanted+"d"
	})
}

func holdsWords(words, wanted []string) bool {
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !holdsWord(words, word) })
}

// candidates lists the constants, or else the fields, whose first word a figure may hold.
func (x *limitIndex) candidates(figure *fact.Figure, constants bool) (limits []*contract.Limit) {
	seen := map[string]bool{}
	for _, word := range slices.Concat(figure.Words, figure.Context, []string{"limit"}) { // a page's need not be named
		if stem := contract.Stem(word); !seen[stem] {
			seen[stem], limits = true, append(limits, x.others[stem]...)
		}
	}
	isOfFlag := slices.ContainsFunc(figure.Names, func(name string) bool { return strings.HasPrefix(name, "-") })
	return slices.DeleteFunc(limits, func(limit *contract.Limit) bool {
		// A client's flag has a default of its own, and passes the server's bounds on.
		return limit.Constant != constants || (isOfFlag && figure.Bounds == fact.Default) ||
			(figure.Holder != nil && !limit.Constant && limit.Package == "" && (limit.Owner == x.repo || limit.Type != *figure.Holder))
	})
}

func namesLimit(figure *fact.Figure, limit *contract.Limit) bool {
	return slices.ContainsFunc(figure.Names, func(name string) bool {
		return contract.Fold(name[strings.LastIndexByte(name, '.')+1:]) == contract.Fold(limit.Name)
	})
}

// isSpokenOf reports whether a figure's clause holds a limit's words, and is not about a longer name that holds them too.
func (x *limitIndex) isSpokenOf(figure *fact.Figure, limit *contract.Limit) bool {
	subject := x.subjects[limit]
	for _, name := range figure.Names {
		if _, own := contract.BoundsIn(name); holdsWords(own, subject) || figure.IsConstant {
			return holdsWords(own, subject) &&
				holdsWords(slices.Concat(subject, contract.Words(limit.Name+" "+limit.Type+" "+limit.Resource+" "+limit.Place.File), slices.Concat(x.resources...)), own)
		}
	}
	if slices.Equal(subject, []string{"limit"}) { // the bare word is said of any limit
		return holdsWord(figure.Words, "page")
	}
	// A heading may supply all but the last word.
	return holdsWord(figure.Words, subject[len(subject)-1]) && holdsWords(slices.Concat(figure.Words, figure.Context), subject)
}

// ofConstants ties a figure to the constants whose words it holds, less those that another one narrows.
func (x *limitIndex) ofConstants(figure *fact.Figure) (ties []tie) {
	for _, limit := range x.candidates(figure, true) {
		if figure.Holder != nil && len(x.subjects[limit]) == 1 && x.countFields(figure.Names[0]) > 1 {
			continue // it may be the limit of any one of them
		}
		if isNamed := namesLimit(figure, limit); isNamed || x.isSpokenOf(figure, limit) {
			ties = append(ties, tiesTo(figure, limit, isNamed && !figure.IsConstant)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(ties), func(t tie) bool {
		return slices.ContainsFunc(ties, func(other tie) bool {
			return len(x.subjects[other.Limit]) > len(x.subjects[t.Limit]) && holdsWords(x.subjects[other.Limit], x.subjects[t.Limit])
		})
	})
}

func (x *limitIndex) countFields(name string) (count int) {
	for _, limit := range x.Of(contract.LimitKind) {
		if limit.Base().Name == name && limit.Base().Package == "" {
			count++
		}
	}
	return count
}
