package leakguard

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// shortestString is the least run of printable bytes in a binary file that is not there by chance.
const shortestString = 8

// IsBinary reports whether content is no text, so that only its strings can be scanned.
func IsBinary(content []byte) bool {
	_, isText := decode(content)
	return !isText
}

// decode turns UTF-16, with or without a mark, into UTF-8. A stray NUL does not make a text binary.
func decode(content []byte) (decoded []byte, isText bool) {
	if len(content) > 0 && content[0] >= 0xEF { // no byte order mark starts lower
		content, _, _ = transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	}
	if bytes.IndexByte(content, 0) < 0 {
		return content, true
	}
	var zeros [2]int
	head := content[:min(len(content), 1024)]
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	for side, order := range []encoding.Endianness{encoding.BigEndian, encoding.LittleEndian} {
		if 4*zeros[side] > len(head) && 8*zeros[1-side] < zeros[side] {
			// What follows the head may be in another encoding, which would come out as CJK.
			if wide, err := encoding.UTF16(order, encoding.IgnoreBOM).NewDecoder().Bytes(content); err == nil && len(wide) < len(content) {
				return wide, true
			}
		}
	}
	if 100*bytes.Count(content, []byte{0}) < len(content)+200 && utf8.Valid(content) {
		return bytes.ReplaceAll(content, []byte{0}, []byte(" ")), true
	}
	return content, false
}

// plain decodes content, and drops what is not seen. Lines keep their numbers.
func plain(content []byte) string {
	content, isText := decode(content)
	if !isText {
		content = stringsOf(content)
	}
	text := string(content)
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return mapWide(text, func(wide string) string {
		return norm.NFKC.String(strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
				return -1
			}
			return r
		}, wide))
	})
}

// stringsOf keeps the runs of text in a binary file. Those of UTF-16 have a NUL for every other byte.
func stringsOf(content []byte) (kept []byte) {
	var run []byte
	flush := func() {
		if len(run) >= shortestString {
			kept = append(append(kept, run...), ' ')
		}
		run = run[:0]
	}
	isNUL := func(i int) bool { return i >= 0 && i < len(content) && content[i] == 0 }
	for i, c := range content {
		switch {
		case c == 0 && !isNUL(i-1) && (isNUL(i-2) || isNUL(i+2)):
		case c == 0 && !isNUL(i-1):
			run = append(run, ' ')
		case (c >= ' ' && c < 0x7f) || c == '\n' || c == '\r' || c == '\t':
			run = append(run, c)
		default:
			flush()
		}
	}
	flush()
	return kept
}

// mapWide rewrites each run of characters beyond ASCII, with the letter before it, which an accent may belong to.
func mapWide(text string, rewrite func(string) string) string {
	var out strings.Builder
	done := 0
	for start, end := range runs(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		if start = max(done, start-1); done == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[done:start])
		out.WriteString(rewrite(text[start:end]))
		done = end
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// lowerInPlace returns a text in lower case, with each character at the same offset.
func lowerInPlace(text string) string {
	lower := []byte(text)
	for i := 0; i < len(lower); i++ {
		if c := lower[i]; isUpper(c) {
			lower[i] = c + 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(lower[i:])
			if r = unicode.ToLower(r); utf8.RuneLen(r) == size {
				utf8.EncodeRune(lower[i:], r)
			}
			i += size - 1
		}
	}
	return string(lower)
}
