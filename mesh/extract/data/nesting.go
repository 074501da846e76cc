package data

import (
	"bytes"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// tooDeepAt returns the offset at which JSON passes ir.MaxNesting, or -1. hujson would recurse until the stack overflows.
func tooDeepAt(text []byte) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '[', '{':
			if depth++; depth > ir.MaxNesting {
				return at
			}
		case ']', '}':
			depth--
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '/':
			end := []byte("\n")
			if bytes.HasPrefix(text[at:], []byte("/*")) {
				end = []byte("*/")
			}
			comment, _, _ := bytes.Cut(text[min(at+2, len(text)):], end)
			at += 1 + len(comment) + len(end)
		}
	}
	return -1
}
