package leakguard

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxExcerpt is how much of a long match is shown.
	maxExcerpt = 60
	// reach bounds each look around a match, so that a very long line costs no more than a short one.
	reach = 300
	// shortestString is the least run of printable bytes in a binary file that is not there by chance.
	shortestString = 8
	blotted        = "***"
)

// text is content with nothing left in it that could hide a word.
type text struct {
	file string
	// lower is text in lower case, byte for byte.
	text, lower    string
	isCode, isName bool
}

var codeExtensions = wordSet(`.go .ts .tsx .mts .cts .js .jsx .mjs .cjs .py .rs .java .kt .scala .cs .rb .php .swift .c .h .cc .cpp .dart .ex .vue .svelte .proto`)

func newText(file string, content []byte) *text {
	t := &text{file: file, text: plain(content), isCode: codeExtensions[path.Ext(file)]}
	t.lower = lowerInPlace(t.text)
	return t
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// plain decodes content, and drops what is not seen. Lines keep their numbers.
func plain(content []byte) string {
	if len(content) > 0 && content[0] >= 0xEF { // no byte order mark starts lower
		content, _, _ = transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	}
	if bytes.IndexByte(content, 0) >= 0 {
		content = stringsOf(content)
	}
	text := string(content)
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	if isASCII(text) {
		return text
	}
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text))
}

// stringsOf keeps the runs of text in a binary file. A lone NUL does not end a run, so UTF-16 with no mark is one.
func stringsOf(content []byte) (kept []byte) {
	var run []byte
	flush := func() {
		if len(run) >= shortestString {
			kept = append(append(kept, run...), ' ')
		}
		run = run[:0]
	}
	for i, c := range content {
		switch {
		case c == 0 && (i == 0 || content[i-1] != 0):
		case (c >= ' ' && c < 0x7f) || c == '\n' || c == '\r' || c == '\t':
			run = append(run, c)
		default:
			flush()
		}
	}
	flush()
	return kept
}

func lowerInPlace(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

// each yields the offset of each occurrence of a lower-case string.
func (t *text) each(needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; needle != ""; at += len(needle) {
			found := strings.Index(t.lower[at:], needle)
			if at += found; found < 0 || !yield(at) {
				return
			}
		}
	}
}

// at returns a byte of the lower-case text, or a line break outside it.
func (t *text) at(offset int) byte {
	if offset < 0 || offset >= len(t.lower) {
		return '\n'
	}
	return t.lower[offset]
}

// while returns the end of the run of accepted bytes from an offset.
func (t *text) while(offset int, accepts func(byte) bool) int {
	for limit := min(len(t.lower), offset+reach); offset < limit && accepts(t.lower[offset]); {
		offset++
	}
	return offset
}

// back returns the start of the run of accepted bytes before an offset.
func (t *text) back(offset int, accepts func(byte) bool) int {
	for limit := max(0, offset-reach); offset > limit && accepts(t.lower[offset-1]); {
		offset--
	}
	return offset
}

// lineBefore returns what precedes an offset on its line.
func (t *text) lineBefore(offset int) string {
	return t.lower[t.back(offset, func(c byte) bool { return c != '\n' }):offset]
}

// isCodeAt reports whether an offset of a program lies outside comments and strings, to judge by its line.
func (t *text) isCodeAt(offset int) bool {
	if !t.isCode {
		return false
	}
	before := t.lineBefore(offset)
	isComment := strings.Contains(before, "//") || strings.Contains(before, "/*") || strings.Contains(before, "# ") || strings.HasPrefix(strings.TrimSpace(before), "* ")
	return !isComment && strings.Count(before, `"`)%2+strings.Count(before, "'")%2+strings.Count(before, "`")%2 == 0
}

// excerpt is the start of a match on one line, less any secret in it.
func (t *text) excerpt(m Match, secrets []Match) string {
	end := m.end
	if i := slices.IndexFunc(secrets, func(s Match) bool { return s.start < m.end && s.end > m.start }); i >= 0 {
		end = max(m.start, secrets[i].start)
	}
	shown := strings.Join(strings.Fields(t.text[m.start:min(end, m.start+reach)]), " ")
	if len(shown) > maxExcerpt && (m.Rule == CopiedPassage || m.Rule.isNamedByRule()) {
		return strings.ToValidUTF8(shown[:maxExcerpt], "") + "…"
	}
	if end < m.end {
		shown += blotted
	}
	return shown
}

// blot hides matches, which are ordered by their start.
func blot(text string, matches []Match) string {
	var out strings.Builder
	done := 0
	for _, m := range matches {
		if m.start >= done && m.end > m.start {
			out.WriteString(text[done:m.start] + blotted)
		}
		done = max(done, m.end)
	}
	return out.String() + text[done:]
}
