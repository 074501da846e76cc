package secrets

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// encoding is one of those that gitleaks decodes, the strongest first. Its package for them
// compiles patterns at start-up and takes quadratic time, so its rules are restated here.
type encoding int

const (
	percentEncoding encoding = iota // from the first %XX of a line to the last
	unicodeEncoding                 // "U+XXXX U+XXXX " or \uXXXX\uXXXX
	hexEncoding
	base64Encoding

	minHex    = 32
	minBase64 = 16
)

type encodedRun struct {
	span
	encoding encoding
}

// For each byte, inBase64 has all bits set if it can be part of base64, and opens has minBase64
// if another encoding can start there. So the search needs only one branch for a byte.
var inBase64, opens = func() (in, opens [256]uint8) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_" {
		in[c] = 0xff
	}
	opens['%'], opens['\\'], opens['+'] = minBase64, minBase64, minBase64
	return in, opens
}()

// encodedRuns returns, in order, the parts of text that look encoded.
func encodedRuns(text []byte) (runs []encodedRun) {
	length := uint8(0) // of the base64 that ends at i
	plainUntil := 0    // no percent run starts before it
	for i := 0; i < len(text); i++ {
		c := text[i]
		if length = (length + 1) & inBase64[c]; length|opens[c] < minBase64 {
			continue
		}
		var r encodedRun
		switch {
		case length == minBase64:
			r = wordRun(text, i+1-minBase64)
		case c == '+' && length > 1 && length+4 < minBase64:
			r = unicodeRun(text, i-1, codePoint)
		case c == '\\':
			r = unicodeRun(text, i, unicodeEscape)
		case c == '%' && i >= plainUntil && percentEscape(text[i:]) >= 0:
			r = percentRun(text, i)
			// A long run that will not decode must not hide the other runs within it.
			if plainUntil = r.end; r.end-r.start > lineReach && percentEscapes(r.of(text)) == nil {
				continue
			}
		}
		if r.end > r.start {
			runs = append(runs, r)
			i, length = r.end-1, 0
		}
	}
	return runs
}

func wordRun(text []byte, start int) encodedRun {
	end := start
	for end < len(text) && hexValue(text[end:], 1) >= 0 {
		end++
	}
	if end-start >= minHex {
		return encodedRun{span{start, end}, hexEncoding}
	}
	for end < len(text) && inBase64[text[end]] != 0 {
		end++
	}
	for limit := min(end+2, len(text)); end < limit && text[end] == '='; {
		end++
	}
	return encodedRun{span{start, end}, base64Encoding}
}

func percentRun(text []byte, start int) encodedRun {
	line, _, _ := bytes.Cut(text[start:], []byte("\n"))
	last := len(line)
	for percentEscape(line[last:]) < 0 {
		last = bytes.LastIndexByte(line[:last], '%')
	}
	return encodedRun{span{start, start + last + len("%XX")}, percentEncoding}
}

func unicodeRun(text []byte, start int, read func([]byte) (rune, int)) encodedRun {
	for end := start; ; {
		_, size := read(text[end:])
		if size == 0 {
			return encodedRun{span{start, end}, unicodeEncoding}
		}
		end += size
	}
}

// codePoint reads U+XXXX and the space after it. The size is 0 if text starts otherwise.
func codePoint(text []byte) (r rune, size int) {
	digits, ok := bytes.CutPrefix(text, []byte("U+"))
	if r = hexValue(digits, 4); !ok || r < 0 || len(digits) > 4 && strings.IndexByte(" \t\n\f\r", digits[4]) < 0 {
		return 0, 0
	}
	return r, min(len(text), len("U+XXXX "))
}

// unicodeEscape reads \uXXXX or \\uXXXX. The size is 0 if text starts otherwise.
func unicodeEscape(text []byte) (r rune, size int) {
	for size < min(2, len(text)) && text[size] == '\\' {
		size++
	}
	if size == 0 || size == len(text) || text[size] != 'u' && text[size] != 'U' {
		return 0, 0
	}
	if r = hexValue(text[size+1:], 4); r < 0 {
		return 0, 0
	}
	return r, size + len("uXXXX")
}

// percentEscape returns the value of the %XX that text starts with, or -1.
func percentEscape(text []byte) rune {
	if len(text) == 0 || text[0] != '%' {
		return -1
	}
	return hexValue(text[1:], 2)
}

// hexValue returns the value of the hex digits that text starts with, or -1 if there are too few.
func hexValue(text []byte, digits int) (value rune) {
	if len(text) < digits {
		return -1
	}
	for _, c := range text[:digits] {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			value = value<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			value = value<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return value
}

// decode returns nil if the run does not stand for text. Percent runs are decoded escape by escape instead.
func (e encoding) decode(run []byte) []byte {
	switch e {
	case unicodeEncoding:
		return decodeUnicode(run)
	case hexEncoding:
		if value, err := hex.AppendDecode(nil, run); err == nil && printable(value...) && bytes.ContainsAny(run, "0123456789") {
			return value
		}
		return nil
	}
	return decodeBase64(run)
}

func decodeBase64(run []byte) []byte {
	for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		// Most runs are long identifiers, which their first bytes give away.
		var head [6]byte
		if _, err := alphabet.Decode(head[:], run[:8]); err != nil {
			continue
		}
		// Unlike gitleaks, take padding for a sign of base64: that of a short key may have no digit.
		if !printable(head[:]...) || !bytes.ContainsAny(run, "0123456789+/-_=") {
			return nil
		}
		if value, err := alphabet.AppendDecode(nil, run); err == nil && printable(value...) {
			return value
		}
	}
	return nil
}

// percentEscapes returns the offsets of the escapes to decode. There are none if one is
// not printable, but in a long run that one is passed over.
func percentEscapes(run []byte) (offsets []int) {
	for i := range run {
		if value := percentEscape(run[i:]); value >= 0 && printable(byte(value)) {
			offsets = append(offsets, i)
		} else if value >= 0 && len(run) <= lineReach {
			return nil
		}
	}
	return offsets
}

func decodeUnicode(run []byte) (value []byte) {
	read := unicodeEscape
	if run[0] == 'U' {
		read = codePoint
	}
	for len(run) > 0 {
		r, size := read(run)
		value, run = utf8.AppendRune(value, r), run[size:]
	}
	return value
}

func printable(text ...byte) bool {
	for _, c := range text {
		if c < '\t' || c > '~' {
			return false
		}
	}
	return true
}
