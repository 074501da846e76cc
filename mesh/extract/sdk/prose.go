package sdk

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// link is one name in a chain such as client.boxes.get(id).stop().
type link struct {
	name     string
	offset   int
	isCalled bool
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

// chainAt reads the chain that starts at an offset, and returns the offset after it. Arguments are passed over, since prose makes them up.
func chainAt(text string, at int) (chain []link, end int) {
	for end = at; ; at = end + 1 {
		next := at
		for next < len(text) && isNameByte(text[next]) {
			next++
		}
		if next == at {
			return chain, end
		}
		end = next
		chain = append(chain, link{name: text[at:end], offset: at, isCalled: strings.HasPrefix(text[end:], "(")})
		for depth := 0; end < len(text) && (depth > 0 || text[end] == '('); end++ {
			depth += strings.Count(text[end:end+1], "(") - strings.Count(text[end:end+1], ")")
		}
		if end == len(text) || (text[end] != '.' && text[end] != '#') {
			return chain, end
		}
	}
}

// chainsIn takes what it can from a fence that is in no language, or does not parse.
func (p *page) chainsIn(fence *ir.Passage, language string) {
	text := fence.Source.String()
	for at := range len(text) {
		if !isNameByte(text[at]) || (at > 0 && (isNameByte(text[at-1]) || text[at-1] == '.')) {
			continue
		}
		line, _, _ := strings.Cut(text[at:min(len(text), at+maxChain)], "\n")
		before := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		chain, _ := chainAt(text[:at+len(line)], at)
		if len(chain) > 1 && chain[len(chain)-1].isCalled && !strings.Contains(before, "//") && !strings.Contains(before, "#") {
			p.chain(fence, chain, language, fact.Inferred)
		}
	}
}

const maxChain = 200

func (p *page) prose(passage *ir.Passage) {
	text, codes := passage.Source.String(), passage.Codes
	if passage.Form == ir.Heading && len(codes) == 0 {
		codes = []ir.Extent{{End: len(text)}}
	}
	for i, code := range codes {
		span := passage.Text(code)
		if _, value, isBinding := strings.Cut(span, " = "); isBinding && !strings.Contains(span[:len(span)-len(value)], "(") {
			span = value
		}
		for _, keyword := range []string{"await ", "new ", "static ", "async ", "def ", "func ", "."} {
			span = strings.TrimPrefix(span, keyword)
		}
		chain, end := chainAt(text[:code.End], code.End-len(span))
		switch isWhole := end == code.End; {
		case len(chain) == 0 || (!isWhole && !chain[len(chain)-1].isCalled):
		case len(chain) > 1:
			p.chain(passage, chain, p.current.Language, trustInTable(passage, code))
		default:
			p.listed(passage, chain[0], i == 0 && strings.Trim(text[:code.Start], " |*[`") == "")
		}
	}
}

// trustInTable doubts a row that sets calls side by side, as one that compares products does.
func trustInTable(row *ir.Passage, code ir.Extent) fact.Trust {
	for _, cell := range row.Cells {
		if text := row.Text(cell); (code.Start < cell.Start || code.End > cell.End) && strings.HasPrefix(text, "`") && strings.Contains(text, "(") && strings.Contains(text, ".") {
			return fact.Inferred
		}
	}
	return fact.Loose
}

func (p *page) placeIn(passage *ir.Passage, offset int) fact.Place {
	place := passage.Source.At(offset)
	place.File = p.current.File
	return place
}

func (p *page) chain(passage *ir.Passage, chain []link, language string, trust fact.Trust) {
	trust = max(trust, p.trustAt(passage, chain[0].offset))
	reach := &fact.Reach{Step: fact.VariableStep, Name: chain[0].name, Page: p.current, Language: language}
	for i, each := range chain {
		if i > 0 {
			reach = &fact.Reach{Step: fact.MemberStep, Name: each.name, Of: reach}
			p.Uses = append(p.Uses, fact.MethodUse{
				Reach: reach, Place: p.placeIn(passage, each.offset), Page: p.current, Trust: trust, InProse: true,
				Called: each.isCalled, Leads: slices.ContainsFunc(chain[i+1:], func(later link) bool { return later.isCalled }),
			})
		}
		if each.isCalled {
			reach = step(fact.ResultStep, reach)
		}
	}
}

// listed notes a name that has no receiver. If it opens its passage, it is what that is about.
func (p *page) listed(passage *ir.Passage, name link, opens bool) {
	entry := fact.ListedMethod{Name: name.name, Place: p.placeIn(passage, name.offset), Page: p.current, Called: name.isCalled}
	if opens && passage.Form != ir.Paragraph {
		key := [2]int{passage.Level, passage.Group}
		if p.groups[key] == 0 {
			p.groups[key] = len(p.groups) + 1
		}
		entry.Group = p.groups[key]
	} else if !name.isCalled && strings.ToLower(name.name[1:]) == name.name[1:] {
		return // it may as well be a word, a command or a field
	}
	entry.Trust = p.trustAt(passage, name.offset)
	for above := passage.Under; above != nil; above = above.Under {
		entry.Topics = append(entry.Topics, namesIn(above.Source.String())...)
	}
	file := p.current.File
	entry.Topics = append(entry.Topics, strings.TrimSuffix(path.Base(file), path.Ext(file)))
	p.Listed = append(p.Listed, entry)
}

func namesIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r > 'z' || !isNameByte(byte(r)) })
}
