package links

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
)

var (
	// How the names start of the files that configure a site generator. The first kind publishes a README.md too.
	readmeConfigs = strings.Fields("_config. .nojekyll _sidebar.md .gitbook. .vuepress book.toml")
	siteConfigs   = append(strings.Fields(`docusaurus.config. mkdocs. zensical. hugo. archetypes .vitepress docs.json mint.json astro.config.
		config.rb conf.py theme.config. .eleventy. eleventy.config. docfx.json _quarto. rspress.config.`), readmeConfigs...)
	docsFolders    = strings.Fields("docs doc documentation content wiki site website pages guide guides blog")
	partialFolders = strings.Fields("partials _partials includes _includes snippets _snippets shared i18n translations locales")
	// Front matter that only a site reads.
	siteKeys = strings.Fields("title slug layout permalink sidebar weight")
)

// page is what decides how a file's links may be read.
type page struct {
	file string
	// folders are those that its links may start from as paths.
	folders []string
	// content is the top of the pages of its site, if a config shows that.
	content string
	// inDocs says that it may be published, and inSite that a generator is seen to do so.
	inDocs, inSite bool
	// isPartial says that it is shown within other pages, or in their place.
	isPartial bool
}

func isSiteConfig(name string) bool { return startsAsAny(name, siteConfigs) }

func startsAsAny(name string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// contentOf returns the folder that holds a file and lies beside the nearest of the given configs, or "" if there is none.
func (c *Checker) contentOf(file string, configs []string) string {
	above := layout.Above(file)
	for i, folder := range above {
		if slices.ContainsFunc(c.Names(folder), func(name string) bool { return startsAsAny(name, configs) }) {
			return above[max(0, i-1)]
		}
	}
	return ""
}

func (c *Checker) pageAt(file string, text []byte) *page {
	p := &page{file: file, folders: []string{path.Dir(file)}, inDocs: c.isDocs}
	for symlink, real := range c.aliases {
		if rest, ok := strings.CutPrefix(file, real); ok && (rest == "" || rest[0] == '/') {
			p.folders = append(p.folders, path.Dir(symlink+rest))
		}
	}
	name := path.Base(file)
	for _, folder := range layout.Above(file) {
		p.inDocs = p.inDocs || slices.Contains(docsFolders, path.Base(folder))
		p.isPartial = p.isPartial || slices.Contains(partialFolders, path.Base(folder))
		if folder == ".github" {
			p.folders = append(p.folders, ".")
		} else if c.Has(path.Join(folder, "SKILL.md")) {
			p.folders = append(p.folders, folder)
		}
	}
	// README.md and its like are read where they lie.
	stem := strings.TrimSuffix(name, path.Ext(name))
	if stem == strings.ToUpper(stem) && stem != strings.ToLower(stem) && !p.inDocs && c.contentOf(file, readmeConfigs) == "" {
		return p
	}
	front := markdown.FrontMatter(text)
	p.content = c.contentOf(file, siteConfigs)
	p.inSite = p.content != "" || !strings.EqualFold(path.Ext(name), ".md") || strings.Contains(name, ".html.") ||
		slices.ContainsFunc(siteKeys, func(key string) bool { return strings.Contains(front, "\n"+key) })
	p.inDocs, p.isPartial = p.inDocs || p.inSite, p.isPartial || (name[0] == '_' && slug(name) != "index")
	return p
}

// isAddress reports whether a target may be the address of a page, and not the name of a file.
func isAddress(target string) bool {
	extension := path.Ext(target)
	return extension == "" || extension == ".html" || strings.Trim(extension, ".0123456789x") == ""
}

// slug is the name of a file or a folder, less what generators drop or respell.
func slug(name string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(name, "._"), ".")
	if unnumbered := strings.TrimLeft(stem, "0123456789-_ "); unnumbered != "" {
		stem = unnumbered
	}
	return contract.Fold(stem)
}

func (c *Checker) indexSlugs() map[string][]string {
	index := map[string][]string{}
	var add func(folder string)
	add = func(folder string) {
		for _, name := range c.Names(folder) {
			entry := path.Join(folder, name)
			index[slug(name)] = append(index[slug(name)], entry)
			add(entry)
		}
	}
	add(".")
	return index
}

// readRouting joins the generators' configs, lists of redirects, and the pages' front matter.
func (c *Checker) readRouting() string {
	var all strings.Builder
	for _, file := range c.Files.Files() {
		name := path.Base(file)
		switch {
		case isPage(file):
			text, _ := c.Read(file)
			all.WriteString(markdown.FrontMatter(text))
		case isSiteConfig(name) || isSiteConfig(path.Base(path.Dir(file))) || strings.Contains(strings.ToLower(name), "redirects") || name == "vercel.json" || name == "netlify.toml":
			text, _ := c.Read(file)
			all.Write(text)
		}
	}
	return all.String()
}

// resolvesOnSite reports whether a generator could make something of a target that is not there as a path.
func (c *Checker) resolvesOnSite(p *page, target string) bool {
	full := from(path.Dir(p.file), target)
	name := path.Base(full)
	// The target less its way up, which a generator may look for anywhere.
	tail := path.Clean("/" + target)
	isAnywhere := func() bool {
		return slices.ContainsFunc(c.bySlug()[slug(name)], func(entry string) bool { return strings.HasSuffix("/"+entry, tail) })
	}
	switch {
	case path.IsAbs(target):
		return p.inDocs || isAnywhere()
	case !p.inDocs:
		return false
	case p.content != "" && p.content != "." && !strings.HasPrefix(full, p.content+"/") && !c.Has(path.Dir(full)), c.isTranslationOf(full, "en"):
		// It leads to another site on the same host, or to a page that is not translated yet.
		return true
	case isAddress(target):
		// An address need not mirror the folders, so any page of that name will do.
		return len(c.bySlug()[slug(name)]) > 0 || strings.Contains(c.routing(), strings.TrimSuffix(name, ".html"))
	case !p.inSite:
		return p.isPartial && isAnywhere()
	case !isPage(target):
		// Assets are served from static folders, and from beside a page that becomes a folder.
		return isAnywhere() || c.Ignores(path.Join("static", tail)) || strings.Contains(c.routing(), name)
	case (p.isPartial || !strings.HasPrefix(target, ".")) && isAnywhere():
		return true
	}
	// A config may name a page that a plugin writes.
	return c.hasOtherForm(full) || c.isTranslationOf(full, "") || (!isAnywhere() && strings.Contains(c.routing(), name))
}

// hasOtherForm reports whether a missing page is there as a template, a notebook or a bundle: to Hugo, a/index.md is a.md.
func (c *Checker) hasOtherForm(missing string) bool {
	stem := strings.TrimSuffix(missing, path.Ext(missing))
	stems := []string{stem, stem + "/index", stem + "/_index"}
	if folder := path.Dir(stem); slug(path.Base(stem)) == "index" {
		stems = []string{folder, folder + "/index", folder + "/_index"}
	}
	return slices.ContainsFunc(stems, func(stem string) bool {
		return slices.ContainsFunc(c.Names(path.Dir(stem)), func(name string) bool { return strings.HasPrefix(name, path.Base(stem)+".") })
	})
}

// isTranslationOf reports whether a missing page lies under a language's folder, and is there under the original's.
func (c *Checker) isTranslationOf(missing, original string) bool {
	return slices.ContainsFunc(layout.Above(missing), func(folder string) bool {
		language, _, _ := strings.Cut(path.Base(folder), "-")
		return len(language) == 2 && c.Has(path.Join(folder, "..", original, strings.TrimPrefix(missing, folder)))
	})
}
