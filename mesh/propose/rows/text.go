package rows

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

const presenceMark = `(?:[*_]*[(\[][*_]*(?:required|optional)[*_]*[)\]][*_]*|[*_]+(?:required|optional)[.:]?[*_]+)`

var (
	openingMark = pattern(`(?i)^(?:` + presenceMark + `[.:]?|(?:required|optional)[.:])\s+`)
	closingMark = pattern(`\s+(?:(?i:` + presenceMark + `)\.?|(?:Required|Optional)\.)$`)
	// The value is the first or the second group.
	defaultRemark = pattern(`\s+(?:[*_]*[(\[][Dd]efaults?(?: to | is |: ?|=| )([^()]+)[)\]][*_]*|[*_]*Defaults?(?: to| is|:)?[*_]* (\S*[^\s.]))\.?$`)
	lastRemark    = pattern(`\s+[(\[][^()\[\]]*[)\]]$`)
	backquoted    = pattern("`([^`]*)`")
)

// parts is a description, less the remarks around it.
type parts struct{ opening, core, byDefault, env, closing string }

func (e *entry) parts() (p parts) {
	p.opening = openingMark().FindString(e.text)
	p.core = e.text[len(p.opening):]
	cut := func(remark string) string {
		p.core = strings.TrimSuffix(p.core, remark)
		return remark
	}
	p.closing = cut(closingMark().FindString(p.core))
	if remark := lastRemark().FindString(p.core); len(e.item.env) > 0 && strings.Contains(remark, e.item.env[0]) {
		p.env = cut(remark)
	}
	p.byDefault = cut(defaultRemark().FindString(p.core))
	return p
}

// text is the description, with the remarks that the others have on being required, on defaults and on variables.
func (w *writer) text() string {
	own := form.Where(w.models(), func(e *entry) bool { return e.text != "" })
	if len(own) == 0 && w.form != ir.Fence {
		return ""
	}
	if w.description == "" {
		return w.lacks("the description")
	}
	p, says := parts{core: w.description}, func(word string) bool { return strings.Contains(strings.ToLower(w.description), word) }
	isMarked := func(e *entry) bool { return e.parts().opening+e.parts().closing != "" }
	if peers := w.having(w.hasPresence); w.added.isSure && form.Most(peers, isMarked) && !says("required") && !says("optional") {
		model := form.Where(peers, isMarked)[0].parts()
		p.opening, p.closing = model.opening, model.closing
	}
	if models := w.having(func(e *entry) bool { return e.parts().env != "" }); len(models) > 0 && len(w.added.env) > 0 && !says(strings.ToLower(w.added.env[0])) {
		p.env = strings.Replace(models[0].parts().env, strings.Join(models[0].item.env, ", $"), strings.Join(w.added.env, ", $"), 1)
	}
	if model := w.defaultModel(); model != nil && (!says("default") || (w.form == ir.Fence && w.added.parser == contract.Cobra && !says("(default"))) {
		p.byDefault, own = w.defaultRemark(model), []*entry{model}
	}
	switch {
	case w.form != ir.Fence || w.added.method != "":
		var others []string
		for _, e := range own {
			others = append(others, e.parts().core)
		}
		p.core = w.escaped(form.Sentence(p.core, others))
	case w.quotesValue():
		p.core = strings.Replace(p.core, "`", "", 2)
	}
	return p.opening + strings.Join(strings.Fields(p.core), " ") + p.byDefault + p.env + p.closing
}

// quotesValue reports whether the program's help takes the name of a flag's value from backquotes in its text.
func (w *writer) quotesValue() bool {
	return w.form == ir.Fence && backquoted().MatchString(w.description) &&
		slices.Contains([]contract.Parser{contract.Cobra, contract.GoFlag, contract.UrfaveV1, contract.UrfaveV2, contract.UrfaveV3}, w.added.parser)
}

// defaultModel returns an entry that tells of its default in its text, if the new one has to.
func (w *writer) defaultModel() *entry {
	tells := func(e *entry) bool { return e.parts().byDefault != "" }
	models := w.having(tells, w.hasType)
	peers := w.having(func(e *entry) bool { return e.item.hasDefault() || tells(e) })
	if !w.added.hasDefault() { // some tell of false and zero as well
		peers = w.having(func(e *entry) bool { return w.added.byDefault != "" && e.item.byDefault == w.added.byDefault })
	}
	if slices.Contains(w.columns, defaultColumn) || !form.Most(peers, tells) {
		return nil
	}
	if w.added.byDefault == withheld {
		w.lacks("the default")
		return nil
	}
	return models[0]
}

func (w *writer) defaultRemark(model *entry) string {
	remark := model.parts().byDefault
	match := defaultRemark().FindStringSubmatchIndex(remark)
	start, end := max(match[2], match[4]), max(match[3], match[5])
	other, value := remark[start:end], w.added.byDefault
	isPflag := w.form == ir.Fence && strings.HasSuffix(remark[:start], "(default ")
	switch {
	case isPflag && w.added.typ == "string":
		other = `"`
	case isPflag && strings.HasPrefix(w.added.typ, "array"):
		other, value = "", "["+strings.Trim(value, "[]")+"]"
	case w.added.typ != "string":
		other = strings.ReplaceAll(other, `"`, "")
	}
	return remark[:start] + dress(value, other) + remark[end:]
}

// escaped keeps a text from being read as HTML, as a template's tag or as an expression of MDX.
func (w *writer) escaped(text string) string {
	replacer := strings.NewReplacer("<", `\<`, "{{", `\{\{`, "{%", `\{\%`)
	if strings.HasSuffix(w.file, ".mdx") {
		replacer = strings.NewReplacer("<", `\<`, "{", `\{`, "}", `\}`)
	}
	pieces := strings.Split(text, "`")
	for i := range pieces {
		if i%2 == 0 || i == len(pieces)-1 {
			pieces[i] = replacer.Replace(pieces[i])
		}
	}
	return strings.Join(pieces, "`")
}
