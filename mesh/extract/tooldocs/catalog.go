// Package tooldocs finds where prose names and counts agent tools, and which package it is about.
package tooldocs

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Catalog holds the packages that a repo's text may be about, with their tools in any version.
type Catalog struct {
	repo     string
	programs []string
	packages scope
	// These hold the names that look like tools and are none.
	parameters, others map[string]bool
}

type toolPackage struct {
	fact.Package
	plugin, host string
	tools        map[string]*contract.Tool
	// titles are the phrases that a text calls it by.
	titles []string
	// prefixes counts the tools that start with each prefix, and compound those of several words.
	prefixes           map[string]int
	compound           int
	hasTools, hasSlash bool
}

// scope is the packages that some text may be about.
type scope []*toolPackage

// NewCatalog indexes the tools for the text of one repo. others are the names of fields, methods and the like.
func NewCatalog(tools []*contract.Tool, others map[string]bool, repo string, programs []string) *Catalog {
	c := &Catalog{repo: repo, programs: programs, parameters: map[string]bool{}, others: others}
	byID := map[fact.Package]*toolPackage{}
	for _, tool := range tools {
		id := fact.Package{Owner: tool.Owner, Folder: tool.Package}
		if byID[id] == nil {
			byID[id] = &toolPackage{Package: id, plugin: tool.Plugin, host: tool.Host, tools: map[string]*contract.Tool{}, prefixes: map[string]int{}}
			c.packages = append(c.packages, byID[id])
		}
		byID[id].add(tool)
		for _, parameter := range tool.Parameters {
			c.parameters[parameter] = true
		}
	}
	return c
}

func (c *Catalog) isData(name string) bool { return c.parameters[name] || c.others[name] }

// IsEmpty reports whether no repo declares a tool.
func (c *Catalog) IsEmpty() bool { return len(c.packages) == 0 }

// Has reports whether any package declares a name.
func (c *Catalog) Has(name string) bool { return c.packages.has(name) }

func (p *toolPackage) add(tool *contract.Tool) {
	if p.tools[tool.Name] != nil {
		return
	}
	p.tools[tool.Name] = tool
	if contract.IsSlash(tool.Name) {
		p.hasSlash = true
	} else if p.hasTools = true; isCompound(tool.Name) {
		p.compound++
		p.prefixes[contract.ToolPrefix(tool.Name)]++
	}
	names := []string{path.Base(p.Folder), path.Base(p.plugin), tool.Host}
	if p.Folder == "." {
		names[0] = p.Owner
	}
	for _, name := range names {
		if title := stem(name); title != "" && !slices.Contains(p.titles, title) {
			p.titles = append(p.titles, title)
		}
	}
}

// isNamespace reports whether a prefix marks the package's tools as its own.
func (p *toolPackage) isNamespace(prefix string) bool {
	const many = 5
	count := p.prefixes[prefix]
	return prefix != "" && count >= 2 && (2*count >= p.compound || count >= many)
}

// isSettings reports whether the package is a folder such as .opencode, which sets up a host for those who work on the repo.
func (p *toolPackage) isSettings() bool { return p.Folder != "." && path.Base(p.Folder)[0] == '.' }

// What any package is called.
var packageWords = strings.Fields("plugin plugins extension extensions mcp server servers package packages tool tools")

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// stem is what sets a package's name apart from others.
func stem(name string) string {
	return strings.Join(slices.DeleteFunc(words(name), func(word string) bool { return slices.Contains(packageWords, word) }), " ")
}

func saysAny(text string, wanted []string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return slices.Contains(wanted, word) })
}

func isCompound(name string) bool { return len(contract.Words(name)) > 1 }

func (s scope) where(keep func(*toolPackage) bool) scope {
	return slices.DeleteFunc(slices.Clone(s), func(p *toolPackage) bool { return !keep(p) })
}

// shipped leaves out a repo's own settings, unless there is nothing else.
func (s scope) shipped() scope {
	if kept := s.where(func(p *toolPackage) bool { return !p.isSettings() }); len(kept) > 0 {
		return kept
	}
	return s
}

func (s scope) with(others scope) scope {
	return slices.Concat(s, others.where(func(p *toolPackage) bool { return !slices.Contains(s, p) }))
}

func (s scope) has(name string) bool {
	return slices.ContainsFunc(s, func(p *toolPackage) bool { return p.tools[name] != nil })
}

func (s scope) hasNamespace(prefix string) bool {
	return slices.ContainsFunc(s, func(p *toolPackage) bool { return p.isNamespace(prefix) })
}

func (s scope) ids() (ids []fact.Package) {
	for _, p := range s {
		ids = append(ids, p.Package)
	}
	return ids
}

// namedIn lists the packages that a label, or else a sentence, names. In a sentence, a common word such as "time" must be followed by "server" or the like.
func (s scope) namedIn(text string, isLabel bool) scope {
	all := " " + strings.Join(words(text), " ") + " "
	bare := " " + stem(text) + " "
	var found []string
	longest := map[*toolPackage]string{}
	for _, p := range s {
		for _, title := range p.titles {
			isPlain := isLabel || title == p.host || strings.Contains(title, " ")
			if strings.Contains(bare, " "+title+" ") && len(title) > len(longest[p]) &&
				(isPlain || slices.ContainsFunc(packageWords, func(word string) bool { return strings.Contains(all, " "+title+" "+word+" ") })) {
				longest[p], found = title, append(found, " "+title+" ")
			}
		}
	}
	return s.where(func(p *toolPackage) bool {
		title := " " + longest[p] + " "
		return longest[p] != "" && !slices.ContainsFunc(found, func(other string) bool { return other != title && strings.Contains(other, title) })
	}).shipped()
}

// servedAs lists the MCP servers that a client's name for one stands for.
func (s scope) servedAs(server string) scope {
	return s.where(func(p *toolPackage) bool {
		return p.host == agenttools.MCP && slices.ContainsFunc(p.titles, func(title string) bool {
			return stem(server) == title || (strings.HasPrefix(server, "plugin_") && strings.HasSuffix(stem(server), " "+title))
		})
	})
}
