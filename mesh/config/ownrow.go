package config

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// A clue is what one kind of evidence calls the repo that we stand in.
type clue struct {
	weight int
	names  []string
}

// What the document says outright beats any one circumstance, but not the
// remote and another together: guides get copied between repos.
const (
	statementWeight = 5
	remoteWeight    = 4
	labelWeight     = 2
)

var (
	youAreIn = lazy.Regexp(`(?i)\b(?:you(?: are|['’]re) (?:now |currently |working )*in|this (?:repo|repository) is)(?: the)?(?: repo)?:? ` +
		"[`\"“]?" + `([\w@./-]*\w)`)
	guideInTitle = lazy.Regexp(`(?i)\b(claude|agents)\.md( for)?\W*`)
)

// claimOwnRow points at our checkout the row that means it, when no row's path
// leads here: the repo was renamed, or cloned under another name.
func (d *draft) claimOwnRow(at place) {
	own := placeOf(cmp.Or(at.top, d.base.dir))
	if slices.ContainsFunc(d.rows, func(row draftRow) bool { return row.Path != "" && realPath(row.Path) == own.dir }) {
		return
	}
	row := d.bestMatch(d.clues(own))
	switch {
	case row == nil:
	case row.Path != "" && contains(own.dir, row.Path) && (own.top == "" || exists(row.Path)):
		// We stand in a folder that holds the repos, not in one of them.
	case checkedOut(row.Path):
		d.warn(at, row, "this checkout looks like %q, but that row's path %s is another folder, which is read instead; "+
			"to check this one, run `meshcheck init` and set the row's path to \".\"", row.Name, row.GivenPath)
	default:
		row.Path, row.GivenPath = own.dir, relative(d.base.inMain(), own.inMain())
	}
}

func (d *draft) clues(own place) []clue {
	clues := []clue{
		{labelWeight, []string{filepath.Base(own.inMain())}},
		{labelWeight, packageNames(own.dir)},
	}
	if own.top != "" {
		remotes, _ := source.Remotes(context.Background(), own.top) // without git, the other clues remain
		clues = append(clues, clue{remoteWeight, remotes})
	}
	// A document above the repo does not speak for it.
	if cmp.Or(d.base.main, d.base.dir) != own.inMain() {
		return clues
	}
	var stated []string
	for _, paragraph := range d.doc.paragraphs {
		for _, match := range youAreIn().FindAllStringSubmatch(paragraph, -1) {
			stated = append(stated, match[1])
		}
	}
	for _, row := range d.rows {
		if row.markedAsThisRepo {
			stated = append(stated, row.Name)
		}
	}
	return append(clues, clue{statementWeight, stated}, clue{labelWeight, []string{nameIn(guideInTitle().ReplaceAllString(d.doc.title, ""))}})
}

// bestMatch returns the one row that the clues favour, or nil. Names match
// whole, never by prefix: acme is not acme-cli.
func (d *draft) bestMatch(clues []clue) (best *draftRow) {
	bestScore := 0
	for i := range d.rows {
		row := &d.rows[i]
		known := []string{shortName(row.Name), shortName(row.GivenPath), shortName(row.URL)}
		score := 0
		for _, c := range clues {
			if slices.ContainsFunc(c.names, func(name string) bool { return shortName(name) != "" && slices.Contains(known, shortName(name)) }) {
				score += c.weight
			}
		}
		if score > bestScore {
			best, bestScore = row, score
		} else if score == bestScore {
			best = nil
		}
	}
	return best
}

// shortName reduces a name, path or URL to its last element, for comparison.
func shortName(name string) string {
	name = path.Base(strings.ReplaceAll(name, ":", "/"))
	return words(strings.TrimSuffix(name, ".git"))
}

// packageNames returns what go.mod and package.json call the repo.
func packageNames(dir string) []string {
	modulePath, _, _ := module.SplitPathVersion(modfile.ModulePath(readOptional(dir, "go.mod")))
	name := readManifest(dir).Name
	return []string{modulePath, name, strings.ReplaceAll(name, "/", "-")} // @acme/sdk may be sdk or acme-sdk
}

// A manifest is the part of a package.json that hints at a repo's name and role.
type manifest struct {
	Name                string
	Bin, Exports, Types any
	Engines             map[string]any
	Dependencies        map[string]any
}

func readManifest(dir string) (m manifest) {
	_ = json.Unmarshal(readOptional(dir, "package.json"), &m) // a broken one is just no evidence
	return m
}

// readOptional returns the text of a file that is only evidence, or nothing.
func readOptional(dir, name string) []byte {
	file := filepath.Join(dir, name)
	if !isFile(file) {
		return nil
	}
	raw, _ := source.ReadFile(file, source.MaxSettingsSize)
	return source.Decode(raw)
}
