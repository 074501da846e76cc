package extract

import (
	"bytes"
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// unreadLines lists the lines, of code in a language that is not read, that look like part of a call or a request.
func (s *selector) unreadLines(file string, text []byte) (found []fact.Word) {
	var words []fact.Word
	namesProgram, namesCommand := s.namesProgram(text), false
	number := 0
	for line := range bytes.Lines(text) {
		number++
		quote := bytes.IndexAny(line, "\"'`")
		if quote < 0 {
			continue
		}
		word, quoted := fact.Word{Text: string(bytes.TrimSpace(line)), Place: fact.Place{File: file, Line: number}}, line[quote:]
		switch {
		case !s.ServesAPI && s.namesResource(quoted):
			found = append(found, word)
		case namesProgram && s.quotesCommand(quoted):
			words, namesCommand = append(words, word), true
		case namesProgram && containsAny(quoted, []string{`"--`, `'--`}):
			words = append(words, word)
		}
	}
	if namesCommand {
		found = append(found, words...)
	}
	return found
}

// quotesCommand looks for a command of the mesh at the start of a string, or after its program.
func (s *selector) quotesCommand(quoted []byte) bool {
	for part := range strings.FieldsFuncSeq(string(quoted), func(r rune) bool { return strings.ContainsRune("\"'`", r) }) {
		words := strings.Fields(part)
		for i, word := range words {
			if program := s.Commands[word]; program != "" && (len(words) == 1 || (i > 0 && path.Base(words[i-1]) == program)) {
				return true
			}
		}
	}
	return false
}

// IsHelper reports whether a file serves a repo's developers or shows an example, and so is not shipped.
func IsHelper(file string) bool { return helperFolder().MatchString(file) }
