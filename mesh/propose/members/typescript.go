package members

import (
	"go/token"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

type scriptLanguage struct{}

func (scriptLanguage) read(s *source) bool {
	tree, err := typescript.Parse([]byte(s.text), !strings.HasSuffix(s.file, "ts"))
	if err != nil || tree.ErrorAt >= 0 {
		return false
	}
	names := map[*cst.Node]string{}
	walk(tree.Root, func(n *cst.Node) bool {
		switch n.Kind {
		case "interface_declaration", "type_alias_declaration", "class_declaration":
			names[n.Child("body")], names[n.Child("value")] = n.Child("name").Text, n.Child("name").Text
		case "intersection_type":
			for _, part := range n.Parts() {
				names[part] = names[n]
			}
		case "interface_body", "object_type":
			r := &record{source: s, name: names[n], start: n.Start}
			for _, part := range n.Parts() {
				if part.Kind == "property_signature" && part.Child("type") != nil {
					r.members = append(r.members, scriptMember(part))
				}
			}
			s.records = append(s.records, r)
		case "function_declaration", "method_definition", "arrow_function", "function_expression":
			if last := len(s.functions) - 1; last < 0 || s.functions[last].end < n.End {
				s.functions = append(s.functions, functionOf(n, ""))
			}
		}
		return true
	})
	return true
}

func scriptMember(n *cst.Node) *member {
	name := n.Child("name")
	m := &member{start: n.Start, end: n.End, name: strings.Trim(name.Text, `"'`), nameAt: name.Start, optional: n.Of("?") != nil, prefix: n.Text[:name.Start-n.Start]}
	m.wire, m.typ = m.name, n.Child("type").First().Text
	if name.Kind == "string" {
		m.suffix = name.Text[:1]
	}
	if typ, found := strings.CutSuffix(m.typ, " | undefined"); found {
		m.typ, m.wrapper[1] = typ, " | undefined"
	}
	m.typ, m.nullable = strings.CutSuffix(m.typ, " | null")
	return m
}

func (scriptLanguage) spell(w *writer) string {
	in := words{
		plain: map[fact.Values]string{fact.Strings: "string", fact.Integers: "number", fact.Numbers: "number", fact.Booleans: "boolean"},
		list:  "%s[]", dict: "Record<string, %s>", any: "unknown",
	}
	in.plain[fact.Strings|fact.Integers], in.plain[fact.Strings|fact.Numbers], in.plain[fact.Strings|fact.Booleans] = "string | number", "string | number", "string | boolean"
	likes := w.having(func(m *member) bool {
		return m.field != nil && m.field.Holds == w.field.Holds && (m.field.Holds == fact.Lists || m.field.Of == "")
	})
	for _, style := range []string{"Array<%s>", "ReadonlyArray<%s>", "readonly %s[]", "{ [key: string]: %s }"} {
		if opening, _, _ := strings.Cut(style, "%s"); form.Most(likes, func(m *member) bool { return strings.HasPrefix(m.typ, opening) }) {
			in.list, in.dict = style, style
		}
	}
	return w.compose(in, w.choices(w.quote(), " | "))
}

func (scriptLanguage) declare(w *writer, typ string) (text, obstacle string) {
	w.name = w.respelled()
	name, isOptional := w.name, w.isOptional()
	isQuoted := !slices.ContainsFunc(w.members, func(m *member) bool { return m.suffix == "" })
	if isQuoted {
		name = w.members[0].suffix + quoted(name, w.members[0].suffix, false) + w.members[0].suffix
	} else if !token.IsIdentifier(form.Upper(name)) {
		name = w.quote() + quoted(name, w.quote(), false) + w.quote()
	}
	if w.isNullable() {
		typ += " | null"
	}
	if isOptional {
		name += "?"
		typ += form.Commonest(w.having(func(m *member) bool { return m.optional }), func(m *member) string { return m.wrapper[1] })
	}
	return form.Commonest(w.members, func(m *member) string { return m.prefix }) + name + ": " + typ, ""
}
