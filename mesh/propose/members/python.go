package members

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/cst"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

type pythonLanguage struct{}

// class is what a Python class asks of its members.
type class struct {
	// isDict marks a TypedDict, and isPartial one whose keys may be left out.
	isDict, isPartial bool
	// isOrdered says that those with no default have to come first, also before those of its bases.
	isOrdered, hasBases bool
	docstring           *cst.Node
}

func (pythonLanguage) read(s *source) bool {
	tree, err := python.Parse([]byte(s.text))
	if err != nil || tree.ErrorAt >= 0 {
		return false
	}
	s.imports = form.Where(tree.Root.Parts(), func(n *cst.Node) bool { return strings.Contains(n.Kind, "import_") })
	walk(tree.Root, func(n *cst.Node) bool {
		if n.Kind == "attribute" && slices.Contains(typingNames, n.Child("attribute").Text) {
			s.qualifier = n.Child("object").Text + "."
		}
		return s.qualifier == ""
	})
	var visit func(n *cst.Node, owner, decorators string)
	visit = func(n *cst.Node, owner, decorators string) {
		switch n.Kind {
		case "function_definition":
			s.functions = append(s.functions, functionOf(n, owner))
			return
		case "decorated_definition":
			decorators = n.Text[:n.Child("definition").Start-n.Start]
		case "class_definition":
			s.records = append(s.records, s.pythonClass(n, decorators))
			owner, decorators = n.Child("name").Text, ""
		}
		for _, part := range n.Parts() {
			visit(part, owner, decorators)
		}
	}
	visit(tree.Root, "", "")
	return true
}

func (s *source) pythonClass(n *cst.Node, decorators string) *record {
	r := &record{source: s, name: n.Child("name").Text, start: n.Start}
	bases := n.Child("superclasses").Parts()
	for _, base := range bases {
		r.isDict = r.isDict || strings.HasSuffix(base.Text, "TypedDict") || strings.HasPrefix(base.Text, "total") ||
			slices.ContainsFunc(s.records, func(other *record) bool { return other.isDict && other.name == base.Text })
		r.isPartial = r.isPartial || strings.ReplaceAll(base.Text, " ", "") == "total=False"
		r.isOrdered = r.isOrdered || strings.HasSuffix(base.Text, "NamedTuple") || strings.HasSuffix(base.Text, "Struct")
	}
	if slices.ContainsFunc([]string{"dataclass", "define", "attr", "frozen"}, func(word string) bool { return strings.Contains(decorators, word) }) {
		r.isOrdered, r.hasBases = !strings.Contains(decorators, "kw_only=True"), len(bases) > 0
	}
	var last *member
	for i, statement := range n.Child("body").Parts() {
		switch inner := statement.First(); {
		case statement.Kind != "expression_statement":
			last = nil
		case inner.Kind == "string" && i == 0:
			r.docstring = inner
		case inner.Kind == "string" && last != nil:
			last.side, last.text, last.to = below, inner.Text, inner.End
		case inner.Kind == "assignment" && inner.Child("type") != nil && !strings.Contains(inner.Child("type").Text, "ClassVar"):
			last = r.pythonMember(inner)
			r.members = append(r.members, last)
		}
	}
	return r
}

func (r *record) pythonMember(n *cst.Node) *member {
	m := &member{start: n.Start, end: n.End, name: n.Child("left").Text, nameAt: n.Start, typ: n.Child("type").Text, value: n.Child("right")}
	unwrap := func(name string) bool {
		inner, found := strings.CutPrefix(strings.TrimPrefix(m.typ, r.qualifier), name+"[")
		if found = found && strings.HasSuffix(inner, "]"); found {
			m.typ = inner[:len(inner)-1]
		}
		return found
	}
	isLoose, isFirm := unwrap("NotRequired"), unwrap("Required")
	r.isDict = r.isDict || isLoose || isFirm
	m.wire, m.optional = m.name, isLoose || (r.isPartial && !isFirm) || m.value != nil
	if m.typ, m.nullable = strings.CutSuffix(m.typ, " | None"); m.nullable {
		m.wrapper[1] = " | None"
	} else if m.nullable = unwrap("Optional"); m.nullable {
		m.wrapper = [2]string{"Optional[", "]"}
	} else if strings.HasSuffix(m.typ, ", None]") && unwrap("Union") {
		m.typ, m.nullable, m.wrapper = strings.TrimSuffix(m.typ, ", None"), true, [2]string{"Union[", ", None]"}
	}
	if m.isCall() {
		m.optional = m.argument("default", "default_factory", "factory") != nil || slices.ContainsFunc(m.arguments(), func(n *cst.Node) bool {
			return n.Kind != "keyword_argument" && n.Kind != "ellipsis"
		})
		if alias := m.argument(aliasKeys...); alias != nil {
			m.wire = strings.Trim(alias.Text, `"'`)
		}
	}
	return m
}

var aliasKeys = []string{"alias", "serialization_alias", "validation_alias", "data_key"}

// isCall reports whether it is set to Field(…) or the like.
func (m *member) isCall() bool {
	return m.value != nil && m.value.Kind == "call" && strings.Contains(strings.ToLower(m.value.Child("function").Text), "field")
}

func (m *member) arguments() []*cst.Node { return m.value.Child("arguments").Parts() }

func keyOf(argument *cst.Node) string {
	if argument.Kind != "keyword_argument" {
		return ""
	}
	return argument.Child("name").Text
}

func (m *member) argument(keys ...string) *cst.Node {
	for _, argument := range m.arguments() {
		if slices.Contains(keys, keyOf(argument)) {
			return argument.Child("value")
		}
	}
	return nil
}

func (pythonLanguage) spell(w *writer) string {
	in := words{
		plain: map[fact.Values]string{fact.Strings: "str", fact.Integers: "int", fact.Numbers: "float", fact.Booleans: "bool"},
		list:  "list[%s]", dict: "dict[str, %s]", any: "Any",
	}
	// The old names go together, so either shows that the file has not moved on from them.
	if strings.Count(w.text, "List[")+strings.Count(w.text, "Dict[") > strings.Count(w.text, "list[")+strings.Count(w.text, "dict[") {
		in.list, in.dict = "List[%s]", "Dict[str, %s]"
	}
	switch generic := form.Commonest(w.having(func(m *member) bool { return m.field != nil && m.field.Holds == w.field.Holds }, w.holdsSame), func(m *member) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(m.typ, w.qualifier), "[")
		return name
	}); generic {
	case "list", "List", "Sequence", "Iterable", "SequenceNotStr":
		in.list = generic + "[%s]"
	case "dict", "Dict", "Mapping":
		in.dict = generic + "[str, %s]"
	}
	choices := w.choices(w.quote(), ", ")
	if choices != "" {
		choices = "Literal[" + choices + "]"
	}
	return w.compose(in, choices)
}
