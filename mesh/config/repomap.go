package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
)

// A draft is a mesh worked out from a repo map or from sibling folders, with
// what Init needs to know beyond the Config.
type draft struct {
	file     string    // the document that holds the repo map; "" for sibling folders
	doc      *document // its content
	base     place     // what GivenPath is relative to
	rows     []draftRow
	warnings []string
}

type draftRow struct {
	Repo
	line             int
	assumedPrivate   bool   // the visibility was unclear
	markedAsThisRepo bool   // the row says "this repo"
	remark           string // what follows the path in brackets
}

func (d *draft) config() *Config {
	c := &Config{File: d.file, FromRepoMap: true, Warnings: d.warnings}
	for _, row := range d.rows {
		c.Repos = append(c.Repos, row.Repo)
	}
	return c
}

func findRepoMap(at place) (*draft, error) {
	for _, dir := range at.searchPath() {
		for _, file := range filesCalled(dir, guideNames...) {
			if d, err := readRepoMap(at, file); d != nil || err != nil {
				return d, err
			}
		}
	}
	return nil, ErrNotFound
}

// readRepoMap returns nil if the document holds no repo map.
func readRepoMap(at place, file string) (*draft, error) {
	shown := at.show(file)
	text, err := readText(file, shown)
	if err != nil {
		return nil, err
	}
	d := &draft{file: file, doc: parseDocument(text)}
	if excess := d.doc.excess; excess != nil {
		return nil, problem{shown, excess.Place.Line, "cannot be read: " + excess.Message}
	}
	if d.rows = repoMapRows(d.doc); len(d.rows) == 0 {
		return nil, nil
	}
	d.base = d.pathBase(at)
	for i := range d.rows {
		row := &d.rows[i]
		if first := slices.IndexFunc(d.rows[:i], func(r draftRow) bool { return r.Name == row.Name }); first >= 0 {
			return nil, problem{shown, row.line, fmt.Sprintf(duplicateName, row.Name, d.rows[first].line)}
		}
		if row.assumedPrivate {
			d.warn(at, row, "the table does not clearly say whether %q is public, so it counts as private; write public or private", row.Name)
		}
		if row.Role = cmp.Or(row.Role, headRole(words(row.Name))); row.Role == "" {
			row.Role = Reference
			d.warn(at, row, "the role of %q is not clear, so it counts as a reference, which declares nothing; write control plane, SDK, CLI, docs or plugin", row.Name)
		}
		if row.GivenPath != "" {
			row.Path = at.resolve(d.base, row.GivenPath)
		}
	}
	d.claimOwnRow(at)
	for i := range d.rows {
		d.rows[i].Root = rootIn(d.rows[i].remark, d.rows[i].Path)
	}
	return d, nil
}

func (d *draft) warn(at place, row *draftRow, format string, args ...any) {
	d.warnings = append(d.warnings, problem{at.show(d.file), row.line, fmt.Sprintf(format, args...)}.Error())
}

// pathBase returns the top of the document's repo, or the document's own folder
// if more of the paths lead to repos from there.
func (d *draft) pathBase(at place) place {
	folder := placeOf(filepath.Dir(d.file))
	if folder.top == "" || folder.top == folder.dir {
		return folder
	}
	reposFrom := func(base place) (n int) {
		for _, row := range d.rows {
			if row.GivenPath != "" && isGitTop(at.resolve(base, row.GivenPath)) {
				n++
			}
		}
		return n
	}
	if top := placeOf(folder.top); reposFrom(top) >= reposFrom(folder) {
		return top
	}
	return folder
}

// columns holds the index of each column of a repo map, or -1.
type columns struct {
	name, path, role, visibility int
	question                     Visibility // what "yes" means in the visibility column, if anything
}

// columnsOf reports whether a header is that of a repo map. A table of names,
// paths and roles may as well list packages, so it needs all four columns
// unless it says "repo".
func columnsOf(header []string) (columns, bool) {
	find := func(titles ...string) int {
		for _, title := range titles {
			if i := slices.IndexFunc(header, func(cell string) bool { return words(cell) == title }); i >= 0 {
				return i
			}
		}
		return -1
	}
	c := columns{
		name:       find("repo", "repository", "repos", "repositories", "repo name", "repository name"),
		path:       find("path", "local path", "relative path", "repo path", "checkout", "folder", "directory", "dir", "location"),
		role:       find("role", "roles", "role in the mesh", "kind", "type", "purpose", "what it is"),
		visibility: find("visibility", "public private", "private public", "public or private", "access"),
	}
	if i := find("public", "is public"); i >= 0 {
		c.visibility, c.question = i, Public
	} else if i := find("private", "is private"); i >= 0 {
		c.visibility, c.question = i, Private
	}
	if c.name >= 0 {
		return c, c.path >= 0 && (c.role >= 0 || c.visibility >= 0)
	}
	c.name = find("name", "project")
	return c, min(c.name, c.path, c.role, c.visibility) >= 0
}

// repoMapRows reads the first table that has all four columns, or else the first that will do.
func repoMapRows(doc *document) (best []draftRow) {
	for _, table := range doc.tables {
		c, ok := columnsOf(table[0].cells)
		if !ok {
			continue
		}
		var rows []draftRow
		for _, row := range table[1:] {
			if parsed, ok := c.read(row); ok {
				rows = append(rows, parsed)
			}
		}
		if len(rows) > 0 && min(c.role, c.visibility) >= 0 {
			return rows
		}
		if best == nil {
			best = rows
		}
	}
	return best
}

// read reports false for a blank row or a subheading.
func (c columns) read(from tableRow) (draftRow, bool) {
	cell := func(i int) string {
		if i < 0 || i >= len(from.cells) {
			return ""
		}
		return from.cells[i]
	}
	row := draftRow{line: from.line}
	row.Name = nameIn(cell(c.name))
	if row.Name == "" || cell(c.path)+cell(c.role)+cell(c.visibility) == "" {
		return row, false
	}
	row.Role = roleIn(cell(c.role))
	row.markedAsThisRepo = thisRepo().MatchString(cell(c.name)) || thisRepo().MatchString(cell(c.path))
	stated := visibilityIn(cell(c.visibility), c.question)
	row.Visibility, row.assumedPrivate = cmp.Or(stated, Private), stated == ""

	var location string
	location, row.remark = locationIn(cell(c.path))
	if gitURL().MatchString(location) {
		row.URL = location
	} else {
		row.GivenPath = cmp.Or(slashed(location), "../"+filepath.Base(row.Name))
	}
	return row, true
}
