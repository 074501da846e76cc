package extract

import (
	"bytes"
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// A language is all that extraction knows of one. Each has a file, language_NAME.go, which registers it.
// Its lists are words with spaces between them.
type language struct {
	// files says how to read a file, by its extensions or whole names in lower case.
	files map[string]summarizer

	// The rest is for programming languages.
	lang ir.Lang
	// interpreters are the programs that its shebangs name, and script the extension that such a file is read as.
	interpreters, script string
	// fences mark its examples in Markdown. They become snippets of the given syntax, which snippet lowers.
	fences  string
	syntax  ir.Syntax
	trust   fact.Trust
	snippet func(*ir.Source) *ir.File
	// resolve returns the key of the module that a file imports, if it is in the repo.
	resolve func(l *loader, from, spec string) (key string, ok bool)
	// importedAs lists the words that an import of a file holds. By default that is the file's stem.
	importedAs func(l *loader, file string) []string
	// namesModule reports whether text may import one of those words. By default it looks for a path or a quoted name.
	namesModule func(text []byte, names map[string]bool) bool
}

var (
	summarizers   = map[string]summarizer{}
	byExtension   = map[string]*language{}
	byLang        = map[ir.Lang]*language{}
	bySyntax      = map[ir.Syntax]*language{}
	byInterpreter = map[string]*language{}
)

func register(l *language) {
	for names, summarize := range l.files {
		for _, name := range strings.Fields(names) {
			summarizers[name], byExtension[name] = summarize, l
		}
	}
	for _, name := range strings.Fields(l.interpreters) {
		byInterpreter[name] = l
	}
	for _, name := range strings.Fields(l.fences) {
		markdown.Fences[name] = ir.Snippet{Syntax: l.syntax, Trust: l.trust}
	}
	byLang[l.lang], bySyntax[l.syntax] = l, l
}

// summary is what one file says by itself. One of its first three members is set.
type summary struct {
	code     *ir.File
	document *ir.Document
	data     *data.File
	// as is how the commands of a document or a data file count.
	as fact.As
}

func (s *summary) problem() *fact.Problem {
	switch {
	case s.code != nil:
		return s.code.Problem
	case s.data != nil:
		return s.data.Problem
	}
	return s.document.Problem
}

type summarizer func(text []byte) *summary

func code(summarize func([]byte) *ir.File) summarizer {
	return func(text []byte) *summary { return &summary{code: summarize(text).Bounded(len(text))} }
}

func document(summarize func([]byte) *ir.Document, as fact.As) summarizer {
	return func(text []byte) *summary { return &summary{document: summarize(text), as: as} }
}

// Passages returns the blocks of a document, or none if the file is no document.
func Passages(file string, text []byte) []*ir.Passage {
	if summarize := summarizerFor(file, text); summarize != nil {
		if document := summarize(text).document; document != nil {
			return document.Passages
		}
	}
	return nil
}

// summarizerFor returns nil for a file in no known language.
func summarizerFor(file string, text []byte) summarizer {
	name := strings.ToLower(path.Base(readAs(file)))
	for _, key := range []string{name, path.Ext(name)} {
		if summarize := summarizers[key]; summarize != nil {
			return summarize
		}
	}
	if strings.HasPrefix(name, "dockerfile.") && path.Ext(name) != ".dockerignore" {
		return summarizers["dockerfile"]
	}
	if l := languageOf("", text); l != nil {
		return summarizers[l.script]
	}
	return nil
}

var shebangWord = lazy.Regexp(`[a-z]+`)

// languageOf goes by a file's extension, or else by the last interpreter that its shebang names. It may return nil.
func languageOf(file string, text []byte) *language {
	found := byExtension[path.Ext(file)]
	if found != nil || !bytes.HasPrefix(text, []byte("#!")) {
		return found
	}
	line, _, _ := bytes.Cut(text[:min(len(text), 128)], []byte("\n"))
	for _, word := range shebangWord().FindAll(line, -1) {
		if l := byInterpreter[string(word)]; l != nil {
			found = l
		}
	}
	return found
}

// isProgram reports whether a file may be code, by its name alone.
func isProgram(file string) bool {
	l := languageOf(file, nil)
	return path.Ext(file) == "" || (l != nil && l.lang != 0)
}
