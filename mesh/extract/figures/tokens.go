// Package figures finds the maximums, minimums and defaults that a document states, and what each is said of.
package figures

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

type tokenKind uint8

const (
	word tokenKind = iota
	// code is a code span, a quotation, or a word that is spelled like an identifier.
	code
	number
	mark
)

type token struct {
	kind       tokenKind
	text       string // a word's is in lower case
	start, end int
	amount     amount.Amount
}

var (
	marks    = []string{"<=", ">=", "≤", "≥", "..", "–", "—", "-", ",", ";", ":", "=", "(", ")", "/", "%"}
	numerals = strings.Fields("zero one two three four five six seven eight nine ten")
)

func isWordByte(c byte) bool {
	return c == '_' || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

// tokenize splits a part of a passage. The end of a sentence is the mark ".".
func tokenize(p *ir.Passage, part ir.Extent) (tokens []token) {
	text, codes := p.Source.String()[:part.End], p.Codes
	for at := part.Start; at < len(text); {
		for len(codes) > 0 && codes[0].Start < at {
			codes = codes[1:]
		}
		t, skipped := scan(text, at)
		if len(codes) > 0 && codes[0].Start == at && codes[0].End <= len(text) {
			t, skipped = quoted(text, at, codes[0].End), 0
		}
		if at += skipped; skipped == 0 {
			tokens, at = append(tokens, t), max(t.end, at+1)
		}
	}
	return tokens
}

func quoted(text string, start, end int) token {
	t := token{kind: code, text: strings.Trim(text[start:end], `"' `), start: start, end: end}
	if a, ok := amount.Parse(t.text); ok {
		t.kind, t.amount = number, a
	}
	return t
}

// scan returns the token at an offset, or else how many bytes are markup.
func scan(text string, at int) (t token, skipped int) {
	rest := text[at:]
	through := func(end string) int { return strings.Index(rest[1:], end) + 2 }
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "](") && through(")") > 1:
		return t, through(")")
	case c == '<' && len(rest) > 1 && (isWordByte(rest[1]) || rest[1] == '/') && through(">") > 1:
		return t, through(">")
	case c == '"' && through(`"`) > 1 && !strings.Contains(rest[:through(`"`)], "`"):
		return quoted(text, at, at+through(`"`)), 0
	case (c == '.' || c == '!' || c == '?') && (len(rest) == 1 || strings.ContainsRune(" \n*_", rune(rest[1]))):
		if before := strings.ToLower(text[max(0, at-3):at]); before == "e.g" || before == "i.e" || before == "max" || before == "min" {
			return t, 1
		}
		return token{kind: mark, text: ".", start: at, end: at + 1}, 0
	case (isWordByte(c) && c != '_') || (strings.HasPrefix(rest, "--") && len(rest) > 2 && isWordByte(rest[2])):
		return scanWord(text, at), 0
	}
	for _, m := range marks {
		if strings.HasPrefix(rest, m) {
			return token{kind: mark, text: m, start: at, end: at + len(m)}, 0
		}
	}
	return t, 1
}

func scanWord(text string, at int) token {
	if a, length := amount.Scan(text[at:]); length > 0 {
		return token{kind: number, text: text[at : at+length], start: at, end: at + length, amount: a}
	}
	end := at + 1
	for end < len(text) && (isWordByte(text[end]) || (strings.ContainsRune("-.", rune(text[end])) && end+1 < len(text) && isWordByte(text[end+1]))) {
		end++
	}
	t := token{text: strings.TrimRight(text[at:end], "_"), start: at, end: end}
	lower := strings.ToLower(t.text)
	if strings.ContainsAny(t.text, "_.0123456789") || t.text[0] == '-' || (lower[1:] != t.text[1:] && t.text != strings.ToUpper(t.text)) {
		t.kind = code
		return t
	}
	t.text = lower
	for value, numeral := range numerals {
		if digits := string(rune('0' + value%10)); lower == numeral {
			a, length := amount.Scan(digits + text[end:min(len(text), end+16)])
			a.Number, t.end = float64(value), end+max(0, length-1)
			t.kind, t.text, t.amount = number, text[at:t.end], a
		}
	}
	return t
}
