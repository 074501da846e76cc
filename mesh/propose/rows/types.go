package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// dialect is the words for a string, an integer, a number, a boolean, an object, a duration and a list of %s.
type dialect [7]string

var (
	declaredTypes = dialect{"string", "integer", "number", "boolean", "object", "duration", "array of %s"}
	pflagTypes    = dialect{"string", "int", "float", "bool", "", "duration", "%ss"}
	dialects      = []dialect{
		{"string", "integer", "number", "boolean", "object", "duration", "array"},
		declaredTypes,
		{"string", "integer", "number", "boolean", "object", "duration", "%s[]"},
		{"string", "number", "number", "boolean", "object", "string", "%s[]"},
		{"string", "int", "float", "bool", "object", "duration", "[]%s"},
		{"str", "int", "float", "bool", "dict", "str", "list[%s]"},
		{"text", "integer", "float", "boolean", "", "text", "text"},
		pflagTypes,
	}
	typeToken = pattern(`(?i)(?:\[\])?\b(?:str|string(?:array|slice)?|text|u?int(?:eger|32|64)?|number|float(?:32|64)?|double|bool(?:ean)?|duration|object|dict|map|array|list)s?\b(?:\\?\[\w*\\?\]|<\w+>| of \w+)?`)
)

// spell returns "" for a type that the dialect has no word for.
func (d dialect) spell(typ string) string {
	element, isList := strings.CutPrefix(typ, "array of ")
	at := slices.Index(declaredTypes[:], element)
	switch {
	case typ == "array":
		return typ
	case at < 0:
		return ""
	case isList:
		return strings.Replace(d[len(d)-1], "%s", d[at], 1)
	}
	return d[at]
}

// typeWord words the new surface's type as its like is, or else in the dialect that fits the others best.
func (w *writer) typeWord(textOf func(*entry) string) string {
	if w.added.typ == "" {
		return ""
	}
	wordOf := func(e *entry) string { return typeToken().FindString(textOf(e)) }
	worded := form.Where(w.pool, func(e *entry) bool { return wordOf(e) != "" })
	if same := w.having(func(e *entry) bool { return e.item.typ == w.added.typ && wordOf(e) != "" }); len(same) > 0 {
		return form.Commonest(same, wordOf)
	}
	fits := func(d dialect) int {
		return len(form.Where(worded, func(e *entry) bool { return strings.EqualFold(d.spell(e.item.typ), wordOf(e)) }))
	}
	tried := dialects
	if w.form == ir.Fence && w.added.id.Kind == contract.FlagKind {
		tried = append([]dialect{pflagTypes}, dialects...)
	}
	word := cmp.Or(slices.MaxFunc(tried, func(a, b dialect) int { return fits(a) - fits(b) }).spell(w.added.typ), w.added.typ)
	return inCaseOf(form.Commonest(worded, wordOf), word)
}

// isGeneric reports whether a text holds nothing but markup, types and marks, so that it says nothing of one entry alone.
func isGeneric(text string) bool {
	return len(typeToken().FindAllString(text, 2)) < 2 && !slices.ContainsFunc(contract.Words(typeToken().ReplaceAllString(text, "")), func(word string) bool { return word != "required" && word != "optional" })
}

func (w *writer) typeCell(cellOf func(*entry) string) string {
	if named := w.having(w.hasType, w.hasPresence); w.added.of != "" && len(named) > 0 {
		return w.marked(cellOf(named[0]), named[0])
	}
	models := w.having(func(e *entry) bool { return isGeneric(cellOf(e)) && typeToken().MatchString(cellOf(e)) }, w.hasPresence)
	if len(models) == 0 {
		return w.dressed(cellOf, w.typeWord(cellOf))
	}
	word := w.typeWord(cellOf)
	return form.Commonest(models, func(e *entry) string { return w.marked(typeToken().ReplaceAllLiteralString(cellOf(e), word), e) })
}

var (
	presenceWord = pattern(`(?i)\b(?:required|optional)\b`)
	presencePart = pattern(`(?i),\s*(?:required|optional)\b|\s*` + presenceMark)
	// The mark of what is required, after a name.
	starMark = pattern("(?:\\\\\\*|`\\s?\\*| \\*)$")
)

// marked turns the marks in a model's text into those for the new surface, if just one of the two is required.
func (w *writer) marked(text string, model *entry) string {
	word := presenceWord().FindString(text)
	switch {
	case !w.added.isSure && word != "":
		return presencePart().ReplaceAllString(text, "")
	case w.hasPresence(model):
		return text
	case word != "":
		return strings.Replace(text, word, inCaseOf(word, map[bool]string{true: "required", false: "optional"}[w.added.required]), 1)
	case w.added.required:
		return strings.Replace(text, "?", "", 1)
	}
	return strings.TrimSuffix(text, strings.TrimPrefix(starMark().FindString(text), "`"))
}
