package mesh

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// markInternal merges endpoints that are declared twice, and marks what is no shared surface.
func (m *member) markInternal() {
	d := m.declared
	rules, err := m.privateRules()
	if d.internal = rules.Internal; err != nil {
		d.surface, d.missing, d.invalid = nil, err, true
		return
	}
	s := d.surface
	s.MergeEndpoints()
	for i := range s.Endpoints {
		endpoint := &s.Endpoints[i]
		endpoint.Owner, endpoint.Internal = m.Name, endpoint.Internal || d.internal.hasPath(*endpoint)
	}
	s.DropInternalFields()
	// Like a hidden one, an internal command or flag may be used and need not be followed.
	hide := func(flags []contract.Flag) {
		for i := range flags {
			if len(flags[i].Default) >= shortestSecret {
				flags[i].Default = maskValue(flags[i].Name, flags[i].Default)
			}
			flags[i].Hidden = flags[i].Hidden || d.internal.has("", flags[i].Name)
		}
	}
	hide(s.GlobalFlags)
	for i := range s.Commands {
		s.Commands[i].Hidden = s.Commands[i].Hidden || d.internal.has(s.Commands[i].Path, "")
		hide(s.Commands[i].Flags)
	}
	if m.tree == nil {
		// A snapshot leaves out what is internal, which is not to say that it does not exist.
		for _, pattern := range d.internal {
			if prefix, isGlob := strings.CutSuffix(pattern, "/*"); isGlob && m.Contract == "" {
				s.OpenPaths = append(s.OpenPaths, prefix)
			}
		}
	}
}

// internal is the patterns of what a repo does not share.
type internal []string

func (patterns internal) hasPath(endpoint contract.Endpoint) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return strings.Contains(pattern, "/") && endpoint.Matches(pattern) })
}

// has reports whether a command, or a flag of it, is internal.
func (patterns internal) has(command, flag string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		name := command
		if strings.HasPrefix(pattern, "-") {
			name = flag
		}
		matches, _ := path.Match(pattern, name)
		return name != "" && pattern != "" && (matches || contract.Within(name, pattern))
	})
}

// hasSymbol reports whether a pattern such as env:ACME_DEBUG_* or field:Sandbox.host_id covers a symbol.
func (patterns internal) hasSymbol(symbol contract.Symbol) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		glob, isOfKind := strings.CutPrefix(pattern, string(symbol.Kind())+":")
		return isOfKind && (doublestar.MatchUnvalidated(glob, symbol.Base().Name) || doublestar.MatchUnvalidated(glob, symbol.Base().Title()))
	})
}

// internal returns the member's patterns. A private file that cannot be read makes every symbol internal.
func (m *member) internal() internal {
	rules, err := m.privateRules()
	patterns := slices.Clip(rules.Internal)
	if err != nil {
		for _, kind := range contract.NamedKinds {
			patterns = append(patterns, string(kind)+":**")
		}
	}
	return patterns
}

// shareSymbols gives a surface the member's symbols, less those that are internal.
func (m *member) shareSymbols(s *contract.Surface) {
	patterns := m.internal()
	for _, kind := range m.ownedKinds() {
		if kind == contract.EnvKind && m.Role == config.ControlPlane && m.Visibility != config.Public {
			continue // a surface file travels, and how a private server is set up is no client's concern
		}
		s.Adopt(&m.symbols.surface, kind, func(symbol contract.Symbol) bool { return !patterns.hasSymbol(symbol) })
		// To leave one out is not to say that it does not exist.
		if len(s.Symbols(kind)) < len(m.symbols.surface.Symbols(kind)) {
			s.Partial = append(s.Partial, contract.Partial{Kind: kind})
		}
	}
}

// shared returns a copy of the surface without what is internal.
func (patterns internal) shared(s contract.Surface) *contract.Surface {
	sharedFlags := func(flags []contract.Flag) []contract.Flag {
		return slices.DeleteFunc(slices.Clone(flags), func(f contract.Flag) bool { return patterns.has("", f.Name) })
	}
	s.GlobalFlags = sharedFlags(s.GlobalFlags)
	s.Commands = slices.DeleteFunc(slices.Clone(s.Commands), func(c contract.Command) bool { return patterns.has(c.Path, "") })
	for i := range s.Commands {
		s.Commands[i].Flags = sharedFlags(s.Commands[i].Flags)
	}
	s.Endpoints = slices.DeleteFunc(slices.Clone(s.Endpoints), func(e contract.Endpoint) bool { return e.Internal })
	s.OpenPaths = slices.DeleteFunc(slices.Clone(s.OpenPaths), func(open string) bool { return patterns.hasPath(contract.Endpoint{Path: open}) })
	return &s
}

// privateRules reads them once. It follows open.
func (m *member) privateRules() (config.PrivateRules, error) {
	if m.rules == nil {
		m.rules = sync.OnceValues(m.readPrivateRules)
	}
	return m.rules()
}

// readPrivateRules reads the private file of the member's version, and those of
// its checkout: git may ignore the file, and what is private now is so at every ref.
func (m *member) readPrivateRules() (config.PrivateRules, error) {
	all := config.PrivateRules{Internal: slices.Clone(m.Internal)}
	add := func(text []byte, err error) error {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil
		}
		var rules config.PrivateRules
		if err == nil {
			rules, err = config.ParsePrivate(text)
		}
		all.Internal, all.Terms = append(all.Internal, rules.Internal...), append(all.Terms, rules.Terms...)
		return err
	}
	var err error
	if m.tree != nil {
		err = add(m.tree.Read(config.PrivateFile))
	}
	for _, file := range m.PrivateFiles() {
		err = cmp.Or(err, add(m.mesh.readOutside(file, source.MaxSettingsSize)))
	}
	return all, err
}
