package leakguard

import (
	"iter"
	"path"
	"sort"
	"strings"
)

const (
	// maxExcerpt is how much of a long match is shown.
	maxExcerpt = 60
	// reach bounds each look around a match, so that a very long line costs no more than a short one.
	reach   = 300
	blotted = "***"
)

// text is content with nothing left in it that could hide a word.
type text struct {
	file string
	// lower is text in lower case, byte for byte.
	text, lower    string
	isCode, isName bool
	// turns are the offsets at which code and prose take turns, once they are asked for.
	turns []int
}

func newText(file string, content []byte) *text {
	t := &text{file: file, text: plain(content), isCode: codeExtensions[path.Ext(file)]}
	// JSON may escape a slash, and Markdown an underscore.
	for _, escape := range []string{`\/`, `\_`} {
		if !t.isCode {
			t.text = strings.ReplaceAll(t.text, escape, escape[1:])
		}
	}
	t.lower = lowerInPlace(t.text)
	return t
}

// escapeAt returns how much of the word at an offset may be the rest of an escape, as in \nword and %20word.
func (t *text) escapeAt(offset int) int {
	switch before, c := t.at(offset-1), t.at(offset); {
	case before == '\\' && (c == 'n' || c == 'r' || c == 't'):
		return 1
	case before == '%' && isDigit(c) && strings.IndexByte("0123456789abcdef", t.at(offset+1)) >= 0:
		return 2
	}
	return 0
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

// excerpt is the start of a match on one line, less any secret in it. The secrets are in order and do not overlap.
func (t *text) excerpt(m Match, secrets []Match) string {
	end := m.end
	if i := sort.Search(len(secrets), func(i int) bool { return secrets[i].end > m.start }); i < len(secrets) && secrets[i].start < m.end {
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
