package members

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// writer writes one new member of one record.
type writer struct {
	*record
	repo        *propose.Repo
	sources     []*source
	field       *contract.Field
	description string
	// name is the new member's, and hasAlias says that it is sent under the field's own even so.
	name     string
	hasAlias bool
	// from and to bound how many members may go before it.
	from, to int
	// edits are those that it needs elsewhere in the file.
	edits []propose.Edit
}

// insert returns the edits, or why there are none.
func (w *writer) insert() ([]propose.Edit, string) {
	if w.isGenerated() {
		return nil, "the file is generated, so run its generator"
	}
	typ := w.typeOfLike()
	if typ == "" {
		typ = w.spell(w)
	}
	if typ == "" {
		return nil, "no type in reach is known to stand for what it holds"
	}
	w.to = len(w.members)
	declaration, obstacle := w.declare(w, typ)
	if obstacle != "" {
		return nil, obstacle
	}
	var slots []form.Slot
	for _, m := range w.members {
		slot := form.Slot{Name: m.name}
		if m.isNeighbour {
			slot.Declared = m.field.Place
			slot.Declared.Col++ // a surface file gives no places
		}
		slots = append(slots, slot)
	}
	w.groupByPresence()
	w.put(declaration, w.from+form.Position(slots[w.from:w.to], form.Slot{Name: w.name, Declared: w.field.Place}, false))
	return w.edits, ""
}

// groupByPresence keeps the new member with its like, where the required ones stand before the others and against the declared order.
func (w *writer) groupByPresence() {
	first := slices.IndexFunc(w.members, func(m *member) bool { return m.optional })
	if first <= 0 || w.from > 0 || w.to < len(w.members) || slices.ContainsFunc(w.members[first:], func(m *member) bool { return !m.optional }) ||
		slices.IsSortedFunc(w.neighbours(), func(a, b *member) int { return a.field.Place.Compare(b.field.Place) }) {
		return
	}
	if w.isOptional() {
		w.from = first
	} else {
		w.to = first
	}
}

func (w *writer) edit(offset int, text string) {
	w.edits = append(w.edits, propose.Edit{File: w.file, Start: offset, End: offset, New: text})
}

// put places a declaration after so many members.
func (w *writer) put(declaration string, at int) {
	first, last := w.members[0], w.members[len(w.members)-1]
	separator := form.Commonest(w.members[:max(1, len(w.members)-1)], w.separatorOf)
	if slices.ContainsFunc(w.members, func(m *member) bool { return strings.TrimSpace(w.before(m.start)) != "" }) {
		w.edit(last.end, map[bool]string{true: ", ", false: "; "}[separator == ","]+declaration)
		return
	}
	if at == len(w.members) && w.separatorOf(last) == "" && separator != "" {
		w.edit(last.end, separator)
		separator = ""
	}
	text, apart := w.commented(declaration+separator, w.before(first.start)), "\n"
	if spaced := form.Where(w.members[1:], func(m *member) bool { return w.lines.IsBlank(w.lineAt(m.from) - 1) }); 2*len(spaced) >= len(w.members) {
		apart = "\n\n"
	}
	if at == 0 {
		w.edit(first.from, text+apart)
	} else {
		w.edit(w.members[at-1].to, apart+text)
	}
}

func (w *writer) separatorOf(m *member) string {
	if next := w.text[m.end:min(len(w.text), m.end+1)]; next == ";" || next == "," {
		return next
	}
	return ""
}

// pool lists the record's members, and then the others of its file that are fields.
func (w *writer) pool() []*member {
	pool := slices.Clone(w.members)
	for _, r := range w.records {
		pool = append(pool, form.Where(r.members, func(m *member) bool { return r != w.record && m.field != nil })...)
	}
	return pool
}

// having returns the members that pass a test, the record's own if it has any, narrowed by some more.
func (w *writer) having(test func(*member) bool, more ...func(*member) bool) []*member {
	return form.Narrow(form.Where(w.pool(), test), append(more, func(m *member) bool { return slices.Contains(w.members, m) })...)
}

// peers are the neighbours whose declarations say the same of their presence as the new one's does.
func (w *writer) peers() []*member {
	may, isSure := form.MayOmit(w.field)
	return form.Where(w.neighbours(), func(m *member) bool {
		otherMay, isOtherSure := form.MayOmit(m.field)
		return may == otherMay && isSure == isOtherSure && m.field.Nullable == w.field.Nullable
	})
}

// isOptional goes by the declaration and, where that leaves it open, by the peers. To require what is not promised takes them all.
func (w *writer) isOptional() bool {
	may, isSure := form.MayOmit(w.field)
	peers, isOptional := w.peers(), func(m *member) bool { return m.optional }
	switch {
	case isSure:
		return may
	case len(peers) == 0:
		return may || (len(w.members) > 1 && len(form.Where(w.members, isOptional)) == len(w.members))
	case may:
		return slices.ContainsFunc(peers, isOptional)
	}
	return form.Most(peers, isOptional)
}

func (w *writer) isNullable() bool {
	peers := w.peers()
	return w.field.Nullable || 2*len(form.Where(peers, func(m *member) bool { return m.nullable })) > len(peers)
}

// respelled is the field's name in the case that the record's members have.
func (w *writer) respelled() string {
	var spellings [][2]string
	for _, m := range w.having(func(m *member) bool { return m.field != nil }, func(m *member) bool { return len(contract.Words(m.wire)) > 1 }) {
		spellings = append(spellings, [2]string{m.field.Name, m.name})
	}
	return form.Respell(w.field.Name, spellings)
}

// isConverted reports whether other code has to turn the new member's name into the field's.
func (w *writer) isConverted() bool { return w.name != w.field.Name && !w.hasAlias }

// typeOfLike returns the type of the members that hold just what the new field does, if that is more than a plain value.
func (w *writer) typeOfLike() string {
	field := w.field
	isObject := (field.Holds|field.Items|field.Mapped)&fact.Objects != 0 && field.Of != ""
	if !isObject && len(field.Choices) == 0 && field.Format != "date-time" {
		return ""
	}
	return form.Commonest(w.having(func(m *member) bool {
		return w.holdsSame(m) && (!isObject || m.field.Of == field.Of) && slices.Equal(m.field.Choices, field.Choices) && !strings.ContainsAny(m.typ, "{\n")
	}), func(m *member) string { return m.typ })
}

func (w *writer) holdsSame(m *member) bool {
	return m.field != nil && m.field.Holds == w.field.Holds && m.field.Items == w.field.Items && m.field.Mapped == w.field.Mapped && m.field.Format == w.field.Format
}

// words is how a language writes types. list and dict hold %s for their elements.
type words struct {
	plain           map[fact.Values]string
	list, dict, any string
}

// compose words what the new field holds, or returns "". choices stands for a string that has some.
func (w *writer) compose(in words, choices string) string {
	holds, outer := w.field.Holds, "%s"
	switch {
	case holds == fact.Lists:
		holds, outer = w.field.Items, in.list
	case holds == fact.Objects && (w.field.Of == "" || w.field.Mapped != 0):
		holds, outer = w.field.Mapped, in.dict
	}
	element := in.plain[holds]
	switch {
	case holds == fact.Objects && w.field.Of != "":
		element = w.recordOf(w.field.Of)
	case outer != "%s" && (holds == 0 || holds == fact.Objects) && w.field.Of == "":
		element = in.any
	case holds == fact.Strings && w.declares(w.field.Of):
		element = w.field.Of
	case holds == fact.Strings && choices != "":
		element = choices
	}
	if element == "" {
		return ""
	}
	if strings.HasPrefix(outer, "%s[") && strings.Contains(element, " | ") {
		element = "(" + element + ")"
	}
	return strings.Replace(outer, "%s", element, 1)
}

// declares reports whether the file has a type of a name, ahead of where Python would need it.
func (w *writer) declares(name string) bool {
	return name != "" && (strings.Contains(w.text, "type "+name+" ") || strings.Contains(w.text[:w.start], "\n"+name+" = Literal["))
}

// recordOf returns the name of the one type in reach that stands for a wire type, or "".
func (w *writer) recordOf(wireType string) string {
	var found []*record
	holder := holderOf(contract.IDOf(w.field))
	holder.Type = wireType
	for _, s := range w.sources {
		_, isGo := w.language.(goLanguage)
		found = append(found, form.Where(s.records, func(r *record) bool {
			// Python has to have seen a name before it is used.
			_, isPython := w.language.(pythonLanguage)
			isInReach := (s == w.source && (!isPython || r.start < w.start)) || (isGo && s.language == w.language && path.Dir(s.file) == path.Dir(w.file)) ||
				(!isGo && s != w.source && slices.Contains(strings.FieldsFunc(w.text[:w.records[0].start], isPunctuation), r.name))
			return r.name != "" && isInReach && form.Most(r.members, func(m *member) bool { return slices.Contains(m.holders, holder) })
		})...)
	}
	if found = form.Narrow(found, func(r *record) bool { return contract.Fold(r.name) == contract.Fold(wireType) }); len(found) != 1 {
		return ""
	}
	return found[0].name
}

func isPunctuation(r rune) bool { return strings.ContainsRune(" \t\n,;:{}()[]<>|=.", r) }

// choices writes the values that the new field may have, if the like of it are written so. Each is between quotes.
func (w *writer) choices(quote, between string) string {
	likes := w.having(func(m *member) bool { return m.field != nil && len(m.field.Choices) > 0 })
	isPlain := func(m *member) bool { return m.typ == "string" || m.typ == "str" }
	var written []string
	for _, choice := range w.field.Choices {
		if w.repo.Prose(choice) != choice || form.Most(likes, isPlain) {
			return ""
		}
		written = append(written, quote+quoted(choice, quote, false)+quote)
	}
	return strings.Join(written, between)
}

// quote is the one that the file's strings have.
func (s *source) quote() string {
	count := func(quote string) (n int) {
		for _, before := range []string{"from ", "[", "(", "=", "= ", "| ", ": "} {
			n += strings.Count(s.text, before+quote)
		}
		return n
	}
	if count("'") > count(`"`) {
		return "'"
	}
	return `"`
}
