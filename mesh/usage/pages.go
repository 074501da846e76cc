package usage

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// pages is what a repo's documents show of the names that their fragments leave unbound.
type pages struct {
	bindings map[string][]*fact.Reach
	// asked lists the uses of a member of each variable.
	asked   map[string][]*fact.MethodUse
	guesses map[guess]receiver
	// byName lists the classes and packages by the folded names that a variable may be called after them.
	byName map[string][]*contract.Method
}

type guess struct {
	page           *fact.Page
	name, language string
}

func newReceivers(sdks *contract.SDKs, found *fact.Methods) *receivers {
	r := &receivers{SDKs: sdks, known: map[*fact.Reach]receiver{}}
	r.pages = pages{bindings: map[string][]*fact.Reach{}, asked: map[string][]*fact.MethodUse{}, guesses: map[guess]receiver{}, byName: map[string][]*contract.Method{}}
	for _, binding := range found.Bindings {
		r.bindings[binding.Name] = append(r.bindings[binding.Name], binding)
	}
	for i, use := range found.Uses {
		if on := use.Reach.Of; on != nil && on.Step == fact.VariableStep {
			r.asked[on.Name] = append(r.asked[on.Name], &found.Uses[i])
		}
	}
	for _, holder := range sdks.Holders {
		name := contract.Fold(shortName(holder))
		r.byName[name] = append(r.byName[name], holder)
		if words := contract.Words(holder.Holds()); len(words) > 1 && words[len(words)-1] == "client" {
			r.byName["client"] = append(r.byName["client"], holder)
		}
	}
	return r
}

// shortName is what code calls a class or a package.
func shortName(holder *contract.Method) string {
	if holder.Form == contract.Package {
		return strings.TrimSuffix(strings.TrimPrefix(path.Base(holder.ImportName()), "go-"), "-go")
	}
	return holder.Name
}

func speaks(m *contract.Method, language string) bool {
	return language == "" || m.Language() == language
}

func (r *receivers) variable(named *fact.Reach) receiver {
	if named.Of != nil {
		found := r.of(named.Of)
		found.isGuessed = found.isGuessed || named.Carried
		return found
	}
	key := guess{named.Page, named.Name, named.Language}
	found, done := r.guesses[key]
	if !done {
		r.guesses[key] = found
		found = r.guess(key)
		r.guesses[key] = found
	}
	return found
}

// usualMajority is how many times more often than to anything else the documents must bind a name to an SDK's class.
const usualMajority = 4

// guess infers a name's class from how its page binds it, or else the other pages, or else from its spelling.
func (r *receivers) guess(g guess) receiver {
	onPage, elsewhere := receiver{isGuessed: true}, receiver{isGuessed: true}
	own, others, hasUnread := 0, 0, false
	for _, binding := range r.bindings[g.name] {
		if g.language != "" && binding.Language != g.language {
			continue
		}
		holdings := r.of(binding.Of).holdings
		isOther := len(holdings) == 0 && r.isForeign(binding.Of)
		if elsewhere.add(holdings...); binding.Page == g.page {
			onPage.add(holdings...)
			onPage.isUnsure, hasUnread = onPage.isUnsure || isOther, hasUnread || len(holdings) == 0
		}
		if own += min(1, len(holdings)); isOther {
			others++
		}
	}
	isBound, isSpelled := len(elsewhere.holdings) > 0, false
	for _, holder := range r.byName[contract.Fold(g.name)] {
		if speaks(holder, g.language) && (!isBound || shortName(holder) == g.name) {
			elsewhere.add(holding{of: holder, isType: holder.Name == g.name})
			isSpelled = isSpelled || holder.Name == g.name
		}
		// A variable of one example may be named like the package that another means.
		if speaks(holder, g.language) && shortName(holder) == g.name && len(onPage.holdings) > 0 {
			onPage.add(holding{of: holder, isType: holder.Name == g.name})
		}
	}
	if len(onPage.holdings) > 0 || onPage.isUnsure {
		onPage.isUnsure = onPage.isUnsure || hasUnread
		return onPage
	}
	if len(elsewhere.holdings) == 0 {
		return r.exported(g)
	}
	fitting, fits, asked := r.bestFitting(g, elsewhere.holdings)
	elsewhere.holdings = fitting
	// Go and Python call an SDK's package by its name.
	isSpelled = isSpelled || (!isBound && fits >= asked && fits > 0 && slices.ContainsFunc(fitting, func(h holding) bool { return r.isTopPackage(h.of) }))
	isUsual := isBound && (others == 0 || (own >= usualMajority*others && (fits > 0 || (g.page != nil && g.page.Imports))))
	elsewhere.isUnsure = !isUsual && !isSpelled && (fits < 2 || 2*fits <= asked)
	return elsewhere
}

// isTopPackage reports whether a package lies in no other. One that does may have a name as common as errors.
func (r *receivers) isTopPackage(m *contract.Method) bool {
	return m.Form == contract.Package && !slices.ContainsFunc(r.Holders, func(other *contract.Method) bool { return strings.HasPrefix(m.Package, other.Package+"/") })
}

// isForeign reports whether a value that is of no class is known not to be an SDK's. What a misspelt method returns is not.
func (r *receivers) isForeign(reach *fact.Reach) bool {
	for ; reach != nil; reach = reach.Of {
		if len(r.of(reach).holdings) > 0 {
			return false
		}
	}
	return true
}

// exported takes a name for a member of a package whose import is left out.
func (r *receivers) exported(g guess) receiver {
	found := receiver{isGuessed: true}
	for _, m := range r.Named(g.name) {
		if pkg := r.Package(m.Package); m.Type == "" && pkg != nil && speaks(m, g.language) && len(contract.Words(g.name)) > 1 {
			if h, ok := r.member(holding{of: pkg}, g.name); ok {
				found.add(h)
			}
		}
	}
	return found
}

// bestFitting keeps, in each language, the classes that have most of the members that a page asks of a name.
// A member of several words counts twice, as it is less likely to fit by chance.
func (r *receivers) bestFitting(g guess, candidates []holding) (best []holding, fits, asked int) {
	var names []string
	for _, use := range r.asked[g.name] {
		if use.Page == g.page && !slices.Contains(names, use.Reach.Name) {
			names = append(names, use.Reach.Name)
		}
	}
	scores, top := map[holding]int{}, map[string]int{}
	for _, h := range candidates {
		for _, name := range names {
			if _, isKnown := r.Member(h.of, name); isKnown && h.isHolder() {
				scores[h] += min(2, len(contract.Words(name)))
			}
		}
		top[h.of.Language()], fits = max(top[h.of.Language()], scores[h]), max(fits, scores[h])
	}
	return slices.DeleteFunc(candidates, func(h holding) bool { return scores[h] < top[h.of.Language()] }), fits, len(names)
}

// isAskedOfOthers reports whether the documents ask for the member of a variable of that name which they bind to something else.
func (r *receivers) isAskedOfOthers(member *fact.Reach) bool {
	return member.Of.Step == fact.VariableStep && slices.ContainsFunc(r.asked[member.Of.Name], func(use *fact.MethodUse) bool {
		return use.Reach.Name == member.Name && use.Reach.Of.Of != nil && r.isForeign(use.Reach.Of)
	})
}
