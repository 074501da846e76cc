package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveMethods) }

// MissingMethod is the Detail of a call that its receiver lacks.
type MissingMethod struct {
	SDKs *contract.SDKs
	// On is the class or the package.
	On *contract.Method
	// Required is set if the caller is built against a release that may differ from the one that was read.
	Required *fact.Requirement
}

func resolveMethods(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	found := &uses.Methods
	if len(found.Uses)+len(found.Listed) == 0 {
		return nil
	}
	r := newReceivers(contract.Index(c, func(c *contract.Contract) *contract.SDKs { return contract.NewSDKs(&c.Symbols) }), found)
	// A page is about an SDK if it has a call that is surely the SDK's.
	isAbout := map[*fact.Page]bool{}
	for _, use := range found.Uses {
		on := r.receiverOf(use)
		if use.Page != nil && (use.Page.Imports || slices.ContainsFunc(r.declarations(use, on), func(m *contract.Method) bool { return !on.isUnsure || isBranded(m) })) {
			isAbout[use.Page] = true
		}
	}
	for _, use := range found.Uses {
		refs = append(refs, r.resolve(use, isAbout[use.Page])...)
	}
	return append(refs, r.resolveListed(found.Listed, isAbout)...)
}

// isBranded reports whether a class is named for its product, as AcmeClient of @acme/sdk is.
func isBranded(m *contract.Method) bool {
	words := contract.Words(m.Name)
	return m.Form == contract.Class && len(words) > 1 && slices.Contains(contract.Words(m.ImportName()), words[0]) && !slices.Contains([]string{"api", "sdk", "http", "client"}, words[0])
}

func (r *receivers) receiverOf(use fact.MethodUse) receiver {
	if use.Reach.Step == fact.MemberStep {
		return r.of(use.Reach.Of)
	}
	on := receiver{isGuessed: true, isUnsure: true}
	for _, h := range r.of(use.Reach).holdings {
		if pkg := r.Package(h.of.Package); pkg != nil && h.of.Name == use.Reach.Name {
			on.add(holding{of: pkg})
		}
	}
	return on
}

func (r *receivers) declarations(use fact.MethodUse, on receiver) (found []*contract.Method) {
	for _, h := range on.holdings {
		for _, each := range r.Lineage(h.of) { // an override stands for its base's method too
			if member, _ := r.Member(each, use.Reach.Name); member != nil && h.isHolder() && !slices.Contains(found, member) {
				found = append(found, member)
			}
		}
	}
	return found
}

func (r *receivers) resolve(use fact.MethodUse, isAboutSDK bool) (refs []Ref) {
	on, name := r.receiverOf(use), use.Reach.Name
	ref := Ref{Written: written(use.Reach), Place: use.Place, As: fact.Used, Trust: use.Trust}
	if use.Page != nil {
		ref.As = fact.Documented
	}
	if len(on.holdings) == 0 {
		return r.byNameAlone(ref, use, on.lostAt)
	}
	// One common word that fits by chance does not show that a page has the method.
	if on.isGuessed && on.isUnsure && !isAboutSDK && len(contract.Words(name)) == 1 {
		return nil
	}
	for _, member := range r.declarations(use, on) {
		ref.ID, ref.Symbol, ref.Passing = contract.IDOf(member), member, use.Leads && !use.Called
		refs = append(refs, ref)
	}
	if len(refs) > 0 || !(use.Called || use.Leads) || slices.ContainsFunc(on.holdings, func(h holding) bool { return r.excuses(h, use) }) {
		return refs
	}
	holder := on.holdings[0].of
	ref.ID, ref.Verdict = holder.Within(name), Wrong
	ref.Detail = MissingMethod{SDKs: r.SDKs, On: holder, Required: otherRelease(r.Package(holder.Package), use.Requires[holder.Package])}
	isUnsure := on.isUnsure || use.Trust >= fact.Inferred
	switch {
	case on.isGuessed && use.Page == nil, use.Page != nil && (isUnsure || isPlaceholder(name) || (on.isGuessed && (!isAboutSDK || r.mayBeAnothers(use, holder)))):
		ref.Verdict = Incidental
	case isUnsure:
		ref.Verdict, ref.Why = Unverified, "it may be called on something other than the SDK's "+shortName(holder)
	case slices.ContainsFunc(on.holdings, func(h holding) bool { return r.IsPartial(h.of) }):
		ref.Verdict, ref.Why = Unverified, "what it is called on may have members that could not be read"
	}
	return []Ref{ref}
}

// byNameAlone credits a call on something that came from an SDK, if no other library would have that name.
func (r *receivers) byNameAlone(ref Ref, use fact.MethodUse, lostAt *contract.Method) (refs []Ref) {
	if lostAt == nil || !use.Called || (lostAt.Form != contract.Package && len(contract.Words(use.Reach.Name)) == 1) {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(r.Named(use.Reach.Name)), func(m *contract.Method) bool {
		return m.Package != lostAt.Package || m.Form != contract.Callable || m.Type == ""
	})
	if len(named) > 1 && len(contract.Words(use.Reach.Name)) == 1 {
		return nil
	}
	for _, m := range named {
		ref.ID, ref.Symbol, ref.Trust = contract.IDOf(m), m, max(ref.Trust, fact.Inferred)
		refs = append(refs, ref)
	}
	return refs
}

// excuses reports whether a member that has no declaration is all the same none of the rule's business.
func (r *receivers) excuses(h holding, use fact.MethodUse) bool {
	name := use.Reach.Name
	if _, isKnown := r.Member(h.of, name); isKnown || !h.isHolder() || h.module != "" {
		return true
	}
	// Prose may speak of the SDK's like in another language.
	return use.InProse && (!isSpelledIn(h.of.Language(), name) ||
		slices.ContainsFunc(r.Members(h.of), func(m *contract.Method) bool { return contract.Fold(m.Name) == contract.Fold(name) }))
}

func isSpelledIn(language, name string) bool {
	switch isLower := strings.ToLower(name[:1]) == name[:1]; language {
	case contract.GoSDK:
		return !isLower
	case contract.PythonSDK:
		return strings.ToLower(name) == name
	default:
		return isLower && !strings.Contains(name, "_")
	}
}

// mayBeAnothers reports whether a fragment may be using the name of its receiver for another library's.
func (r *receivers) mayBeAnothers(use fact.MethodUse, holder *contract.Method) bool {
	if use.Called || use.Reach.Of.Step != fact.VariableStep {
		return r.isAskedOfOthers(use.Reach)
	}
	var names []string
	for _, m := range r.Members(holder) {
		names = append(names, m.Name)
	}
	return contract.Closest(use.Reach.Name, names) == ""
}

func isPlaceholder(name string) bool {
	words := contract.Words(name)
	return len(name) == 1 || slices.Contains([]string{"some", "my", "your", "any", "do"}, words[0]) && len(words) > 1 || slices.Contains([]string{"methodname", "operation", "action", "fn", "func"}, strings.Join(words, "")) ||
		slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"foo", "bar", "baz", "xxx", "xyz", "x", "something", "whatever", "method"}, word)
		})
}

// written quotes a member with the name of its receiver, if that has one.
func written(reach *fact.Reach) string {
	if on := reach.Of; on != nil && on.Step == fact.VariableStep {
		return on.Name + "." + reach.Name
	}
	return reach.Name
}
