package mesh

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// symbols is what a member declares of the named kinds that the check is about.
type symbols struct {
	surface  contract.Surface
	problems map[contract.Kind][]fact.Problem
	// unread lists the kinds whose declarations could not be read at all.
	unread []contract.Kind
}

// owns reports whether the member is one that may declare surfaces of a kind.
func (m *member) owns(kind contract.Kind) bool {
	switch {
	case kind == contract.EndpointKind:
		return m.Role == config.ControlPlane
	case !kind.IsNamed():
		return m.ownsCLI()
	case kind == contract.MethodKind:
		return m.Role == config.SDK
	case kind.IsOfWire():
		return m.describesAPI() || (kind == contract.LimitKind && m.ownsCLI())
	}
	return m.Role != config.Docs && m.Role != config.Reference
}

// describesAPI reports whether the member is the control plane, or has a surface file that stands in for one.
func (m *member) describesAPI() bool {
	isControlPlane := func(other *member) bool { return other.Role == config.ControlPlane }
	return isControlPlane(m) || (m.Contract != "" && !slices.ContainsFunc(m.mesh.members, isControlPlane))
}

func (m *member) ownedKinds() []contract.Kind {
	return slices.DeleteFunc(slices.Clone(m.mesh.kinds), func(kind contract.Kind) bool { return !m.owns(kind) })
}

// lacksDeclarations reports whether the member owns a kind, and what it declares of it could not be read.
func (m *member) lacksDeclarations(kind contract.Kind) bool {
	if kind.IsNamed() {
		return m.owns(kind) && (m.symbols == nil || slices.Contains(m.symbols.unread, kind))
	}
	return m.owns(kind) && m.declared.surface == nil
}

// declareSymbols reads each kind from the member's surface file if that lists any, and else from its source.
// It follows declare, for this member and for those that own a program.
func (m *member) declareSymbols() {
	if m.symbols != nil {
		return
	}
	m.symbols = &symbols{}
	known := &contract.Surface{}
	if m.declared != nil && m.declared.surface != nil {
		known = m.declared.surface
	}
	var fromSource []contract.Kind
	for _, kind := range m.ownedKinds() {
		// A file's wire kinds are the control plane's, also where another row names the same file.
		isFiled := (m.Contract != "" || m.tree == nil) && (m.Contract == "" || !kind.IsOfWire() || m.describesAPI())
		switch {
		case m.unreadable() != nil || (kind.IsOfWire() && m.declared.surface == nil):
			m.symbols.unread = append(m.symbols.unread, kind)
		case isFiled && len(known.Symbols(kind)) > 0:
			m.symbols.surface.Adopt(known, kind, func(contract.Symbol) bool { return true })
			m.claim(kind)
		default:
			fromSource = append(fromSource, kind)
		}
	}
	if len(fromSource) > 0 {
		m.extractSymbols(known, fromSource)
	}
	for _, kind := range m.ownedKinds() {
		// Methods and tools know which of their packages a problem spoils.
		spoilsAll := len(m.symbols.problems[kind]) > 0 && kind != contract.MethodKind && kind != contract.ToolKind
		if slices.Contains(m.symbols.unread, kind) || spoilsAll {
			m.symbols.surface.Partial = append(m.symbols.surface.Partial, contract.Partial{Kind: kind, Owner: m.Name})
		}
	}
}

func (m *member) extractSymbols(known *contract.Surface, kinds []contract.Kind) {
	owner := extract.Owner{Name: m.Name, Role: string(m.Role), Public: m.Visibility == config.Public, Known: known}
	for _, other := range m.mesh.members {
		if other.ownsCLI() && other.declared != nil {
			owner.Programs = append(owner.Programs, other.programNames()...)
		}
	}
	repo := m.repo
	if repo == nil { // its flags and endpoints still imply some
		repo = extract.Empty()
	}
	found, problems := repo.Symbols(owner, kinds)
	repo.Forget() // or the summaries of all repos would be in memory at once
	m.symbols.problems = problems
	for _, kind := range kinds {
		m.symbols.surface.Take(found, kind)
		m.claim(kind)
	}
}

// claim makes the member the owner of its declarations of a kind. Like a hidden one, an internal one may be used and need not be followed.
func (m *member) claim(kind contract.Kind) {
	own := &m.symbols.surface
	patterns := m.internal()
	for _, symbol := range own.Symbols(kind) {
		symbol.Base().Owner, symbol.Base().Hidden = m.Name, symbol.Base().Hidden || patterns.hasSymbol(symbol)
	}
	for i := range own.Partial {
		own.Partial[i].Owner = m.Name
	}
}

// addSymbolsTo joins what the member declares to a set.
func (m *member) addSymbolsTo(set *contract.Symbols) {
	if m.symbols == nil {
		return
	}
	for _, kind := range contract.NamedKinds {
		set.Add(m.symbols.surface.Symbols(kind))
	}
	set.Add(nil, m.symbols.surface.Partial...)
}

// declarationProblems lists the files that kept the member's declarations of some kinds from being read in full.
func (m *member) declarationProblems(kinds ...contract.Kind) (problems []fact.Problem) {
	if m.declared != nil && slices.ContainsFunc(kinds, func(kind contract.Kind) bool { return !kind.IsNamed() || kind.IsOfWire() }) {
		problems = slices.Clone(m.declared.problems)
	}
	for _, kind := range kinds {
		if m.symbols != nil {
			problems = append(problems, m.symbols.problems[kind]...)
		}
	}
	return problems
}
