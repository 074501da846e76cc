package rows

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

var (
	// Where a neighbour's link leads is no guide to where the new one's would.
	link      = pattern(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^)]*\)|<a [^>]*>|</a>`)
	verbToken = pattern(`\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\b`)
	pathToken = pattern(`(?:^|[^<\w])((?:https?://|\$\{?\w+\}?)?[\w.:-]*/[^\s\x60|*)?]+)`)
	fieldName = pattern(`(?:[\pL\d$]|\\?_)(?:[\pL\d$.-]|\\?_)*`)
)

func (e *entry) plainHead() string { return link().ReplaceAllString(e.head, "$1") }

// head names the new surface.
func (w *writer) head() string {
	switch w.added.id.Kind {
	case contract.FlagKind:
		return w.flagHead()
	case contract.EndpointKind:
		return w.route((*entry).plainHead)
	}
	var spellings [][2]string
	for _, e := range w.models() {
		spellings = append(spellings, [2]string{e.item.name, e.uses[0].Written})
	}
	name := form.Respell(w.added.name, spellings)
	if len(w.having(func(e *entry) bool { return strings.Contains(e.head, `\_`) })) > 0 {
		name = strings.ReplaceAll(name, "_", `\_`)
	}
	lead, tail := w.around(func(e *entry) (string, string) {
		head := e.plainHead()
		at := append(fieldName().FindStringIndex(head), 0, 0)
		return head[:at[0]], head[at[1]:]
	})
	return lead + name + tail
}

// around returns what goes before and after the new name, by what the likest models have there.
func (w *writer) around(split func(*entry) (lead, tail string), tests ...func(*entry) bool) (lead, tail string) {
	tailOf := func(e *entry) string { _, tail := split(e); return tail }
	models := w.like(append([]func(*entry) bool{func(e *entry) bool { return isGeneric(tailOf(e)) }, w.hasPresence}, tests...)...)
	word := w.typeWord(tailOf)
	if word == "" && typeToken().MatchString(tailOf(models[0])) {
		w.lacks("the type")
	}
	both := form.Commonest(models, func(e *entry) [2]string {
		lead, tail := split(e)
		if !isGeneric(tail) || (word == "" && typeToken().MatchString(tail)) {
			return [2]string{lead, closerOf(strings.TrimSpace(lead))}
		}
		return [2]string{lead, w.marked(typeToken().ReplaceAllLiteralString(tail, word), e)}
	})
	return both[0], both[1]
}

// route writes the new endpoint's method and path in place of a model's.
func (w *writer) route(textOf func(*entry) string) string {
	plain := func(e *entry) string { return link().ReplaceAllString(textOf(e), "$1") }
	model := w.like(
		func(e *entry) bool { return len(e.uses) == 1 && len(verbToken().FindAllString(plain(e), -1)) < 2 },
		func(e *entry) bool { return e.listing == w.listing },
		func(e *entry) bool { return e.item.holder == w.added.holder },
		func(e *entry) bool { return e.item.method == w.added.method },
	)[0]
	text := remark().ReplaceAllString(plain(model), "")
	if at := pathToken().FindStringSubmatchIndex(text); at != nil {
		rest := text[at[3]:]
		if strings.HasPrefix(rest, "?") {
			rest = rest[strings.IndexAny(rest+" ", " `*"):]
		}
		text = text[:at[2]] + w.path(model) + strings.TrimRight(rest, " ")
	}
	at := verbToken().FindStringIndex(text)
	if at == nil {
		return text
	}
	method, rest := w.added.method, text[at[1]:]
	if slices.ContainsFunc(w.models(), func(e *entry) bool { return strings.Contains(plain(e), e.item.method+"  ") }) {
		method, rest = method+strings.Repeat(" ", max(1, at[1]-at[0]+len(form.Indent(rest))-len(method))), strings.TrimLeft(rest, " ")
	}
	return text[:at[0]] + method + rest
}

// segments returns the path that an entry writes, as what stands for the base and the segments after it.
func (e *entry) segments() (base, rest []string) {
	written := strings.Split(strings.TrimSuffix(append(pathToken().FindStringSubmatch(e.plainHead()), "", "")[1], "/"), "/")
	at := max(0, len(written)-len(contract.ParseRoute(e.item.name).Segments))
	return written[:at], written[at:]
}

// path spells the new endpoint's path with a model's base, and its parameters as the others do.
func (w *writer) path(model *entry) string {
	route := contract.ParseRoute(w.added.name)
	segments := strings.Split(w.added.name, "/")
	base, segments := segments[:len(segments)-len(route.Segments)], segments[len(segments)-len(route.Segments):]
	if slices.Equal(contract.ParseRoute(model.item.name).Base, route.Base) {
		base, _ = model.segments()
	}
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = w.parameter(strings.Trim(segment, "{}"), route.Segments[:i+1])
		}
	}
	return strings.Join(slices.Concat(base, segments), "/")
}

func (w *writer) parameter(name string, upTo []string) string {
	spelled := ""
	for _, e := range w.pool {
		declared := contract.ParseRoute(e.item.name).Segments
		_, written := e.segments()
		if len(written) < len(declared) {
			continue
		}
		if len(declared) >= len(upTo) && slices.Equal(declared[:len(upTo)], upTo) {
			return written[len(upTo)-1]
		}
		if at := slices.Index(declared, upTo[len(upTo)-1]); at >= 0 && spelled == "" {
			spelled = fieldName().ReplaceAllLiteralString(written[at], name)
		}
	}
	if spelled == "" {
		return "{" + name + "}"
	}
	return spelled
}
