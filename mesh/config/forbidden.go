package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A guide is a CLAUDE.md or AGENTS.md and the row of the repo that holds it, if any.
type guide struct {
	file  string
	doc   *document
	owner *draftRow
}

// privateFindings is what the guides name that belongs in a PrivateFile.
type privateFindings struct {
	PrivateRules
	from []guide
}

func (d *draft) guides() (all []guide) {
	seen := map[string]bool{} // CLAUDE.md is often a symlink to AGENTS.md
	for i := range d.rows {
		row := &d.rows[i]
		for _, file := range filesCalled(row.Path, guideNames...) {
			if row.Path != "" && !seen[realPath(file)] {
				seen[realPath(file)] = true
				all = append(all, guide{file, parseDocument(readOptional(row.Path, filepath.Base(file))), row})
			}
		}
	}
	if d.file != "" && !seen[realPath(d.file)] {
		all = append(all, guide{d.file, d.doc, d.row(func(row draftRow) bool { return row.Path == d.base.dir })})
	}
	return all
}

func (d *draft) row(matches func(draftRow) bool) *draftRow {
	if i := slices.IndexFunc(d.rows, matches); i >= 0 {
		return &d.rows[i]
	}
	return nil
}

// keepsSecrets reports whether the row is known, or likely, to be private.
func (row *draftRow) keepsSecrets() bool {
	return row != nil && row.Visibility == Private && (!row.assumedPrivate || row.Role == ControlPlane)
}

// collectForbidden gives each row its wording rules and returns the private rest.
func (d *draft) collectForbidden() (found privateFindings) {
	var names []string
	for _, row := range d.rows {
		names = append(names, row.Name)
	}
	for _, g := range d.guides() {
		rules := rulesIn(g.doc, names)
		for _, b := range rules.bans {
			if strings.HasPrefix(b.Word, "/") {
				rules.Internal = append(rules.Internal, b.Word)
			} else if d.applyBan(g, b) {
				rules.Terms = append(rules.Terms, b.Word)
			}
		}
		rules.Internal = slices.DeleteFunc(rules.Internal, func(glob string) bool { return !doublestar.ValidatePattern(glob) })
		if len(rules.Terms)+len(rules.Internal) > 0 {
			found.from = append(found.from, g)
			found.Terms, found.Internal = sortedUnion(found.Terms, rules.Terms), sortedUnion(found.Internal, rules.Internal)
		}
	}
	for i := range d.rows {
		d.rows[i].Wording = slices.DeleteFunc(d.rows[i].Wording, func(w Wording) bool {
			return slices.ContainsFunc(found.Terms, func(term string) bool { return strings.EqualFold(term, w.Word) })
		})
	}
	return found
}

// applyBan adds a wording rule to the row that it is about, or reports that the
// word is a private term: the config may be public, so a word that a private
// repo keeps out of public places must not be written there.
func (d *draft) applyBan(g guide, b ban) (isTerm bool) {
	target := g.owner
	if b.repo != "" {
		target = d.row(func(row draftRow) bool { return row.Name == b.repo })
	}
	switch {
	case target == nil || b.Word == "":
	case g.owner.keepsSecrets() && target == g.owner && b.inPublic:
		return true
	case g.owner.keepsSecrets() && g.owner.Path != d.base.dir:
	default:
		i := slices.IndexFunc(target.Wording, func(w Wording) bool { return w.Word == b.Word })
		if i < 0 {
			target.Wording = append(target.Wording, b.Wording)
		} else if b.Use != "" {
			target.Wording[i] = b.Wording
		}
	}
	return false
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// privateHome returns the checked-out repo that may hold the findings, or nil.
// A repo that is only assumed to be private will do if they all came from it.
func (d *draft) privateHome(found privateFindings) (home *draftRow) {
	for i := range d.rows {
		row := &d.rows[i]
		fromElsewhere := slices.ContainsFunc(found.from, func(g guide) bool { return g.owner != row })
		if !row.keepsSecrets() || !checkedOut(row.Path) || row.assumedPrivate && fromElsewhere || d.sharesRepoWithPublic(row) {
			continue
		}
		if home == nil || row.Role == ControlPlane && home.Role != ControlPlane {
			home = row
		}
	}
	return home
}

func (d *draft) sharesRepoWithPublic(row *draftRow) bool {
	return slices.ContainsFunc(d.config().Current(row.Path), func(r *Repo) bool { return r.Visibility == Public })
}
