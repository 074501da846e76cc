package tooldocs

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	// Words before a number that say it is how many there are.
	havingWords = strings.Fields("provides provide providing exposes expose exposing registers register offers offering includes including ships adds has have " +
		"with all gives contains get implements supports covers covering defines bundles total are")
	// Words between a number and its noun that leave it the number of all.
	wholeWords = strings.Fields("registered available total agent custom distinct different comprehensive specialized specialised powerful dedicated focused " +
		"slash cli api rest http documented public")
	// Words in a sentence which make its number a bound, a part or an example.
	partWords = strings.Fields("up max maximum most limit limits limited than under only first last top other more additional new remaining these those " +
		"per each every if when example default enabled disabled were was had e")
	// Words by which a list admits that it leaves some out.
	abridgedWords = strings.Fields("etc including include includes such others more example examples highlights key")
)

// counts finds the numbers of tools, commands and endpoints that a passage gives.
func (p *page) counts(in *ir.Passage) (found []fact.Count) {
	for _, q := range quantitiesIn(in) {
		count := fact.Count{Number: q.number, Precision: q.precision, Written: q.written, Place: p.place(in, q.start)}
		if markdown.Disclaims(in, q.start) {
			continue
		}
		isSlash := q.noun == "commands"
		if q.noun == "" {
			isSlash = strings.Contains(strings.ToLower(in.Source.String()), "command")
		}
		if (q.noun != "endpoints" && p.ofTools(in, q, isSlash, &count)) || p.ofProduct(in, q, &count) {
			found = append(found, count)
		}
	}
	return found
}

// ofTools fills in a count of tools or slash commands, and reports whether it is sure to be one.
func (p *page) ofTools(in *ir.Passage, q quantity, isSlash bool, count *fact.Count) bool {
	packages, said := p.about(in, q.start, isSlash)
	if discussed := p.discussed(packages); !said && len(discussed) > 0 {
		packages, said = discussed, len(discussed) == 1
	}
	// Among packages for several hosts, "the MCP server" is the one that is a server.
	servers := packages.where(func(each *toolPackage) bool { return each.host == agenttools.MCP })
	if start, _ := sentenceAround(in, q.start); !said && len(servers) == 1 && slices.Contains([]string{"the mcp server", "our mcp server"}, firstWords(q.leadIn(in, start), 3)) {
		packages, said = servers, true
	}
	if len(packages) == 0 {
		return false
	}
	said = said || (len(packages) == 1 && packages[0].Owner == p.repo && p.folder == "." && !packages[0].isSettings())
	text := in.Source.String()
	listed, isWhole := p.listedWith(in, q)
	count.Of, count.In, count.Listed = fact.CountsTools, packages.ids(), listed
	if isSlash {
		count.Of = fact.CountsSlash
		if len(listed) == 0 && !saysAny(text+" "+titleOf(&token{in: in, start: q.start}), []string{"slash"}) {
			return false
		}
	}
	if in.Form == ir.Heading && (q.noun == "" || !q.leads(in)) || q.noun == "" {
		count.Hints = words(text)
		if p.isGeneric(text, packages) && saysAny(text, toolWords) && (in.Under == nil || in.Under.Under == nil || p.isGeneric(in.Under.Source.String(), packages)) {
			return said
		}
		count.Group = true
		return isWhole
	}
	for _, word := range q.qualifiers {
		if prefix := strings.TrimRight(strings.Trim(word, "`*"), "*"); strings.HasSuffix(prefix, "_") {
			count.Prefix = prefix
		} else if word = stem(word); word != "" && !isNeutral(word, wholeWords, packages) && !packages.hasNamespace(word+"_") {
			count.Hints = append(count.Hints, word)
		}
	}
	start, end := sentenceAround(in, q.start)
	isNarrowed := len(count.Hints) > 0 || q.isNarrowed(in, end)
	// "All 33 sandbox lifecycle, disk and VPN tools" goes through the groups of one prefix.
	isSurvey := q.follows(in, "all") && len(count.Hints) > 2 && packages.hasNamespace(stem(q.qualifiers[0])+"_")
	count.Hints = append(count.Hints, strings.FieldsFunc(text, func(r rune) bool { return r > 'z' || !isNameByte(byte(r)) })...)
	count.Tentative = isNarrowed || count.Prefix == "" && in.Under != nil && in.Under.Under != nil && !p.isGeneric(in.Under.Source.String(), packages)
	switch {
	case saysAny(q.leadIn(in, start), partWords):
		return false
	case isWhole && strings.HasSuffix(strings.TrimRight(text, "* \n"), ":") && (isNarrowed || count.Tentative):
		count.Group = true
		return true
	case isNarrowed && !isSurvey:
		return false
	}
	return said && (q.isClaim(in, start) || count.Prefix != "")
}

// listedWith returns the tools that stand with a number: in its section, or in the rest of its passage and the list that this leads to.
// isWhole says that they are set out as a full list, which is as a rule of declared names.
func (p *page) listedWith(in *ir.Passage, q quantity) (names []string, isWhole bool) {
	isWithin := func(other *ir.Passage) bool {
		if in.Form != ir.Heading {
			return other == in || (other.Lead == in && other.Form != ir.Paragraph && other.Form != ir.Heading)
		}
		for other = other.Under; other != nil && other != in; {
			other = other.Under
		}
		return other == in
	}
	isWhole = true
	lists := map[listKey]bool{}
	for _, t := range p.tokens {
		lists[t.list] = lists[t.list] || (t.isKept && t.list != (listKey{}) && isWithin(t.in))
	}
	for _, t := range p.tokens {
		if !lists[t.list] || !isWithin(t.in) || slices.Contains(names, t.name) || (t.in == in && t.start < q.start) {
			continue
		}
		names = append(names, t.name)
		around := t.in.Source.String()
		isEnumerated := t.list.under == t.in
		isWhole = isWhole && t.isKept && !(isEnumerated && (saysAny(withoutNames(around), abridgedWords) || strings.Contains(around, "…") || strings.Contains(around, "..."))) &&
			!(t.in.Lead != nil && t.in.Lead.Form == ir.Paragraph && isWithin(t.in.Lead) && saysAny(lastWords(t.in.Lead.Source.String(), 3), abridgedWords))
	}
	return names, isWhole && len(names) > 0 && contract.IsSlash(names[0]) == (q.noun == "commands" || q.noun == "" && contract.IsSlash(names[0]))
}

// ofProduct fills in a count of a program's commands or of the API's endpoints. Its sentence must say whose they are.
func (p *page) ofProduct(in *ir.Passage, q quantity, count *fact.Count) bool {
	start, end := sentenceAround(in, q.start)
	sentence := in.Source.String()[start:end]
	if !q.isClaim(in, start) || q.isNarrowed(in, end) || saysAny(q.leadIn(in, start), partWords) ||
		slices.ContainsFunc(q.qualifiers, func(word string) bool { return !isNeutral(stem(word), wholeWords, nil) || stem(word) == "slash" }) {
		return false
	}
	*count = fact.Count{Number: count.Number, Precision: count.Precision, Written: count.Written, Place: count.Place, Tentative: true}
	switch named := slices.IndexFunc(p.programs, func(program string) bool { return saysAny(sentence, []string{program}) }); {
	case q.noun == "endpoints":
		count.Of = fact.CountsEndpoints
		return saysAny(sentence, []string{"api"})
	case q.noun == "commands" && named >= 0:
		count.Of, count.Program = fact.CountsCommands, p.programs[named]
	case q.noun == "commands" && len(p.programs) > 0 && saysAny(sentence, []string{"cli"}):
		count.Of = fact.CountsCommands
	}
	return count.Of != ""
}
