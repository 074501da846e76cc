package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

var (
	nothing = pattern("(?i)^[`*_(]*(?:|[-–—]+|none|n/a|null|unset|empty|\"\")[`*_)]*$")
	yes     = pattern(`(?i)^[\x60*_]*(?:y|yes|true|required|x|\\?\*|✓|✔️?|✅)[\x60*_]*$`)
	no      = pattern(`(?i)^[\x60*_]*(?:n|no|false|optional|✗|✘|❌|[-–—]*)[\x60*_]*$`)
)

// dress puts a value into the code span and the quotes of another.
func dress(value, other string) string {
	opening := other[:len(other)-len(strings.TrimLeft(other, "`*\"'"))]
	return opening + value + closerOf(opening)
}

func closerOf(opening string) string {
	closing := []byte(opening)
	slices.Reverse(closing)
	return string(closing)
}

// blank is what the cells of a column hold where there is nothing to say.
func (w *writer) blank(cellOf func(*entry) string) string {
	return form.Commonest(w.having(func(e *entry) bool { return nothing().MatchString(cellOf(e)) }), cellOf)
}

// dressed writes a value as a column's others are, or else as the names are.
func (w *writer) dressed(cellOf func(*entry) string, value string) string {
	filled := w.having(func(e *entry) bool { return !nothing().MatchString(cellOf(e)) }, func(e *entry) bool { return e.item.hasDefault() }, w.hasType)
	if len(filled) == 0 {
		return dress(value, strings.Trim(w.pool[0].head, "*"))
	}
	return form.Commonest(filled, func(e *entry) string {
		if w.added.typ != "string" {
			return dress(value, strings.ReplaceAll(cellOf(e), `"`, ""))
		}
		return dress(value, cellOf(e))
	})
}

func (w *writer) listCell(cellOf func(*entry) string, values []string) string {
	var written []string
	for _, value := range values {
		if form.Most(w.having(func(e *entry) bool { return len(e.item.aliases) > 0 }), func(e *entry) bool {
			return slices.Contains(e.item.aliases, "-"+strings.Trim(cellOf(e), "`"))
		}) {
			value = strings.TrimLeft(value, "-")
		}
		written = append(written, w.dressed(cellOf, value))
	}
	return cmp.Or(strings.Join(written, ", "), w.blank(cellOf))
}

func (w *writer) defaultCell(cellOf func(*entry) string) string {
	value := w.added.byDefault
	showsFalse := len(w.having(func(e *entry) bool { return w.hasType(e) && !e.item.hasDefault() && nothing().MatchString(cellOf(e)) })) == 0
	if w.added.typ == "boolean" && !w.added.hasDefault() && w.added.id.Kind == contract.FlagKind {
		value = map[bool]string{true: "false"}[showsFalse]
	}
	if value == "" {
		return w.blank(cellOf)
	}
	return w.dressed(cellOf, value)
}

// saysRequired reports whether an entry is written as one that is required.
func (e *entry) saysRequired() bool {
	if at := slices.Index(e.columns, requiredColumn); at >= 0 {
		if strings.Contains(strings.ToLower(e.titles[at]), "required") || !strings.Contains(strings.ToLower(e.titles[at]), "optional") {
			return yes().MatchString(e.cell(at))
		}
		return no().MatchString(e.cell(at))
	}
	marks := strings.ToLower(e.head + e.under(typeColumn) + e.parts().opening + e.parts().closing)
	return strings.Contains(marks, "required") || starMark().MatchString(e.head) ||
		(e.item.required && !strings.Contains(marks, "optional") && !strings.Contains(marks, "?"))
}

var opposites = [][2]string{{"yes", "no"}, {"y", "n"}, {"true", "false"}, {"required", "optional"}, {"✅", "❌"}, {"✓", "✗"}}

func (w *writer) requiredCell(at int) string {
	isPlain := func(e *entry) bool { return yes().MatchString(e.cell(at)) || no().MatchString(e.cell(at)) }
	models := w.having(isPlain, w.hasPresence)
	if len(models) == 0 {
		return w.lacks(w.titles[at])
	}
	cell := form.Commonest(models, func(e *entry) string { return e.cell(at) })
	if w.hasPresence(models[0]) {
		return cell
	}
	word := strings.Trim(cell, "`*_")
	for _, pair := range opposites {
		if i := slices.Index(pair[:], strings.ToLower(word)); i >= 0 {
			return strings.Replace(strings.Trim(cell, "*"), word, inCaseOf(word, pair[1-i]), 1)
		}
	}
	return map[bool]string{false: "Yes"}[yes().MatchString(cell)]
}

func inCaseOf(model, word string) string {
	switch {
	case len(model) > 1 && model == strings.ToUpper(model):
		return strings.ToUpper(word)
	case model != strings.ToLower(model):
		return form.Upper(word)
	}
	return word
}
