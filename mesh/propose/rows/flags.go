package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

var (
	flagToken = pattern(`(?:^|[\s,/|\x60*>(\[])(--?[\pL\d][\w-]*(?:\.[\w-]+)*)`)
	// What closes a flag's markup, what leads to its value, and the value.
	valueToken = pattern(`^([\x60*]*)([ =][\x60*_]*)(\\?<[^>]*>(?:\.\.\.)?|\[[^\]]*\]|\{[^}]*\}|\.\.\.|\pL[\pL\d:=./-]*(?:_[\pL\d]+)*)`)
)

// flagHead is how an entry names a flag: lead, names with join between them, and tail.
type flagHead struct {
	lead, join, tail string
	names            []string
	// value stands after the last name, or after each, between opener and closer. isApart says that it is outside the name's markup.
	opener, value, closer string
	isApart, isOnEach     bool
}

func parseFlags(head string) (h flagHead) {
	for at := flagToken().FindStringSubmatchIndex(head); at != nil; at = flagToken().FindStringSubmatchIndex(head) {
		if h.join = head[:at[2]]; h.names == nil {
			h.lead, h.join = h.join, ""
		}
		h.names, head = append(h.names, head[at[2]:at[3]]), head[at[3]:]
		if match := valueToken().FindStringSubmatch(head); match != nil && match[3] != "or" {
			h.isOnEach, h.isApart, h.opener, h.value, h.closer = h.value != "", match[1] != "", match[2], match[3], match[2][1:]
			head = match[1] + strings.TrimPrefix(head[len(match[0]):], h.closer)
		}
	}
	h.tail = head
	return h
}

func (e *entry) flags() flagHead { return parseFlags(e.plainHead()) }

func (w *writer) flagHead() string {
	names, valued := w.flagNames(), w.valueModel()
	value := ""
	if valued != nil {
		value = valued.opener + valued.value + valued.closer
	}
	hasShort := func(e *entry) bool { return isShort(append(e.flags().names, "")[0]) == isShort(names[0]) }
	join := ", "
	if joined := w.having((*entry).showsAliases); len(joined) > 0 {
		join = form.Commonest(joined, func(e *entry) string { return e.flags().join })
	} else if strings.HasSuffix(w.entries[0].flags().lead, "`") {
		join = "`, `"
	}
	if len(w.having(func(e *entry) bool { return e.flags().isOnEach })) > 0 {
		join = value + join
	}
	lead, tail := w.around(func(e *entry) (string, string) {
		h := e.flags()
		if w.form == ir.Fence && !hasShort(e) && w.added.parser == contract.Cobra {
			h.lead = map[bool]string{true: strings.TrimSuffix(h.lead, "    "), false: h.lead + "    "}[isShort(names[0])]
		}
		return h.lead, h.tail
	}, hasShort)
	at := 0
	if valued != nil && valued.isApart {
		at = len(tail) - len(strings.TrimLeft(tail, "`*"))
	}
	return lead + strings.Join(names, join) + tail[:at] + value + tail[at:]
}

// flagNames returns the new flag's name and such aliases as the others show, in their order.
func (w *writer) flagNames() []string {
	names := []string{w.added.name}
	showsLong := len(w.having(func(e *entry) bool { return len(form.Where(e.flags().names, e.isLongName)) > 1 })) > 0
	shown := w.having((*entry).showsAliases)
	hidesThem := len(shown) == 0 && len(w.having(func(e *entry) bool { return slices.ContainsFunc(e.item.aliases, isShort) })) > 0
	isShortLast := form.Most(shown, func(e *entry) bool { return !isShort(e.flags().names[0]) })
	for _, alias := range w.added.aliases {
		switch {
		case hidesThem || slices.Contains(w.columns, shortColumn) || (!isShort(alias) && !showsLong):
		case isShort(alias) && !isShortLast:
			names = slices.Insert(names, 0, alias)
		default:
			names = append(names, alias)
		}
	}
	long := w.having(func(e *entry) bool { return !isShort(e.item.name) })
	if form.Most(long, func(e *entry) bool { return slices.Contains(e.flags().names, e.item.name[1:]) }) || (len(long) == 0 && w.added.parser == contract.GoFlag) {
		for i := range names {
			names[i] = "-" + strings.TrimLeft(names[i], "-")
		}
	}
	return names
}

func (e *entry) showsAliases() bool {
	return len(e.flags().names) > 1 && slices.ContainsFunc(e.flags().names, func(name string) bool { return slices.Contains(e.item.aliases, name) })
}

func (e *entry) isLongName(name string) bool {
	return !isShort(name) && (name == e.item.name || slices.Contains(e.item.aliases, name))
}

// valueModel returns how the new flag's value is written, or nil if it has none or the others show none.
func (w *writer) valueModel() *flagHead {
	shows := func(e *entry) bool { return e.flags().value != "" }
	peers := w.having(func(e *entry) bool { return e.item.takesValue() })
	if w.added.typ == "" && form.Most(peers, shows) {
		w.lacks("its value, if it takes one")
	}
	if !w.added.takesValue() || (!form.Most(peers, shows) && (len(peers) > 0 || slices.Contains(w.columns, typeColumn))) {
		return nil
	}
	valueOf := func(e *entry) string { return e.flags().value }
	words, isFence := strings.Fields(cmp.Or(strings.Join(contract.Words(w.added.name), " "), "value")), w.form == ir.Fence
	h, models := flagHead{opener: " ", value: "<value>"}, form.Where(w.pool, func(e *entry) bool { return shows(e) && e.item.takesValue() })
	if len(models) > 0 {
		h = form.Narrow(models, func(e *entry) bool {
			return !strings.ContainsAny(valueOf(e)[:1], "[{.") && !strings.Contains(valueOf(e), "|")
		})[0].flags()
	}
	if h.value == "..." {
		return &h
	}
	bare := strings.Trim(h.value, `\<>[]{}.`)
	word := words[len(words)-1]
	same := form.Where(models, w.hasType)
	shared := form.Commonest(same, valueOf)
	isTyped := func(e *entry) bool { return isGeneric(valueOf(e)) }
	isNamesake := func(e *entry) bool { return contract.Fold(valueOf(e)) == contract.Fold(e.item.name) }
	switch long := form.Where(models, func(e *entry) bool { return len(contract.Words(e.item.name)) > 1 }); {
	case w.quotesValue():
		h.value = backquoted().FindStringSubmatch(w.description)[1]
		return &h
	case len(w.added.choices) > 0 && w.choices(&h):
		return &h
	case form.Most(models, isTyped) || (len(models) == 0 && isFence && w.added.parser == contract.Cobra):
		word = w.typeWord(valueOf)
		h.value = cmp.Or(typeToken().ReplaceAllLiteralString(form.Commonest(form.Where(models, isTyped), valueOf), word), word)
		return &h
	case len(form.Where(same, func(e *entry) bool { return valueOf(e) == shared && !isNamesake(e) })) > max(1, len(same)/2):
		h.value = shared
		return &h
	case form.Most(models, func(e *entry) bool { return strings.EqualFold(valueOf(e), "value") }):
		return &h
	case form.Most(long, isNamesake) || (len(long) == 0 && bare == strings.ToUpper(bare)):
		word = strings.Join(words, map[bool]string{true: "_", false: "-"}[bare == strings.ToUpper(bare)])
	}
	h.value = strings.Replace(h.value, bare, inCaseOf(bare+bare, word), 1)
	return &h
}

// choices writes the values that a flag accepts in place of a placeholder, if others do.
func (w *writer) choices(h *flagHead) bool {
	for _, e := range w.pool {
		for _, mark := range []string{"|", `\|`, ","} {
			if listed := strings.Join(e.item.choices, mark); len(e.item.choices) > 1 && strings.Contains(e.flags().value, listed) {
				h.value = strings.Replace(e.flags().value, listed, strings.Join(w.added.choices, mark), 1)
				return true
			}
		}
	}
	return false
}
