package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Matches reports whether the endpoint falls under a pattern such as
// "/v1/admin/*" or "POST /v1/hosts/:id". A last /* covers all that is below it, and the prefix itself.
func (e Endpoint) Matches(pattern string) bool {
	if method, path, found := strings.Cut(pattern, " "); found {
		return strings.EqualFold(method, e.Method) && e.Matches(strings.TrimSpace(path))
	}
	// Braces would be alternatives to the matcher.
	plain := func(path string) string { return strings.ReplaceAll(ParseRoute(path).String(), param, "\x01") }
	glob := plain(pattern)
	if strings.HasSuffix(glob, "*") {
		glob = strings.TrimSuffix(strings.TrimRight(glob, "*"), "/")
		if !strings.HasSuffix(strings.TrimRight(pattern, "*"), "/") {
			glob += "*"
		}
		glob += "/**"
	}
	return doublestar.MatchUnvalidated(glob, plain(e.Path))
}

// MergeEndpoints keeps one entry for an endpoint that both a document and a router declare.
func (s *Surface) MergeEndpoints() {
	first := map[string]int{}
	var merged []Endpoint
	for _, endpoint := range s.Endpoints {
		if i, seen := first[endpoint.Key()]; seen {
			merged[i].Internal = merged[i].Internal || endpoint.Internal
			merged[i].Handler = cmp.Or(merged[i].Handler, endpoint.Handler)
			merged[i].Also = append(append(merged[i].Also, endpoint.Place), endpoint.Also...)
		} else {
			first[endpoint.Key()], merged = len(merged), append(merged, endpoint)
		}
	}
	s.Endpoints = merged
}

// DropUnrouted takes out, and returns, the endpoints that a router served before and that only a document still lists.
func (s *Surface) DropUnrouted(before *Surface) (dropped []Endpoint) {
	if !s.IsRouted() {
		return nil // the document may now drive the router
	}
	was := NewAPI(before)
	s.Endpoints = slices.DeleteFunc(s.Endpoints, func(e Endpoint) bool {
		old := was.Find(e.Key())
		if old == nil || !old.isRouted() || e.isRouted() {
			return false
		}
		dropped = append(dropped, e)
		return true
	})
	return dropped
}

// DropUnserved makes the fields and states follow a change to the server's code that its documents have not followed.
// It returns the titles of those that only a document still lists.
func (s *Surface) DropUnserved(before *Surface) (dropped []string) {
	was, isInCode := Symbols{}, map[ID]bool{}
	was.Add(slices.Concat(before.Symbols(FieldKind), before.Symbols(StateKind)))
	typeOf := func(symbol Symbol) ID {
		id := IDOf(symbol)
		id.Name = ""
		return id
	}
	for _, symbol := range slices.Concat(s.Symbols(FieldKind), s.Symbols(StateKind)) {
		isInCode[typeOf(symbol)] = isInCode[typeOf(symbol)] || inCode(symbol)
	}
	for _, kind := range []Kind{FieldKind, StateKind} {
		s.Adopt(s, kind, func(now Symbol) bool {
			old := was.Symbol(IDOf(now))
			if field, ok := now.(*Field); ok && inCode(old) && field.CodeHolds.Excludes(old.(*Field).CodeHolds) {
				field.Holds = field.CodeHolds
			}
			// With nothing of its type in the code, that may just no longer be followed.
			isGone := inCode(old) && !inCode(now) && isInCode[typeOf(now)]
			if isGone {
				dropped = append(dropped, now.Base().Title())
			}
			return !isGone
		})
	}
	return dropped
}

func inCode(symbol Symbol) bool {
	field, isField := symbol.(*Field)
	state, isState := symbol.(*State)
	return isField && field.InCode || isState && state.InCode
}

// IsRouted reports whether Go code serves any of the endpoints.
func (s *Surface) IsRouted() bool { return slices.ContainsFunc(s.Endpoints, Endpoint.isRouted) }

func (e Endpoint) isRouted() bool {
	return slices.ContainsFunc(append([]fact.Place{e.Place}, e.Also...), func(at fact.Place) bool { return strings.HasSuffix(at.File, ".go") })
}

// DropInternalFields leaves the fields that a shared endpoint carries.
func (s *Surface) DropInternalFields() {
	internal := map[string]bool{}
	for _, endpoint := range s.Endpoints {
		internal[endpoint.Key()] = endpoint.Internal
	}
	s.Fields = slices.DeleteFunc(s.Fields, func(field Field) bool {
		return len(field.Carriers) > 0 && !slices.ContainsFunc(field.Carriers, func(key string) bool { return !internal[key] })
	})
}
