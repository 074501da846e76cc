package extract

import (
	"bytes"
	"slices"
	"strings"
)

// isStranger reports whether no file of the repo names a program in any case, not even a test or a README.
func (e *Extractor) isStranger(scope Scope) bool {
	if scope.OwnsCLI || scope.Role == "docs" || len(scope.Programs) == 0 {
		return false
	}
	s, whole := newSelector(scope), e.repo.Whole()
	return !anyFile(whole, narrowed(whole, whole.Files(), s.programs), s.namesProgramInAnyCase)
}

// namesProgramInAnyCase also takes the name of a product, or a hump of a longer name.
func (s *selector) namesProgramInAnyCase(text []byte) bool {
	return s.namesProgram(text) || slices.ContainsFunc(s.Programs, func(program string) bool {
		return program != "" && bytes.Contains(text, []byte(strings.ToUpper(program[:1])+program[1:]))
	})
}

// isAnotherTools reports whether a file of a stranger holds no call. Its code may still run a program that it is told of at run time.
func (s *selector) isAnotherTools(file string, text []byte) bool {
	return s.IsStranger && !s.namesTarget(text) && (isMarkdown(file) || !s.spellsPath(text)) && (len(s.Resources) == 0 || !isProgram(file))
}

// spellsPath looks for one of Paths as words of a line or elements of an argv.
func (s *selector) spellsPath(text []byte) bool {
	var path []byte
	for word := range bytes.FieldsFuncSeq(text, partsWords) {
		if len(path) > 0 && s.Paths[string(append(append(path, ' '), word...))] {
			return true
		}
		if path = path[:0]; s.Commands[string(word)] != "" {
			if path = append(path, word...); s.Paths[string(path)] {
				return true
			}
		}
	}
	return false
}
