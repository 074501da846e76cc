package mesh

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// teach tells the guard what a private member shares, and returns the files that it has yet to learn.
func (m *member) teach(private *leakguard.Private, internal []string) course {
	for _, pattern := range internal {
		if _, route, _ := strings.Cut(pattern, "/"); route != "" {
			private.AddRoute(m.Name, "/"+route)
		}
	}
	var descriptions map[string][]int
	if m.declared != nil && m.declared.surface != nil {
		descriptions = teachSurface(private, m.Name, m.declared.surface)
	}
	for _, kind := range m.ownedKinds() {
		for _, symbol := range m.symbols.surface.Symbols(kind) {
			if n := symbol.Base(); !n.Hidden {
				private.Share(n.Name, n.Type)
			}
			// The first sentence of a field's comment says what it is. Any more may be about how it works.
			if field, isField := symbol.(*contract.Field); isField && !field.Hidden && field.Usage != "" {
				first, _, _ := strings.Cut(field.Usage, ". ")
				private.SharePassage(m.Name, field.CodePlace.File, []byte(first))
			}
		}
	}
	return course{repo: m.Name, tree: m.tree, skips: m.mesh.publicParts(m), descriptions: descriptions}
}

// rest returns what the roots and excludes of its rows leave out of a private repo, which is no less private. Its tree is the caller's, or nil.
func (m *member) rest(ctx context.Context) (course, error) {
	rows := slices.DeleteFunc(slices.Clone(m.mesh.members), func(row *member) bool { return !row.sharesCheckout(m) })
	if rows[0] != m || (m.Root == "" && len(m.Exclude) == 0) || len(m.mesh.rowsOf(m)) > 0 {
		return course{}, nil
	}
	whole, err := source.Open(ctx, m.spec())
	isPublic := m.mesh.publicParts(m)
	return course{repo: m.Name, tree: whole, skips: func(file string) bool {
		return isPublic(file) || slices.ContainsFunc(rows, func(row *member) bool { return row.tree != nil && row.tree.Has(file) })
	}}, err
}

// teachSurface returns the documents that describe the API, each with the lines at which its internal endpoints start.
func teachSurface(private *leakguard.Private, repo string, s *contract.Surface) (descriptions map[string][]int) {
	private.Share(s.Hosts...)
	isInternal := func(e contract.Endpoint) bool {
		return e.Internal || strings.Contains(e.Path, "/internal/") || strings.Contains(e.Path, "/_internal/")
	}
	descriptions, shared := map[string][]int{}, map[string]bool{}
	for _, endpoint := range s.Endpoints {
		if !isInternal(endpoint) {
			shared[contract.ParseRoute(endpoint.Path).String()] = true
			private.Share(endpoint.Path)
		}
		for _, at := range append([]fact.Place{endpoint.Place}, endpoint.Also...) {
			if path.Ext(at.File) == ".go" {
				continue
			}
			if descriptions[at.File] = append(descriptions[at.File], 0); isInternal(endpoint) {
				descriptions[at.File] = append(descriptions[at.File], at.Line)
			}
		}
	}
	for _, endpoint := range s.Endpoints {
		if !shared[contract.ParseRoute(endpoint.Path).String()] {
			private.AddRoute(repo+"/"+endpoint.Place.File, endpoint.Path)
		}
	}
	return descriptions
}

// splitDescription parts a document by its indentation. The blocks that start at the given lines, those
// marked x-internal and all comments are internal.
func splitDescription(text []byte, starts []int) (shared, internal []byte) {
	lines := bytes.SplitAfter(text, []byte("\n"))
	indent := func(i int) int { return len(lines[i]) - len(bytes.TrimLeft(lines[i], " \t")) }
	opens := map[int]bool{}
	for _, line := range starts {
		opens[line-1] = true
	}
	for i, line := range lines {
		if bytes.Contains(line, []byte("x-internal")) && bytes.Contains(line, []byte("true")) {
			holder := i
			for holder > 0 && !bytes.Contains(line, []byte("{")) && indent(holder) >= indent(i) {
				holder--
			}
			opens[holder] = true
		}
	}
	depth := -1
	for i, line := range lines {
		trimmed := bytes.TrimSpace(line)
		if len(trimmed) > 0 && indent(i) <= depth {
			depth = -1
		}
		if opens[i] && depth < 0 {
			depth = indent(i)
		}
		if depth >= 0 || bytes.HasPrefix(trimmed, []byte("# ")) {
			internal = append(internal, line...)
		} else {
			shared = append(shared, line...)
		}
	}
	return shared, internal
}
