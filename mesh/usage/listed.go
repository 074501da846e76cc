package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// listing is the headings of one level on a page, or the rows or items of one table or list.
type listing struct {
	page  *fact.Page
	group int
}

// A listing is a reference of methods if at least minListed of its names, and listedShare of them, are methods.
const (
	minListed   = 3
	listedShare = 0.7
)

// resolveListed judges the names that documents give with no receiver.
func (r *receivers) resolveListed(listed []fact.ListedMethod, isAbout map[*fact.Page]bool) (refs []Ref) {
	names, methods, holders := map[listing]int{}, map[listing]int{}, map[listing]*contract.Method{}
	found, isTopical := make([][]*contract.Method, len(listed)), make([]bool, len(listed))
	for i, entry := range listed {
		key := listing{entry.Page, entry.Group}
		if found[i], isTopical[i] = r.meant(entry); len(found[i]) > 0 {
			methods[key]++
			holders[key] = found[i][0]
		}
		if len(found[i]) > 0 || entry.Called || !isSpelledIn(contract.GoSDK, entry.Name) {
			names[key]++
		}
	}
	for i, entry := range listed {
		key := listing{entry.Page, entry.Group}
		isReference := entry.Group > 0 && methods[key] >= minListed && float64(methods[key]) >= listedShare*float64(names[key])
		ref := Ref{Written: entry.Name, Place: entry.Place, As: fact.Documented, Trust: entry.Trust}
		isPlain := len(contract.Words(entry.Name)) == 1
		if (isReference && (isTopical[i] || isAbout[entry.Page] || entry.Called)) || (entry.Called && (isTopical[i] || isAbout[entry.Page] || !isPlain)) ||
			(!isPlain && isSpelledIn(contract.ScriptSDK, entry.Name) && (isTopical[i] || isAbout[entry.Page])) {
			for _, m := range found[i] {
				ref.ID, ref.Symbol = contract.IDOf(m), m
				refs = append(refs, ref)
			}
		}
		// A short list is one too, if its names are written as calls right under the name of a class.
		holder := r.topicOf(entry, holders[key])
		isShort := entry.Group > 0 && entry.Called && 2*methods[key] >= names[key] && holder != nil && entry.Topics[0] == holder.Name
		if (isReference || isShort) && holder != nil && r.isMadeUp(entry, holder) {
			ref.ID, ref.Verdict, ref.Detail = holder.Within(entry.Name), Wrong, MissingMethod{SDKs: r.SDKs, On: holder}
			refs = append(refs, doubted(ref))
		}
	}
	return refs
}

// topics lists the classes and packages that a heading names.
func (r *receivers) topics(name string, page *fact.Page) (holders []*contract.Method) {
	for _, h := range r.variable(&fact.Reach{Name: name, Page: page, Language: page.Language}).holdings {
		if h.isHolder() {
			holders = append(holders, h.of)
		}
	}
	return holders
}

// meant finds the methods of a name on the nearest class above it, or else the only ones that there are.
func (r *receivers) meant(entry fact.ListedMethod) (found []*contract.Method, isTopical bool) {
	named := slices.DeleteFunc(slices.Clone(r.Named(entry.Name)), func(m *contract.Method) bool { return m.Form != contract.Callable || !speaks(m, entry.Page.Language) })
	if len(named) == 0 {
		return nil, false
	}
	for _, topic := range entry.Topics {
		for _, holder := range r.topics(topic, entry.Page) {
			if m, _ := r.Member(holder, entry.Name); slices.Contains(named, m) && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
		if len(found) > 0 {
			return found, true
		}
	}
	shown := slices.DeleteFunc(slices.Clone(named), func(m *contract.Method) bool { return m.Hidden })
	if slices.ContainsFunc(shown, func(m *contract.Method) bool { return m.Type != shown[0].Type }) {
		return nil, false
	}
	return named, false
}

// topicOf returns the class that a name stands under, in the package of a method that is listed beside it.
func (r *receivers) topicOf(entry fact.ListedMethod, beside *contract.Method) *contract.Method {
	if beside == nil || len(r.Named(entry.Name)) > 0 {
		return nil
	}
	for _, topic := range entry.Topics {
		for _, holder := range r.topics(topic, entry.Page) {
			if holder.Package == beside.Package {
				return holder
			}
		}
	}
	return nil
}

// isMadeUp reports whether a name looks like a method's, and no class has it.
func (r *receivers) isMadeUp(entry fact.ListedMethod, holder *contract.Method) bool {
	isCamel := len(contract.Words(entry.Name)) > 1 && isSpelledIn(contract.ScriptSDK, entry.Name)
	return (entry.Called || isCamel) && !isPlaceholder(entry.Name) && !r.IsPartial(holder) &&
		!slices.ContainsFunc(r.Holders, func(other *contract.Method) bool {
			return slices.Contains(other.Others, entry.Name)
		}) && !r.excuses(holding{of: holder}, fact.MethodUse{Reach: &fact.Reach{Name: entry.Name}, InProse: true})
}
