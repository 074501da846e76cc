package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// commentsOf has comments parsed only where they may describe a wire type or a handler.
func commentsOf(text []byte) parser.Mode {
	if bytes.Contains(text, []byte(`json:"`)) || bytes.Contains(text, []byte(`"net/http"`)) {
		return parser.ParseComments
	}
	return 0
}

// helpOf reads the first paragraph of a comment, less the Go name that it opens with and any annotations.
func helpOf(name string, comment *ast.CommentGroup) fact.Help {
	var words []string
	for line := range strings.Lines(comment.Text()) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.ContainsAny(fields[0][:1], "@+") || strings.HasPrefix(fields[0], "TODO") || strings.HasPrefix(fields[0], "nolint") {
			break
		}
		words = append(words, fields...)
	}
	if len(words) == 0 || words[0] != name {
		return fact.Help{Usage: strings.Join(words, " ")}
	}
	// "Name of the disk" is no sentence about Name.
	if len(words) > 1 && !strings.HasSuffix(words[1], "s") && words[1] != "are" && words[1] != "godoc" {
		if strings.ToLower(name[1:]) == name[1:] && ast.IsExported(name) {
			return fact.Help{Usage: strings.Join(words, " ")}
		}
	}
	if len(words) < 3 {
		return fact.Help{}
	}
	isCopula := words[1] == "is" || words[1] == "are"
	if words = words[1:]; isCopula {
		words = words[1:]
	}
	text := strings.Join(words, " ")
	first, size := utf8.DecodeRuneInString(text)
	return fact.Help{Usage: string(unicode.ToUpper(first)) + text[size:], IsPredicate: !isCopula}
}
