// Package links finds the relative links of Markdown pages that lead nowhere, however the page is shown.
package links

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Checker judges the links of one repo. It is safe for concurrent use.
type Checker struct {
	*layout.Layout
	// isDocs says that the whole repo is documentation.
	isDocs bool
	// aliases holds the real path of each symlink.
	aliases map[string]string
	// bySlug lists the files and folders by the name that a site would give them.
	bySlug func() map[string][]string
	// routing is the text in which sites may give a page an address of its own.
	routing func() string
}

// New prepares to judge links.
func New(repo *layout.Layout, isDocs bool) *Checker {
	c := &Checker{Layout: repo, isDocs: isDocs, aliases: map[string]string{}}
	for _, symlink := range repo.Symlinks() {
		c.aliases[symlink], _ = repo.Follow(symlink)
	}
	c.bySlug, c.routing = sync.OnceValue(c.indexSlugs), sync.OnceValue(c.readRouting)
	return c
}

// Reads reports whether a file is a page whose links start from where it lies. A template's start from its copies, and a test's are data.
func Reads(file string) bool {
	return isPage(file) && !slices.ContainsFunc(strings.Split(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/"), func(part string) bool {
		isTest := slices.Contains([]string{"test", "tests", "__tests__"}, part) && strings.Contains("/"+file, "/"+part+"/") && !strings.EqualFold(path.Base(file), "README.md")
		return isTest || strings.HasSuffix(part, "template") || part == "templates" || part == "archetypes" || strings.Contains(part, "{{")
	})
}

// Broken lists the broken links of a page.
func (c *Checker) Broken(file string, text []byte) (defects []fact.Defect) {
	if !c.mayHoldBroken(file, text) {
		return nil
	}
	p := c.pageAt(file, text)
	for _, link := range markdown.Links(text, strings.EqualFold(path.Ext(file), ".mdx")) {
		target := pathOf(link.Target)
		if !isJudged(target) || isStandIn(file, link, target) || c.resolves(p, target) {
			continue
		}
		missing := from(path.Dir(file), target)
		link.Place.File = file
		defects = append(defects, fact.Defect{
			Rule: fact.BrokenLink, Place: link.Place, Subject: link.Target,
			Fault:  fmt.Sprintf("`%s` leads to %s, which is not in the repo", link.Target, missing),
			Advice: c.advice(file, target, missing),
			// A site may make pages that have no file, and no reader meets an unused definition.
			Warning: (p.inSite && isAddress(target)) || link.IsUnused,
		})
	}
	return defects
}

func (c *Checker) advice(file, target, missing string) string {
	if host, _, _ := strings.Cut(target, "/"); slices.Contains([]string{".com", ".org", ".net", ".io", ".dev"}, path.Ext(host)) {
		return "an address needs its scheme, such as https:// or mailto:"
	}
	if likeliest := c.Likeliest(missing); likeliest != "" {
		relative, _ := filepath.Rel(path.Dir(file), likeliest)
		return "did you mean `" + filepath.ToSlash(relative) + "`?"
	}
	if c.Ignores(missing) {
		return "a .gitignore keeps it out, so commit it or drop the link"
	}
	return "add it, or correct or drop the link"
}

// resolves reports whether a target leads somewhere under any reading.
func (c *Checker) resolves(p *page, target string) bool {
	return slices.ContainsFunc(p.folders, func(folder string) bool {
		full := from(folder, target)
		return !c.Lacks(full) || c.isGenerated(p, full)
	}) || c.resolvesOnSite(p, target)
}

// isGenerated reports whether a build or the reader may make a missing target.
// An ignored page outside a site is as a rule one that its author never committed.
func (c *Checker) isGenerated(p *page, target string) bool {
	if !c.Ignores(target) {
		return c.IsOutput(target) && !isPage(target)
	}
	_, err := c.Read(target)
	return !errors.Is(err, fs.ErrNotExist) || p.inSite || !isPage(target) || c.IsOutput(target) || strings.Contains(path.Base(target), ".local.")
}
