package tooldocs

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// certainty is how sure it is that a token is meant as a tool of the packages that its text is about.
type certainty uint8

const (
	unlikely certainty = iota
	// suspected holds unless the code has another use for the name.
	suspected
	certain
)

// standing is how a list bears on its members.
type standing struct {
	known []string
	size  int
}

// names notes each token that is a tool, or is meant as one.
func (p *page) names(into *Findings) {
	lists := map[listKey]map[string]bool{}
	qualified := map[string]map[string]bool{}
	for _, t := range p.tokens {
		t.name = p.spelling(t)
		if t.list != (listKey{}) {
			if lists[t.list] == nil {
				lists[t.list] = map[string]bool{}
			}
			lists[t.list][t.name] = true
		}
		if qualified[t.qualifier] == nil {
			qualified[t.qualifier] = map[string]bool{}
		}
		qualified[t.qualifier][t.name] = true
	}
	among := func(names map[string]bool, in scope) standing {
		return standing{size: len(names), known: slices.DeleteFunc(slices.Collect(maps.Keys(names)), func(name string) bool { return !in.has(name) })}
	}
	for _, t := range p.tokens {
		isSlash := contract.IsSlash(t.name)
		if t.qualifier == "" && !p.candidates.has(t.name) && !t.isSpan && t.list == (listKey{}) && !strings.Contains(t.name, "_") {
			continue
		}
		in, _ := p.about(t.in, t.start, isSlash)
		var sure certainty
		if t.qualifier != "" {
			in, sure = p.qualify(t, in, among(qualified[t.qualifier], in))
		} else if list := among(lists[t.list], in); in.has(t.name) {
			sure = p.isMeant(t, list, in)
		} else {
			sure = p.isMistaken(t, list, in)
		}
		if sure != unlikely && len(in) > 0 {
			p.keep(t, in, sure, into)
		}
	}
}

// spelling gives a command its slash where a list of them leaves it out, and its folder where the host names it by that.
func (p *page) spelling(t *token) string {
	if nested := "/" + t.qualifier + ":" + t.name[1:]; t.qualifier != "" && p.candidates.has(nested) {
		t.qualifier = ""
		return nested
	}
	return t.name
}

func (p *page) keep(t *token, in scope, sure certainty, into *Findings) {
	name := fact.ToolName{Name: t.name, Written: t.written(), Place: p.place(t.in, t.start), In: in.ids()}
	if t.qualifier == "" {
		name.Written = t.name
	}
	start, end := sentenceAround(t.in, t.start)
	isAbsent := !in.has(t.name) && (saysAny(t.in.Source.String()[start:end], absentWords) || saysAny(titleOf(t)+headingsOver(t.in), absentTitles))
	if p.isRecord || isAbsent || markdown.Disclaims(t.in, t.start) {
		name.Trust = fact.Disclaimed
	}
	// A package may take over a sibling's tool in a way that was not followed.
	if t.isKept = true; sure == certain && (in.has(t.name) || !p.candidates.has(t.name)) {
		into.Names = append(into.Names, name)
	} else {
		into.Suspects = append(into.Suspects, name)
	}
}

// qualify judges mcp__server__tool and /plugin:command. A qualifier is a package's if it is its name, or stands before several of its tools.
func (p *page) qualify(t *token, in scope, fellows standing) (scope, certainty) {
	owners := p.packages.servedAs(t.qualifier)
	if contract.IsSlash(t.name) {
		owners = p.packages.where(func(each *toolPackage) bool { return each.hasSlash && each.plugin == t.qualifier })
	}
	switch {
	case len(owners) == 0 && len(fellows.known) >= 2 && 2*len(fellows.known) > fellows.size:
		return in, certain
	case len(owners) == 0 && in.has(t.name) && (isCompound(t.name) || contract.IsSlash(t.name) && len(p.home(true)) > 0):
		return in, certain
	case !owners.has(t.name) && (t.in.Form == ir.Fence || p.isCode):
		return nil, unlikely // it may be an example
	}
	return owners, certain
}

// isMeant judges a declared name. A plain word, or any name in another repo, may be something else that is spelled alike.
func (p *page) isMeant(t *token, list standing, in scope) certainty {
	isOwn := slices.ContainsFunc(in, func(each *toolPackage) bool { return each.Owner == p.repo })
	start, end := sentenceAround(t.in, t.start)
	isMarked := t.isSpan || t.list != (listKey{})
	switch {
	case contract.IsSlash(t.name) && !isMarked && t.in.Form != ir.Fence && !isCompound(t.name):
	case contract.IsSlash(t.name) && isOwn,
		isMarked && (isCalledTool(t) || (t.list != (listKey{}) && (saysAny(titleOf(t), toolWords) || (len(list.known) > 1 && isOwn)))),
		strings.Contains(t.name, "_") && isOwn && !p.isData(t.name),
		isCompound(t.name) && isMarked && isOwn,
		isCompound(t.name) && !contract.IsSlash(t.name) && !p.isData(t.name) && in.hasNamespace(contract.ToolPrefix(t.name)),
		(isCompound(t.name) || contract.IsSlash(t.name)) && saysAny(p.file+" "+t.in.Source.String()[start:end]+" "+headingsOver(t.in), []string{"tool", "tools", "mcp", "slash"}):
		return certain
	}
	return unlikely
}

// isMistaken judges a name that the packages lack.
func (p *page) isMistaken(t *token, list standing, in scope) certainty {
	if t.in.Form == ir.Fence || slices.Contains(builtIn, t.name) {
		return unlikely
	}
	title := titleOf(t)
	isTitled := saysAny(title, toolWords) && !saysAny(title, dataWords)
	hasFellow := slices.ContainsFunc(list.known, func(known string) bool { return isWrittenAlike(known, t.name) })
	isListed := hasFellow && (2*len(list.known) > list.size || (isTitled && 2*len(list.known) == list.size))
	isEntry := t.list.under != t.in // an enumeration within a sentence may mix all sorts
	if contract.IsSlash(t.name) {
		if isListed && isEntry && isTitled && !p.candidates.has(t.name) {
			return suspected
		}
		return unlikely
	}
	parts := contract.Words(t.name)
	isData := p.isData(t.name) || len(parts) == 0 || slices.Contains(dataEndings, parts[len(parts)-1])
	hasPrefix := in.hasNamespace(contract.ToolPrefix(t.name)) && t.name == strings.ToLower(t.name) && !strings.Contains(t.name, ".") &&
		(t.isSpan || strings.Contains(t.name, "_"))
	start, end := sentenceAround(t.in, t.start)
	before, after := lastWords(t.before()[start:], 3), firstWords(t.after()[:max(0, end-t.end)], 2)
	isUsed := saysAny(lastWords(before, 1), usingWords)
	switch {
	case hasPrefix && (isCalledTool(t) || (isEntry && t.list != (listKey{}) && (isListed || isTitled && !isData))):
		return certain
	case isListed && isEntry && isTitled && !p.isData(t.name):
		return certain
	case isData || saysAny(before+" "+after, dataWords) || (isEntry && t.list != (listKey{}) && saysAny(title, dataWords)):
	case isListed && isEntry && len(list.known) > 1 && isCompound(t.name) && !p.candidates.has(t.name),
		hasFellow && isEntry && isTitled && strings.Contains(t.name, "_") && !p.candidates.has(t.name),
		isListed && !isEntry && lastWords(t.before()[:t.list.column], 1) == "tools" && isCompound(t.name) && !p.candidates.has(t.name),
		hasPrefix && (isUsed || len(list.known) > 0 || p.followsTool(t, in)),
		hasPrefix && t.isSpan && !p.isCode && in[0].Owner == p.repo && strings.Contains(t.name, "_"),
		isCalledTool(t) && isCompound(t.name) && t.isSpan && !p.candidates.has(t.name) && (in.hasNearMiss(t.name) || in.hasSubject(t.name)):
		return suspected
	}
	return unlikely
}

func (s scope) hasNearMiss(name string) bool {
	return slices.ContainsFunc(s, func(p *toolPackage) bool { return contract.Closest(name, slices.Collect(maps.Keys(p.tools))) != "" })
}

// hasSubject reports whether a name ends in the noun that most of a package's tools end in, as delete_box does beside list_boxes and get_box.
func (s scope) hasSubject(name string) bool {
	noun := lastWords(name, 1)
	return slices.ContainsFunc(s, func(p *toolPackage) bool {
		alike := 0
		for other := range p.tools {
			if isWrittenAlike(name, other) && contract.SameNoun(lastWords(other, 1), noun) {
				alike++
			}
		}
		return alike >= 2 && 2*alike > p.compound
	})
}

// followsTool reports whether only a conjunction stands between a tool and the token: "call `box_create` and then `box_exec`".
func (p *page) followsTool(t *token, in scope) bool {
	at := slices.Index(p.tokens, t)
	if at < 1 || p.tokens[at-1].in != t.in || !in.has(p.tokens[at-1].name) || p.tokens[at-1].end > t.start {
		return false
	}
	between := words(t.before()[p.tokens[at-1].end:])
	return len(between) > 0 && !slices.ContainsFunc(between, func(word string) bool { return !slices.Contains([]string{"and", "or", "then"}, word) })
}
