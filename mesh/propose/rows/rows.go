// Package rows adds a flag, a field or an endpoint to the tables and lists that document its neighbours, and takes it out again.
package rows

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// maxPages bounds the pages that are read only to learn how rows are written.
const maxPages = 60

// Pages of earlier releases stay as they are.
var archive = pattern(`(?:^|/)(?:versioned_docs|archived?|v(?:ersion-)?\d+\.[\dx.]+)/`)

// Add writes a row for a new surface into each listing that is a reference of its neighbours.
func Add(repo *propose.Repo, need *propose.Need) (result propose.Result) {
	added := itemOf(need.After, need.Now)
	if added == nil {
		return result
	}
	all := listingsAround(repo, added)
	for _, l := range references(repo, all, added) {
		if slices.ContainsFunc(l.entries, func(e *entry) bool { return e.item != nil && e.item.id == added.id }) {
			continue
		}
		w := newWriter(repo, l, all, *added, need.Description)
		if len(w.pool) == 0 {
			continue
		}
		edit := w.insert()
		result.Edits = append(result.Edits, edit)
		if len(w.unknown) > 0 {
			reason := "fill in what its declaration does not give of the new row: " + strings.Join(w.unknown, ", ")
			result.Tasks = append(result.Tasks, propose.Task{Subject: added.title(), Reason: reason, Places: []fact.Place{l.entries[0].place()}, Row: edit.New})
		}
	}
	return result
}

// listingsAround reads the pages that document the new surface's holder, and then some with others of its kind.
func listingsAround(repo *propose.Repo, added *item) (all []*listing) {
	byFile, isNear := map[string][]*propose.Use{}, map[string]bool{}
	for i := range repo.Uses {
		use := &repo.Uses[i]
		isSpotted := use.Trust > fact.Inferred || (use.Passing && use.Trust == fact.Inferred)
		if use.ID.Kind != added.id.Kind || use.As != fact.Documented || use.Verdict != usage.Valid || use.Call != nil || isSpotted || archive().MatchString(use.Place.File) {
			continue
		}
		if it := itemAt(use); it != nil {
			file := use.Place.File
			byFile[file], isNear[file] = append(byFile[file], use), isNear[file] || it.holder == added.holder || (use.Flag != nil && use.Path() == added.id.Command)
		}
	}
	files := slices.Sorted(maps.Keys(byFile))
	others := form.Where(files, func(file string) bool { return !isNear[file] })
	slices.SortStableFunc(others, func(a, b string) int { return len(byFile[b]) - len(byFile[a]) })
	for _, file := range append(form.Where(files, func(file string) bool { return isNear[file] }), others[:min(len(others), maxPages)]...) {
		all = append(all, listingsOf(repo, file, byFile[file])...)
	}
	for _, l := range all {
		for _, e := range l.entries {
			if len(e.uses) > 0 {
				e.uses = form.Narrow(e.uses, func(use *propose.Use) bool { return itemAt(use).holder == added.holder })
				e.item = itemAt(e.uses[0])
			}
		}
	}
	return all
}

// references picks the listings that have the most of a new surface's neighbours. A page that shows a chosen few is left alone.
func references(repo *propose.Repo, all []*listing, added *item) []*listing {
	count := func(l *listing) int { return len(l.neighbours(added)) }
	found := form.Where(all, func(l *listing) bool { return l.takes(added) })
	if added.method != "" {
		// A listing of a few routes is about something that they share. The first of a resource goes into an index of them all.
		near, total := endpointsBeside(repo, added)
		if found = form.Where(found, func(l *listing) bool { return 2*count(l) >= near || (count(l) > 1 && l.onlyDescribes()) }); len(found) == 0 {
			count = func(l *listing) int { return len(l.models()) }
			found = form.Where(all, func(l *listing) bool {
				return slices.ContainsFunc(l.models(), func(e *entry) bool { return e.item.holder != l.models()[0].item.holder }) && 2*count(l) > total
			})
		}
	}
	if len(found) == 0 && added.id.Kind == contract.FlagKind {
		return form.Where(all, func(l *listing) bool { return l.isBareHelpOf(added.id.Command, all) })
	}
	// Required and optional entries may each have a listing of their own.
	found = form.Where(found, func(l *listing) bool {
		return !l.isAll(!added.required) || !slices.ContainsFunc(found, func(other *listing) bool { return other.file == l.file && other.isAll(added.required) })
	})
	most := 0
	for _, l := range found {
		most = max(most, count(l))
	}
	found = form.Where(found, func(l *listing) bool {
		isInheritedHelp := added.isInherited && l.form == ir.Fence // a group's own page also has the flags that it keeps to itself
		return 4*count(l) >= 3*most || count(l) == most-1 || isInheritedHelp
	})
	// Of the parts into which a page divides one holder, only the last gets it.
	return form.Where(found, func(l *listing) bool {
		return !slices.ContainsFunc(found[slices.Index(found, l)+1:], func(other *listing) bool { return other.file == l.file && !l.overlaps(other) })
	})
}

// isBareHelpOf reports whether a listing shows nothing but --help, on a page whose inherited flags show it to be a command's.
func (l *listing) isBareHelpOf(command string, all []*listing) bool {
	var beside []*entry
	for _, other := range form.Where(all, func(other *listing) bool { return other.file == l.file }) {
		beside = append(beside, other.models()...)
	}
	return l.form == ir.Fence && len(l.entries) == 1 && slices.Contains(l.entries[0].flags().names, "--help") && len(beside) > 0 &&
		!slices.ContainsFunc(beside, func(e *entry) bool { return e.form != ir.Fence || e.uses[0].Path() != command })
}

// endpointsBeside counts the endpoints that were there to be documented: those of the new one's resource, and all.
func endpointsBeside(repo *propose.Repo, added *item) (near, all int) {
	if api := cmp.Or(repo.Before, repo.Contract).API; api != nil {
		for _, endpoint := range api.Endpoints {
			if endpoint.Internal || endpoint.Deprecated || endpoint.ID() == added.id {
				continue
			}
			if all++; contract.ParseRoute(endpoint.Path).Resource() == added.holder.Type {
				near++
			}
		}
	}
	return near, all
}

// onlyDescribes reports whether it is a table that says what each entry is, and nothing else.
func (l *listing) onlyDescribes() bool {
	return slices.Contains(l.columns, textColumn) && !slices.Contains(l.columns, otherColumn)
}

// models are the entries whose declarations are known.
func (l *listing) models() []*entry {
	return form.Where(l.entries, func(e *entry) bool { return e.item != nil })
}

func (l *listing) neighbours(added *item) []*entry {
	return form.Where(l.models(), func(e *entry) bool { return e.item.holder == added.holder })
}

func (l *listing) isAll(required bool) bool {
	return !slices.ContainsFunc(l.models(), func(e *entry) bool { return e.item.required != required })
}

func (l *listing) overlaps(other *listing) bool {
	return slices.ContainsFunc(l.models(), func(e *entry) bool {
		return slices.ContainsFunc(other.models(), func(o *entry) bool { return o.item.id == e.item.id })
	})
}

// takes reports whether a listing defines a new surface's neighbours, as opposed to remarking on some.
func (l *listing) takes(added *item) bool {
	neighbours := l.neighbours(added)
	switch {
	case len(neighbours) == 0 || (l.form == ir.Item && (2*len(l.models()) < len(l.entries) || form.Most(neighbours, (*entry).isSentence))):
		return false
	case added.id.Kind == contract.FieldKind:
		return 2*len(neighbours) >= len(l.entries)
	case added.id.Kind == contract.FlagKind:
		// On the page of a subcommand, only what it inherits stands apart from its own.
		isOwnPage := form.Most(neighbours, func(e *entry) bool { return e.uses[0].Path() == added.id.Command })
		return isOwnPage || (added.isInherited && 2*len(neighbours) > len(l.entries))
	}
	return true
}

// isSentence reports whether an item runs on from its name, as in "`--force` is not needed here".
func (e *entry) isSentence() bool { return e.gap == " " && e.text != form.Upper(e.text) }
