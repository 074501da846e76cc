package mesh

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// needsSurface reports whether a member's commands and endpoints may bear on a query. Of methods, tools and variables, only the last may come from a flag.
func (m *Mesh) needsSurface(q Query, row *member) bool {
	if len(q.Flags)+len(q.Commands)+len(q.Endpoints)+len(m.config.Same) > 0 || row.tree == nil || row.Contract != "" || row.Snapshot != "" {
		return true
	}
	return slices.ContainsFunc(m.kinds, func(kind contract.Kind) bool { return kind.IsOfWire() || (kind == contract.EnvKind && row.ownsCLI()) })
}

// namedSubject covers the declarations of a kind that go by a name in any spelling, as in name or Type.name.
func (c *check) namedSubject(kind contract.Kind, name string) *subject {
	name = strings.TrimSuffix(strings.TrimLeft(strings.TrimSpace(name), "$/"), "()")
	s := queried(kind, name)
	holder := ""
	found := c.symbolsNamed(kind, "", name)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && len(found) == 0 {
		holder, s.Name, s.typed = name[:dot], name[dot+1:], name[dot+1:]
		if found = c.symbolsNamed(kind, holder, s.Name); len(found) == 0 && kind == contract.MethodKind {
			found = contract.NewSDKs(&c.contract.Symbols).CalledOn(holder, s.Name)
		}
	}
	isDeclaredName := len(found) > 0
	if !isDeclaredName && holder == "" {
		found = slices.DeleteFunc(slices.Clone(c.contract.Of(kind)), func(symbol contract.Symbol) bool {
			limit, ok := symbol.(*contract.Limit)
			return !ok || !limit.GoesBy(name)
		})
	}
	// A name that is spelled as it is declared does not also mean its look-alikes.
	if exact := slices.DeleteFunc(slices.Clone(found), func(symbol contract.Symbol) bool { return symbol.Base().Name != s.Name }); len(exact) > 0 && kind != contract.MethodKind {
		found = exact
	}
	for _, symbol := range found {
		s.add(c.contract, contract.IDOf(symbol))
	}
	if s.holder = holder; isDeclaredName {
		s.Name = found[0].Base().Name
	}
	return s
}

func (c *check) symbolsNamed(kind contract.Kind, holder, name string) []contract.Symbol {
	folded := contract.Fold(name)
	return slices.DeleteFunc(slices.Clone(c.contract.Of(kind)), func(symbol contract.Symbol) bool {
		return contract.Fold(symbol.Base().Name) != folded || !isHeldBy(contract.IDOf(symbol), holder)
	})
}

// isHeldBy reports whether a query's holder, if it has one, names the type or the package of an ID.
func isHeldBy(id contract.ID, holder string) bool {
	return holder == "" || slices.Contains([]string{contract.Fold(id.Type), contract.Fold(id.Package), contract.Fold(path.Base(id.Package))}, contract.Fold(holder))
}

// concernsSymbol is concerns for a named kind.
func (s *subject) concernsSymbol(ref *usage.Ref) bool {
	if slices.Contains(s.ids, ref.ID) {
		return true
	}
	// A change is about its own declarations, and not about every misuse of their name.
	isHeld := isHeldBy(ref.ID, s.holder) || ref.Written == s.holder+"."+s.Name // as a finding spells it
	return ref.Symbol == nil && s.Change == change.Queried && isHeld && contract.Fold(ref.ID.Name) == contract.Fold(s.Name)
}

// holderOf is the type or the package that a symbol is in, if any.
func holderOf(n *contract.Named) string { return cmp.Or(n.Type, strings.TrimPrefix(n.Package, ".")) }

// worksWith reports whether a valid use shows that its repo works with the type or the resource of a symbol.
func worksWith(ref *usage.Ref, n *contract.Named) bool {
	if ref.Endpoint != nil {
		return n.Resource != "" && contract.ParseRoute(ref.Endpoint.Path).Resource() == n.Resource
	}
	return ref.Symbol != nil && ref.ID.Kind.IsOfWire() && ref.As == fact.Used && n.Type != "" && ref.ID.Owner == n.Owner && ref.ID.Type == n.Type
}

// isSelfDocumented reports whether the docs of a symbol's own repo name it.
func (c *check) isSelfDocumented(t *target) bool {
	return slices.ContainsFunc(c.surveys[c.member(t.owner)].judged, func(use judged) bool {
		return use.ID == t.id && use.Verdict == usage.Valid && use.As == fact.Documented
	})
}

// hidesKind reports whether any declaration of a named kind is private matter.
func (c *check) hidesKind(kind contract.Kind) bool {
	return slices.ContainsFunc(c.members, func(m *member) bool {
		return c.hides(m.Name) && m.symbols != nil && len(m.symbols.surface.Symbols(kind)) > 0
	})
}
