package members

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

var (
	pythonKeywords = strings.Fields(`and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda nonlocal not or pass raise return try while with yield`)
	typingNames = strings.Fields("Any Dict List Literal NotRequired Optional Required Union Iterable Mapping Sequence")
	// It also matches what is quoted or qualified, so as to leave that alone.
	typingName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|[\w.]+`) })
)

func (pythonLanguage) declare(w *writer, typ string) (text, obstacle string) {
	if w.name = w.respelled(); slices.Contains(pythonKeywords, w.name) {
		w.name += "_"
	}
	isOptional := w.isOptional()
	if isOptional && form.Most(form.Where(w.members, func(m *member) bool { return m.optional }), func(m *member) bool {
		return m.value != nil && m.value.Kind == "identifier" && strings.Contains(strings.ToLower(m.typ), strings.ToLower(strings.ReplaceAll(m.value.Text, "_", "")))
	}) {
		return "", "its optional members have a value of their own for what is absent"
	}
	if (isOptional && !w.isDict) || w.isNullable() {
		wrapper := w.noneWrapper()
		typ = wrapper[0] + typ + wrapper[1]
	}
	if w.isDict && isOptional != w.isPartial {
		typ = map[bool]string{true: "NotRequired[", false: "Required["}[isOptional] + typ + "]"
	}
	value := w.pythonValue(isOptional)
	isAliased := slices.ContainsFunc(w.neighbours(), func(m *member) bool {
		return m.name != m.field.Name && strings.Contains(w.text[m.start:m.end], "alias")
	})
	if !token.IsIdentifier(form.Upper(w.name)) || (w.isConverted() && (isAliased || strings.HasSuffix(w.name, "_"))) {
		return "", "it needs an alias, and no member shows how one is given"
	}
	if first := slices.IndexFunc(w.members, func(m *member) bool { return m.optional }); w.isOrdered && !isOptional && first == 0 && w.hasBases {
		return "", "it has no default, and those of the base class may have one"
	} else if first = map[bool]int{true: len(w.members), false: first}[first < 0]; w.isOrdered && isOptional {
		w.from = first
	} else if w.isOrdered {
		w.to = first
	}
	typ = typingName().ReplaceAllStringFunc(typ, w.fromTyping)
	w.listInDocstring(typ)
	return w.name + ": " + typ + value, ""
}

// noneWrapper is how the file lets a type be None. The bar needs Python 3.10, so it takes a precedent.
func (w *writer) noneWrapper() [2]string {
	if models := w.having(func(m *member) bool { return m.nullable }); len(models) > 0 {
		return form.Commonest(models, func(m *member) [2]string { return m.wrapper })
	}
	if strings.Count(w.text, " | None") > strings.Count(w.text, "Optional[") {
		return [2]string{"", " | None"}
	}
	return [2]string{"Optional[", "]"}
}

// pythonValue returns what follows the new member's type. Of a neighbour's Field(…) it keeps what is not that one's own.
func (w *writer) pythonValue(isOptional bool) string {
	needsAlias := w.name != w.field.Name
	models := w.having(func(m *member) bool { return m.isCall() && (!needsAlias || m.argument(aliasKeys...) != nil) }, func(m *member) bool { return m.optional == isOptional })
	isUsual := func(keys ...string) bool {
		return form.Most(w.members, func(m *member) bool { return m.isCall() && m.argument(keys...) != nil })
	}
	isAlwaysAliased := form.Most(w.members, func(m *member) bool { return m.isCall() && m.argument(aliasKeys...) != nil && m.wire == m.name })
	isDescribed, quote := w.description != "" && isUsual("description"), w.quote()
	switch {
	case w.isDict:
		return ""
	case len(models) == 0 || !(needsAlias || isAlwaysAliased || isDescribed):
		return map[bool]string{true: " = None"}[isOptional]
	}
	model := form.Narrow(models, func(m *member) bool { return m.argument("description") != nil })[0]
	var arguments []string
	hasDefault := false
	for _, argument := range model.arguments() {
		switch key := keyOf(argument); {
		case key == "" && !isOptional && !model.optional:
			arguments = append(arguments, "...")
		case isOptional && (key == "" || strings.HasPrefix(key, "default")):
			arguments, hasDefault = append(arguments, map[bool]string{false: "default="}[key == ""]+"None"), true
		case slices.Contains(aliasKeys, key) && (needsAlias || isAlwaysAliased):
			arguments, w.hasAlias = append(arguments, key+"="+quote+quoted(w.field.Name, quote, false)+quote), true
		case key == "description" && isDescribed:
			text := w.sentence([]*member{model}, func(*member) string { return strings.Trim(argument.Child("value").Text, `"'`) })
			arguments = append(arguments, key+"="+quote+quoted(text, quote, false)+quote)
		}
	}
	if isOptional && !hasDefault {
		arguments = slices.Insert(arguments, 0, "default=None")
	}
	return " = " + model.value.Child("function").Text + "(" + strings.Join(arguments, ", ") + ")"
}

// fromTyping returns how the file is to write a name, which it may have to import if it is one of typing's.
func (w *writer) fromTyping(name string) string {
	if !slices.Contains(typingNames, name) || slices.ContainsFunc(w.imports, func(n *cst.Node) bool {
		return slices.Contains(strings.FieldsFunc(n.Text, isPunctuation), name) || n.Text == "from typing import *"
	}) {
		return name
	}
	if w.qualifier == "" && !strings.Contains(w.text, name+"[") && !strings.Contains(w.text, " "+name+"]") { // else it is imported under a condition
		w.importFromTyping(name)
	}
	return w.qualifier + name
}

func (w *writer) importFromTyping(name string) {
	from := func(module string) func(*cst.Node) bool {
		return func(n *cst.Node) bool { return n.Child("module_name") != nil && n.Child("module_name").Text == module }
	}
	at := slices.IndexFunc(w.imports, from("typing"))
	if backport := slices.IndexFunc(w.imports, from("typing_extensions")); backport >= 0 && strings.HasSuffix(name, "Required") {
		at = backport
	}
	switch {
	case at >= 0:
		names := w.imports[at].Children("name")
		apart := ", "
		if indent := w.before(names[0].Start); strings.TrimSpace(indent) == "" {
			apart = ",\n" + indent
		}
		if next := slices.IndexFunc(names, func(n *cst.Node) bool { return n.Text > name }); next >= 0 {
			w.edit(names[next].Start, name+apart)
		} else {
			w.edit(names[len(names)-1].End, apart+name)
		}
	default:
		early := form.Where(w.imports, func(n *cst.Node) bool { return n.Start < w.start })
		if len(early) == 0 {
			w.edit(0, "from typing import "+name+"\n")
		} else {
			w.edit(w.endOfLine(early[len(early)-1].End), "\nfrom typing import "+name)
		}
	}
}

// listInDocstring adds to a class's docstring that lists its members, as in "name (str): What it is called."
func (w *writer) listInDocstring(typ string) {
	if w.docstring == nil || w.description == "" {
		return
	}
	var others []string
	last, isTyped := 0, false
	for at := w.lineAt(w.docstring.Start) + 1; at < w.lineAt(w.docstring.End); at++ {
		head, text, _ := strings.Cut(strings.TrimSpace(w.lines[at]), ": ")
		name, _, hasType := strings.Cut(head, " (")
		if name == w.name {
			return
		}
		if slices.ContainsFunc(w.members, func(m *member) bool { return m.name == name }) {
			others, last, isTyped = append(others, text), at, hasType
		}
	}
	if 2*len(others) <= len(w.members) {
		return
	}
	indent, head := form.Indent(w.lines[last]), w.name
	for last+1 < w.lineAt(w.docstring.End) && len(form.Indent(w.lines[last+1])) > len(indent) {
		last++
	}
	if isTyped {
		head += " (" + typ + ")"
	}
	w.edit(w.lines.Offset(last+1)-1, "\n"+indent+head+": "+quoted(form.Sentence(w.description, others), w.docstring.Text[len(w.docstring.Text)-1:], true))
}
