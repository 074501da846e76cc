package members

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// side is where a comment stands.
type side uint8

const (
	nowhere side = iota
	above
	beside
	below // a string after a member in Python
)

// comment is what describes a member.
type comment struct {
	commentStyle
	text string
	// from and to are the offsets of the lines that the member and its comment stand on, less the last line end.
	from, to int
	// height counts its lines, and isBlock says that its marks have lines of their own.
	height  int
	isBlock bool
	// gap is what parts it from the member that it is beside, or opens its second line.
	gap string
}

type commentStyle struct {
	side
	opener string
}

var openers = []string{"/**", "/*", "///", "//", "#:", "#", `"""`, "'''", `"`, "'"}

func (c commentStyle) closer() string {
	if strings.HasPrefix(c.opener, "/*") {
		return "*/"
	}
	return strings.Trim(c.opener, "/#:")
}

// readComment finds a member's comment, unless its language has.
func (s *source) readComment(m *member) {
	first := s.lineAt(m.start)
	top, isLeading := first, strings.TrimSpace(s.before(m.start)) == ""
	for isLeading && top > 0 && slices.ContainsFunc([]string{"//", "/*", "*", "#"}, func(mark string) bool {
		return strings.HasPrefix(strings.TrimSpace(s.lines[top-1]), mark) && !strings.Contains(s.lines[top-1], "`json:")
	}) {
		top--
	}
	m.from, m.to = s.lines.Offset(top), s.endOfLine(max(m.end, m.to))
	written, rest := m.text, strings.TrimLeft(s.text[m.end:s.endOfLine(m.end)], ",;")
	if m.side == nowhere && top < first {
		m.side, written = above, strings.Join(s.lines[top:first], "\n")
	} else if m.side == nowhere {
		m.side, m.gap, written = beside, form.Indent(rest), rest
	}
	lines := strings.Split(strings.TrimSpace(written), "\n")
	at := slices.IndexFunc(openers, func(opener string) bool { return strings.HasPrefix(lines[0], opener) })
	if at < 0 {
		m.side, m.text = nowhere, ""
		return
	}
	if m.opener, m.height, m.isBlock = openers[at], len(lines), lines[0] == openers[at]; len(lines) > 1 && strings.HasPrefix(m.opener, "/*") {
		m.gap = form.Indent(strings.TrimLeft(strings.TrimSpace(lines[1]), "*"))
	}
	for i, line := range lines {
		lines[i] = strings.TrimLeft(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), m.opener), m.closer()), "* ")
	}
	m.text = strings.TrimSpace(strings.Join(lines, " "))
}

// commented puts the description where the neighbours have theirs, if enough of them have one.
func (w *writer) commented(declaration, indent string) string {
	models := form.Where(w.members, func(m *member) bool { return m.side != nowhere })
	if w.description == "" || 3*len(models) < len(w.members) {
		return indent + declaration
	}
	style := form.Commonest(models, func(m *member) commentStyle { return m.commentStyle })
	models = form.Where(models, func(m *member) bool { return m.commentStyle == style })
	text := w.sentence(models, func(m *member) string { return m.text })
	switch style.side {
	case beside:
		return indent + declaration + cmp.Or(form.Commonest(models, func(m *member) string { return m.gap }), " ") + w.comment(style, text, "", nil)
	case below:
		return indent + declaration + "\n" + w.comment(style, text, indent, models)
	}
	return w.comment(style, text, indent, models) + "\n" + indent + declaration
}

// sentence words the description as the others are. Go's often open with the member's name.
func (w *writer) sentence(models []*member, textOf func(*member) string) string {
	var others []string
	for _, m := range models {
		others = append(others, textOf(m))
	}
	text := form.Sentence(w.description, others)
	article, _, _ := strings.Cut(strings.ToLower(text), " ")
	switch _, isGo := w.language.(goLanguage); {
	case !isGo || !form.Most(models, func(m *member) bool { return strings.HasPrefix(m.text, m.name+" ") }) || strings.HasPrefix(text, w.name+" "):
	case w.field.IsPredicate:
		return w.name + " " + form.Lower(text)
	case slices.Contains([]string{"a", "an", "the", "whether", "how"}, article):
		return w.name + " is " + form.Lower(text)
	}
	return text
}

// The width that comments are wrapped at, unless the others are wider.
const commentWidth = 80

// comment writes a text between a style's marks. With no models it stays on one line.
func (w *writer) comment(style commentStyle, text, indent string, models []*member) string {
	opener, closer, space, width := style.opener, style.closer(), " ", commentWidth
	if style.side == below {
		text, space = quoted(text, closer[:1], len(closer) > 1), ""
	} else if closer != "" {
		text = strings.ReplaceAll(text, "*/", `*\/`)
	}
	for _, m := range w.pool() {
		for line := range strings.Lines(w.text[m.from:m.to]) {
			if m.commentStyle == style && !strings.Contains(line, w.text[m.start:m.end]) {
				width = max(width, len(strings.TrimRight(line, "\n")))
			}
		}
	}
	line := strings.TrimRight(indent+opener+space+text+space+closer, " ")
	isAlwaysBlock := form.Most(models, func(m *member) bool { return m.isBlock }) && !slices.ContainsFunc(models, func(m *member) bool { return m.height == 1 })
	if models == nil || (len(closer) == 1) || (len(line) <= width && !isAlwaysBlock) {
		return line
	}
	lead, tall := opener+" ", form.Where(w.pool(), func(m *member) bool { return m.commentStyle == style && m.height > 1 })
	isHanging := closer == "" || form.Most(tall, func(m *member) bool { return !m.isBlock })
	if style.side == below {
		lead = ""
	} else if lead = map[bool]string{true: lead, false: " * "}[closer == ""]; closer != "" && isHanging {
		lead = " *" + cmp.Or(tall[0].gap, " ")
	}
	room := width - len(indent+lead)
	body := strings.Join(form.Wrap(text, room, room), "\n"+indent+lead)
	switch {
	case isHanging && style.side == below:
		return indent + opener + body + "\n" + indent + closer
	case isHanging:
		return strings.TrimRight(indent+opener+" "+body+" "+closer, " ")
	}
	return indent + opener + "\n" + indent + lead + body + "\n" + indent + space + closer
}

// quoted escapes a text for a string of Python or TypeScript.
func quoted(text, quote string, isTriple bool) string {
	text = strings.ReplaceAll(text, `\`, `\\`)
	if isTriple && !strings.Contains(text, quote+quote) && !strings.HasSuffix(text, quote) {
		return text
	}
	return strings.ReplaceAll(text, quote, `\`+quote)
}
