package tooldocs

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Findings is what a repo's text says of tools.
type Findings struct {
	fact.Tools
	// Suspects are undeclared names that are meant as tools, unless the code of their package has another use for them.
	Suspects []fact.ToolName
}

// page is one file of text.
type page struct {
	*Catalog
	file, folder string
	// candidates are the packages that it can be about at all.
	candidates scope
	isRecord   bool
	isCode     bool
	tokens     []*token
	labels     map[label]scope
}

type label struct {
	text             string
	isLabel, isSlash bool
}

// Words in the path of a page that records what was or may be, and not what is.
var recordWords = strings.Fields("plan plans planning proposal proposals rfc rfcs adr adrs decisions research roadmap todo archive archived " +
	"brainstorms versioning migration spec specs design designs blog posts releases examples example samples")

func (c *Catalog) newPage(file, folder string, isDocsRepo bool) *page {
	p := &page{Catalog: c, file: file, folder: folder, labels: map[label]scope{}}
	p.candidates = c.packages.where(func(each *toolPackage) bool { return isDocsRepo || each.Owner == c.repo })
	p.isRecord = saysAny(strings.TrimPrefix(file, folder+"/"), recordWords)
	return p
}

// Read goes through a document, which lies in the package of the given folder.
func (c *Catalog) Read(file, folder string, isDocsRepo bool, passages []*ir.Passage, into *Findings) {
	p := c.newPage(file, folder, isDocsRepo)
	if !c.IsEmpty() {
		for _, passage := range passages {
			p.tokens = append(p.tokens, tokensOf(passage)...)
		}
		p.names(into)
	}
	for _, passage := range passages {
		if passage.Form != ir.Fence && !p.isRecord {
			into.Counts = append(into.Counts, p.counts(passage)...)
		}
	}
}

// ReadStrings goes through the descriptions, guidelines and messages of a program.
func (c *Catalog) ReadStrings(file, folder string, texts []*ir.Source, into *Findings) {
	p := c.newPage(file, folder, false)
	p.isCode, p.isRecord = true, false
	for _, text := range texts {
		p.tokens = append(p.tokens, tokensOf(&ir.Passage{Source: text})...)
	}
	p.names(into)
}

func (p *page) having(slash bool) scope {
	return p.candidates.where(func(each *toolPackage) bool { return (slash && each.hasSlash) || (!slash && each.hasTools) })
}

// home is the package that the page lies in, if that has tools, or else slash commands.
func (p *page) home(slash bool) scope {
	return p.having(slash).where(func(each *toolPackage) bool { return each.Owner == p.repo && each.Folder == p.folder })
}

func (p *page) named(text string, isLabel, slash bool) scope {
	key := label{text, isLabel, slash}
	found, known := p.labels[key]
	if !known {
		found = p.having(slash).namedIn(text, isLabel)
		p.labels[key] = found
	}
	return found
}

// about returns the packages that the text at an offset is about. said is false if nothing tells, and it may be any.
func (p *page) about(in *ir.Passage, offset int, slash bool) (packages scope, said bool) {
	home, text := p.home(slash), in.Source.String()
	var labels []string
	if cell := cellAt(in, offset); cell >= 0 {
		// A table that compares packages has a column for each.
		if column := p.named(in.Columns[cell], true, slash); len(column) > 0 && p.isGeneric(in.Columns[cell], column) {
			return column, true
		}
		if cell > 0 {
			labels = append(labels, withoutNames(in.Text(in.Cells[0])))
		}
	}
	if in.Form == ir.Heading {
		labels = append(labels, withoutNames(text))
	}
	for heading := in.Under; heading != nil; heading = heading.Under {
		labels = append(labels, withoutNames(heading.Source.String()))
	}
	var named scope
	for _, text := range append(labels, path.Base(p.file), path.Dir(p.file)) {
		if named = p.named(text, true, slash); len(named) > 0 {
			break
		}
	}
	if in.Form != ir.Fence && len(p.having(slash)) > 1 {
		start, end := sentenceAround(in, offset)
		named = named.with(p.named(withoutNames(text[start:end]), false, slash))
	}
	switch {
	case len(home) > 0 && (p.folder != "." || p.isCode):
		return home.with(named), true
	case len(named) > 0 && !named[0].isSettings():
		return named, true
	}
	return home.with(p.having(slash).shipped()).with(named), false
}

// withoutNames drops the words in snake case, whose parts name no package.
func withoutNames(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.Contains(word, "_") }), " ")
}

// Words of a heading that do not narrow what it is about.
var genericWords = strings.Fields("available all the of a an at glance inventory reference list overview summary catalog catalogue full complete total registered " +
	"exposed provided included supported agent custom slash command commands features what s you get introduction about api cli endpoints")

// isGeneric reports whether a title says no more than which package it is about.
func (p *page) isGeneric(title string, packages scope) bool {
	if end := strings.IndexAny(title, "<{"); end > 0 {
		title = title[:end] // a comment or an anchor
	}
	return !slices.ContainsFunc(words(stem(title)), func(word string) bool { return !isNumber(word) && !isNeutral(word, genericWords, packages) })
}

func isNeutral(word string, neutral []string, packages scope) bool {
	return slices.Contains(neutral, word) || slices.Contains(packageWords, word) || slices.ContainsFunc(packages, func(p *toolPackage) bool {
		return slices.Contains(words(strings.Join(p.titles, " ")+" "+p.plugin), word)
	})
}

// discussed lists the packages whose tools the page names.
func (p *page) discussed(among scope) scope {
	return among.where(func(each *toolPackage) bool {
		return slices.ContainsFunc(p.tokens, func(t *token) bool {
			return t.isKept && each.tools[t.name] != nil && (isCompound(t.name) || contract.IsSlash(t.name))
		})
	})
}

func cellAt(in *ir.Passage, offset int) int {
	return slices.IndexFunc(in.Cells, func(cell ir.Extent) bool { return cell.Start <= offset && offset < cell.End })
}

// sentenceAround returns the extent of the sentence, within its cell, that holds an offset.
func sentenceAround(in *ir.Passage, offset int) (start, end int) {
	const reach = 300
	text := in.Source.String()
	start, end = max(0, offset-reach), min(len(text), offset+reach)
	if cell := cellAt(in, offset); cell >= 0 {
		start, end = max(start, in.Cells[cell].Start), min(end, in.Cells[cell].End)
	}
	for i := start; i+1 < end; i++ {
		if strings.IndexByte(".!?;", text[i]) >= 0 && (text[i+1] == ' ' || text[i+1] == '\n') {
			if i >= offset {
				return start, i
			}
			start = i + 1
		}
	}
	return start, end
}

func (p *page) place(in *ir.Passage, offset int) fact.Place {
	at := in.Source.At(offset)
	at.File = p.file
	return at
}
