package extract

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Scope says which uses are wanted, and so which files are candidates.
type Scope struct {
	calls.Target
	// Words are looked for as they are spelled: their lines are mentions, and their files candidates.
	Words []string
	// Mentioned are further words whose lines are mentions.
	Mentioned []string
	// Fields are the names of the wire fields to find, in any spelling.
	Fields []string
	NamedScope
	// Repo is the name of the repo that is searched, and Role its role.
	Repo, Role string
	// Only, if it is set, lists text without which a document or a data file is of no interest, nor the code of a repo that has none of it.
	Only []string
	// ServesAPI marks the control plane. What its code requests, it requests of other services.
	ServesAPI bool
	// WrapsAPI marks an SDK, whose own code requests nothing of other services.
	WrapsAPI bool
	// OwnsCLI marks a CLI's source, whose help and messages show how to call it.
	OwnsCLI bool
	// RunByHost marks a plugin, whose scripts get no terminal.
	RunByHost bool
	// IsStranger marks a repo that never names a program. Its calls are known by Paths, the first words of commands.
	IsStranger bool
	Paths      map[string]bool
	// Borrowers are the sorted programs that may call a wrapper outside the repo's root, though they name no program.
	Borrowers []string
}

// NamedScope is the part of a Scope that is about the named kinds.
type NamedScope struct {
	// Kinds are those whose uses are wanted.
	Kinds    []contract.Kind
	Declared *Declared
	// Names, if it is set, narrows them to the uses of these names, in any spelling.
	Names []string
	// AllTypes says that the wire types which have none of Names are wanted as well.
	AllTypes bool
	// Sieve may be nil. With one, Related are the resources of which to find out whether the repo works with them.
	Sieve   *Sieve
	Related map[string]bool

	// spellers lists the repo's own files that hold one of Names or Mentioned.
	spellers func() []string
}

// selector decides from a file's bytes whether it is worth parsing.
type selector struct {
	Scope
	programs []string
	// fields holds the first words of Fields, and folded their contract.Fold.
	fields, folded []string
	// isNarrow says that Resources are only those asked about, so that a wrapper which takes any resource is not found by itself.
	isNarrow bool
}

func newSelector(scope Scope) *selector {
	s := &selector{Scope: scope}
	for _, program := range scope.Programs {
		s.programs = append(s.programs, program, strings.ToUpper(strings.ReplaceAll(program, "-", "_")))
	}
	for _, field := range scope.Fields {
		s.folded = append(s.folded, contract.Fold(field))
		// Every spelling holds the first word, but for the case of its first letter.
		if words := contract.Words(field); len(words) > 0 {
			s.fields = append(s.fields, words[0], strings.ToUpper(words[0][:1])+words[0][1:])
		}
	}
	return s
}

// mayUse reports whether text may hold a call or a request.
func (s *selector) mayUse(text []byte) bool {
	return containsAny(text, s.Words) || s.namesTarget(text)
}

// namesTarget reports whether text names a program or a resource.
func (s *selector) namesTarget(text []byte) bool {
	return s.namesProgram(text) || s.namesResource(text) || s.joinsResource(text) || (s.isNarrow && s.handsOverResource(text))
}

// handsOverResource looks for a bare resource that a wrapper may make a path of: a first argument, or an attribute of a subclass.
func (s *selector) handsOverResource(text []byte) bool {
	for resource := range s.Resources {
		for _, quoted := range []string{`"` + resource + `"`, "'" + resource + "'"} {
			for before, after, found := bytes.Cut(text, []byte(quoted)); found; before, after, found = bytes.Cut(after, []byte(quoted)) {
				before = bytes.TrimRight(before, " ")
				if bytes.HasSuffix(before, []byte("(")) || (bytes.HasSuffix(before, []byte("=")) && !bytes.HasSuffix(before, []byte("=="))) {
					return true
				}
			}
		}
	}
	return false
}

// mayHoldField reports whether a program has a name that is a spelling of a wanted field.
func (s *selector) mayHoldField(file string, text []byte) bool {
	return isProgram(file) && slices.ContainsFunc(s.fields, func(first string) bool {
		for at := 0; ; at++ {
			found := bytes.Index(text[at:], []byte(first))
			if found < 0 {
				return false
			}
			at += found
			if (at == 0 || !isLetter(text[at-1])) && slices.ContainsFunc(s.folded, func(field string) bool { return startsFolded(text[at:], field) }) {
				return true
			}
		}
	})
}

// startsFolded reports whether text opens with a whole name that has the given contract.Fold.
func startsFolded(text []byte, folded string) bool {
	for _, c := range text {
		isAlphanumeric := isLetter(c) || (c >= '0' && c <= '9')
		switch {
		case folded == "":
			return !isAlphanumeric
		case c >= utf8.RuneSelf: // not worth decoding
			return true
		case isAlphanumeric && c|0x20 != folded[0]:
			return false
		case isAlphanumeric:
			folded = folded[1:]
		}
	}
	return folded == ""
}

// namesProgram looks for a program's name as a word, or as the first of a
// variable's. A name as short as gh lies within many others.
func (s *selector) namesProgram(text []byte) bool {
	for _, program := range s.programs {
		for at := 0; program != ""; {
			found := bytes.Index(text[at:], []byte(program))
			if found < 0 {
				break
			}
			start := at + found
			at = start + len(program)
			starts := start == 0 || !isLetter(text[start-1]) || (start > 1 && text[start-2] == '\\')
			if starts && (at == len(text) || !isLetter(text[at]) || (text[at] <= 'Z' && text[at-1] > 'Z')) {
				return true
			}
		}
	}
	return false
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// isConcerned reports whether any node of a file is. The name of a Go package stands for no value.
func (s *selector) isConcerned(code *ir.File) bool {
	return code.Any(func(n *ir.Node) bool {
		return s.concerns(n) && (code.Lang != ir.Go || n.Op != ir.Name || !slices.ContainsFunc(code.Imports, func(imp ir.Import) bool { return imp.Local == n.Text }))
	})
}

// concerns reports whether a node may be part of a call or a request. A file
// with none has matched by a comment or an import, and need not be evaluated.
func (s *selector) concerns(n *ir.Node) bool {
	if len(n.Text) == 0 {
		return false
	}
	if n.Op != ir.Str {
		return s.namesProgram([]byte(n.Text)) || s.namesProgram([]byte(strings.ToLower(n.Text[:1])+n.Text[1:]))
	}
	return s.Commands[n.Text] != "" || s.Resources[n.Text] || s.mayUse([]byte(`"`+n.Text))
}

// joinsResource looks for a path that is put together from bare segments, here or in a base class.
func (s *selector) joinsResource(text []byte) bool {
	if len(s.Resources) == 0 || !containsAny(text, []string{"JoinPath(", ".Join(", ".join(", " extends ", `"POST"`, `"GET"`, "http.Method"}) {
		return false
	}
	for resource := range s.Resources {
		if containsAny(text, []string{`"` + resource + `"`, "'" + resource + "'"}) {
			return true
		}
	}
	return false
}

// namesResource looks for a resource of the API after a slash, or between a quote and one.
func (s *selector) namesResource(text []byte) bool {
	for at := 0; len(s.Resources) > 0; {
		slash := bytes.IndexByte(text[at:], '/')
		if slash < 0 {
			return false
		}
		slash += at
		start, end := slash, slash+1
		for start > at && isNameByte(text[start-1]) {
			start--
		}
		for end < len(text) && (isNameByte(text[end]) || text[end] == '.') {
			end++
		}
		after := bytes.TrimRight(text[slash+1:end], ".")
		if s.Resources[string(after)] || (start > 0 && strings.IndexByte("\"'`", text[start-1]) >= 0 && s.Resources[string(text[start:slash])]) {
			return true
		}
		at = slash + 1
	}
	return false
}

func isNameByte(c byte) bool {
	return c == '-' || c == '_' || (c >= '0' && c <= '9') || isLetter(c)
}

// linesWith lists the lines on which word stands apart from other names.
func linesWith(text []byte, word string) []int {
	var lines []int
	line, counted := 1, 0
	for at := 0; ; {
		found := bytes.Index(text[at:], []byte(word))
		if found < 0 {
			return lines
		}
		start := at + found
		at = start + len(word)
		if (start > 0 && isNameByte(word[0]) && isNameByte(text[start-1])) || (at < len(text) && isNameByte(text[at])) {
			continue
		}
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		if len(lines) == 0 || lines[len(lines)-1] != line {
			lines = append(lines, line)
		}
	}
}
