package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	fieldColumns = strings.Fields("field name parameter param property key attribute")
	// What is listed under one of these is not in a body.
	otherPlaces = strings.Fields("header headers path query")
)

// listing reads a table or a list whose entries each open with a name: as fields, or as states.
func (pg *page) listing(entries []*ir.Passage) {
	first := entries[0]
	column := ""
	if len(first.Columns) > 0 {
		column = first.Columns[0]
	}
	lead := textOf(first.Lead)
	if says(lead, otherPlaces) && !says(lead, []string{"body"}) {
		return
	}
	shape := &fact.Shape{Name: typeNameAt(first), Form: fact.Listed, Open: true, Route: pg.routeAt(first), Direction: directionAt(first), Place: pg.at(first.Source.At(0))}
	var names []fact.Word
	for _, p := range entries {
		name, at := leadingName(p)
		isNested := p.Form == ir.Item && p.Source.At(0).Col > first.Source.At(0).Col
		if name == "" || isNested || markdown.Disclaims(p, at) || says(cell(p, "in", "location"), otherPlaces) {
			continue
		}
		member := fact.Member{Name: name, Place: pg.at(p.Source.At(at))}
		member.Holds, member.Enum = valuesCalled(cell(p, "type")), pg.literalsIn(p)
		member.Optional = says(cell(p, "required", "required?"), []string{"no", "false", "optional"})
		shape.Members, names = append(shape.Members, member), append(names, fact.Word{Text: name, Place: member.Place})
	}
	switch {
	case len(names) == 0:
	case saysState(column) || (column == "" || says(column, []string{"value", "name"})) && saysState(lead) && len(names) > 1:
		pg.keepEnum(&fact.Enum{
			Values: names, Open: true, Holder: cmp.Or(holderIn(column), holderIn(lead), holderIn(textOf(first.Under))), Context: pg.nounsIn([]string{}, []byte(pg.near(first))),
		})
		if !saysState(column) {
			pg.keep(fact.Value{Object: shape})
		}
	case column == "" || says(column, fieldColumns):
		pg.keep(fact.Value{Object: shape})
	}
}

// typeNameAt is the name that the heading above a listing gives: a lone identifier, or "The Sandbox object".
func typeNameAt(p *ir.Passage) string {
	words := slices.DeleteFunc(strings.Fields(strings.Map(func(r rune) rune {
		if strings.ContainsRune("`#*:", r) {
			return ' '
		}
		return r
	}, textOf(p.Under))), func(word string) bool {
		return slices.Contains(strings.Fields("the a an object type interface fields properties attributes resource"), strings.ToLower(word))
	})
	if len(words) == 0 || len(words) > 3 || slices.ContainsFunc(words, func(word string) bool { return !isIdentifier(word) }) {
		return ""
	}
	if name := strings.Join(words, " "); len(contract.ParseTypeName(name).Nouns) > 0 || len(words) == 1 && len(contract.Words(name)) > 1 {
		return name
	}
	return ""
}

// leadingName returns the name that an entry opens with, and its offset.
func leadingName(p *ir.Passage) (name string, at int) {
	text := p.Source.String()
	part := ir.Extent{End: len(text)}
	if p.Form == ir.Row && len(p.Cells) > 0 {
		part = p.Cells[0]
	} else if len(p.Codes) == 0 || strings.Trim(text[:p.Codes[0].Start], "`* ") != "" {
		return "", 0
	}
	name, _, _ = strings.Cut(strings.TrimSpace(p.Text(part)), " ")
	if p.Form != ir.Row {
		name = p.Text(p.Codes[0])
	} else if !strings.Contains(name, "`") && strings.Contains(p.Text(part), " ") {
		return "", 0
	}
	if name = strings.Trim(name, "`*?\"\\,"); !isIdentifier(strings.ReplaceAll(name, `\_`, "_")) {
		return "", 0
	}
	return strings.ReplaceAll(name, `\_`, "_"), part.Start + strings.Index(p.Text(part), name)
}

func cell(row *ir.Passage, titles ...string) string {
	if at := slices.IndexFunc(row.Columns, func(title string) bool { return slices.Contains(titles, strings.ToLower(title)) }); at >= 0 {
		return row.Text(row.Cells[at])
	}
	return ""
}

// literalsIn reads a row's type such as "running" | "paused".
func (pg *page) literalsIn(row *ir.Passage) *fact.Enum {
	enum := &fact.Enum{}
	for i, part := range strings.Split(cell(row, "type"), `"`) {
		if i%2 == 1 && isIdentifier(part) {
			enum.Values = append(enum.Values, fact.Word{Text: part, Place: pg.at(row.Source.At(strings.Index(row.Source.String(), `"`+part+`"`)))})
		}
	}
	if len(enum.Values) == 0 {
		return nil
	}
	return enum
}
