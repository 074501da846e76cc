// Package members adds a wire field to the Go, TypeScript and Python types that repeat its type.
package members

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Add writes a member for a new field into each type that stands for the field's own.
func Add(repo *propose.Repo, need *propose.Need) (result propose.Result) {
	field, _ := need.Now.Symbol.(*contract.Field)
	if field == nil {
		return result
	}
	sources := sourcesAround(repo, field)
	for _, r := range recordsFor(repo, sources, field) {
		w := &writer{record: r, repo: repo, field: field, description: need.Description, sources: sources}
		task := func(reason string, places ...fact.Place) {
			result.Tasks = append(result.Tasks, propose.Task{Subject: field.Name, Reason: reason, Places: places})
		}
		edits, obstacle := w.insert()
		if obstacle != "" {
			task("add it to "+r.title()+" by hand: "+obstacle, r.place())
			continue
		}
		result.Edits = append(result.Edits, edits...)
		if places := r.mappings(sources); len(places) > 0 {
			task("the members of "+r.title()+" are set or read one by one; do the same for the new "+w.name+", or it will not cross the wire", places...)
		} else if w.isConverted() {
			task(r.title()+" spells its members otherwise than the wire does; see that "+w.name+" is converted like the others", r.place())
		}
	}
	return result
}

func holderOf(id contract.ID) contract.ID {
	id.Name = ""
	return id
}

// sourcesAround parses the files that repeat a field's type or the type that it holds, or that call an endpoint which carries it.
func sourcesAround(repo *propose.Repo, field *contract.Field) (sources []*source) {
	byFile, isNear := map[string][]*propose.Use{}, map[string]bool{}
	for i := range repo.Uses {
		use := &repo.Uses[i]
		if use.As != fact.Used || use.Verdict != usage.Valid || strings.Contains("/"+use.Place.File, "/examples/") {
			continue
		}
		file := use.Place.File
		if _, isField := use.Symbol.(*contract.Field); isField && use.Trust <= fact.Inferred {
			byFile[file], isNear[file] = append(byFile[file], use), isNear[file] || use.ID.Type == field.Type || use.ID.Type == field.Of
		} else if use.Endpoint != nil && contract.ParseRoute(use.Endpoint.Path).Resource() == field.Resource {
			isNear[file] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(isNear)) {
		if !isNear[file] {
			continue
		}
		if s := parse(repo, file); s != nil {
			s.resolve(byFile[file], holderOf(contract.IDOf(field)))
			sources = append(sources, s)
		}
	}
	return sources
}

// recordsFor picks the types that have the most of a field's neighbours, of those that stand for no other type rather.
func recordsFor(repo *propose.Repo, sources []*source, field *contract.Field) []*record {
	var found []*record
	for _, s := range sources {
		found = append(found, form.Where(s.records, func(r *record) bool { return r.standsFor(repo.Contract, contract.IDOf(field)) })...)
	}
	isNamesake := func(r *record) bool { return r.isNamedLike(field) }
	most := 0
	for _, r := range form.Narrow(found, isNamesake) {
		most = max(most, len(r.neighbours()))
	}
	return form.Where(found, func(r *record) bool {
		has := slices.ContainsFunc(r.members, func(m *member) bool { return contract.Fold(m.wire) == contract.Fold(field.Name) })
		// Types that share no member are bases or parts of one whole. The namesake gets it, or else the largest.
		isPart := !isNamesake(r) && slices.ContainsFunc(found, func(other *record) bool {
			isAhead := cmp.Or(len(other.neighbours())-len(r.neighbours()), other.start-r.start) > 0
			return (isNamesake(other) || isAhead) && !r.overlaps(other)
		})
		return !has && !isPart && (isNamesake(r) || 4*len(r.neighbours()) >= 3*most)
	})
}

func (r *record) overlaps(other *record) bool {
	return slices.ContainsFunc(r.neighbours(), func(m *member) bool {
		return slices.ContainsFunc(other.members, func(o *member) bool { return o.field == m.field })
	})
}

func (r *record) isNamedLike(field *contract.Field) bool {
	own := contract.ParseTypeName(r.name)
	if own.IsOptions && own.Direction == "" {
		own.Direction = fact.InRequests
	}
	return r.name != "" && slices.ContainsFunc([]string{field.Type, field.Alias}, func(name string) bool {
		return contract.Fold(name) == contract.Fold(r.name) || (own.Key() != "" && contract.ParseTypeName(name).Key() == own.Key() && !own.Direction.Opposes(field.In))
	})
}

// standsFor reports whether a type repeats that of a field. One that serves as well for a type without the field,
// as a base may, does so only if its name says so.
func (r *record) standsFor(c *contract.Contract, id contract.ID) bool {
	counts := map[contract.ID]int{}
	for _, m := range r.members {
		for _, holder := range m.holders {
			counts[holder]++
		}
	}
	own := counts[holderOf(id)]
	if field, _ := c.Symbol(id).(*contract.Field); own == 0 || (field != nil && r.isNamedLike(field)) {
		return own > 0
	}
	for holder, count := range counts {
		if holder.Name = id.Name; count >= own && c.Symbol(holder) == nil {
			return false
		}
	}
	return 2*own >= len(r.members)
}

// mappings finds the functions that name most of a type's members, and so have to name a new one too.
func (r *record) mappings(sources []*source) (places []fact.Place) {
	for _, s := range sources {
		for _, fn := range s.functions {
			named := len(form.Where(r.members, func(m *member) bool { return fn.keys[m.name] || fn.keys[m.wire] }))
			isOfIt := fn.words[r.name] || (r.name != "" && fn.owner == r.name) ||
				slices.ContainsFunc(s.literals, func(at int) bool { return fn.start <= at && at < fn.end })
			if isOfIt && 3*named >= 2*len(r.members) && path.Ext(s.file) == path.Ext(r.file) {
				places = append(places, s.placeAt(fn.start))
			}
		}
	}
	return places
}

// isGenerated goes by the marks that ask for a file not to be edited.
func (s *source) isGenerated() bool {
	top := strings.ToLower(strings.Join(s.lines[:min(len(s.lines), 20)], "\n"))
	return strings.Contains(top, "@generated") || (strings.Contains(top, "generated") && (strings.Contains(top, "do not edit") || strings.Contains(top, "do not make direct changes")))
}
