package extract

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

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
	return func(text []byte) *summary { return &summary{code: summarize(text)} }
}

func document(summarize func([]byte) *ir.Document, as fact.As) summarizer {
	return func(text []byte) *summary { return &summary{document: summarize(text), as: as} }
}

func tree(parse func([]byte) *data.File) summarizer {
	return func(text []byte) *summary { return &summary{data: parse(text), as: fact.Used} }
}

// summarizers lists the languages, by file extension or by whole name.
var summarizers = func() map[string]summarizer {
	byName := map[string]summarizer{}
	for names, summarize := range map[string]summarizer{
		".go":                                  code(golang.Summarize),
		".ts .mts .cts":                        code(typescript.Summarize),
		".tsx .js .jsx .mjs .cjs":              code(typescript.SummarizeJSX),
		".vue .svelte":                         code(typescript.SummarizeComponent),
		".py":                                  code(python.Summarize),
		".sh .bash .zsh":                       code(shell.Summarize),
		".md .markdown .mdc .mdoc .markerb":    document(markdown.Summarize, fact.Documented),
		".mdx":                                 document(markdown.SummarizeMDX, fact.Documented),
		"makefile gnumakefile .mk":             document(shell.Makefile, fact.Used),
		"dockerfile containerfile .dockerfile": document(shell.Dockerfile, fact.Used),
		".json .jsonc":                         tree(data.ParseJSON),
		".yaml .yml":                           tree(data.ParseYAML),
		".toml":                                tree(data.ParseTOML),
	} {
		for _, name := range strings.Fields(names) {
			byName[name] = summarize
		}
	}
	byName["llms.txt"], byName["llms-full.txt"] = byName[".md"], byName[".md"]
	return byName
}()

var shebang = regexp.MustCompile(`^#!.*\b(?:(bash|zsh|dash|ksh|sh)|(python[\d.]*|uv run)|node|bun|deno|tsx|zx)\b`)

// summarizerFor returns nil for a file in no known language.
func summarizerFor(file string, text []byte) summarizer {
	name := strings.ToLower(path.Base(file))
	for _, key := range []string{name, path.Ext(name)} {
		if summarize := summarizers[key]; summarize != nil {
			return summarize
		}
	}
	if strings.HasPrefix(name, "dockerfile.") && path.Ext(name) != ".dockerignore" {
		return summarizers["dockerfile"]
	}
	if !bytes.HasPrefix(text, []byte("#!")) {
		return nil
	}
	switch match := shebang.FindSubmatch(text[:min(len(text), 128)]); {
	case match == nil:
		return nil
	case match[1] != nil:
		return summarizers[".sh"]
	case match[2] != nil:
		return summarizers[".py"]
	}
	return summarizers[".js"]
}

var (
	foreignFolder = regexp.MustCompile(`(?:^|/)(?:vendor|node_modules|\.?venv|site-packages|_vendor|\.tox|third_party|testdata|fixtures|__fixtures__|__snapshots__|__mocks__|\.changeset)/`)
	testOrBuild   = regexp.MustCompile(`(?:^|/)(?:tests?|__tests__|e2e|dist)/|(?:_test|[._-](?:test|spec)|\.min|\.d)\.(?:go|[cm]?[jt]sx?|sh|py)$|(?:^|/)(?:test_[^/]*\.py|tests\.py|conftest\.py|package-lock\.json|pnpm-lock\.yaml)$`)
	// In lower case and below the top, "history" may be the page of a command.
	history = regexp.MustCompile(`(?:(?:^|/)(?:CHANGES|HISTORY|NEWS|(?i:change-?logs?|release[-_ ]?notes|whats-new|upgrading|migrating|migration(?:[-_]guide)?))|^(?i:changes|history|news))(?:/.*|[-_.][^/]*|)\.(?:mdx?|txt)$`)
)

// onlyMentions reports whether a file is a test, a changelog or someone else's code.
func onlyMentions(file string) bool {
	isPage := strings.HasSuffix(file, ".md") || strings.HasSuffix(file, ".mdx")
	return foreignFolder.MatchString(file) || history.MatchString(file) || (!isPage && testOrBuild.MatchString(file))
}

// MayHoldFacts reports whether a change to the file could alter a declaration or a use.
func MayHoldFacts(file string) bool {
	// A package of the program may lie in a folder that is named like one for tests.
	return (isGo(file) && !strings.HasSuffix(file, "_test.go")) || (!onlyMentions(file) && (path.Ext(file) == "" || summarizerFor(file, nil) != nil))
}

var (
	unreadCode = strings.Fields(".rb .rs .java .kt .scala .cs .php .swift .dart .ex .lua .ps1 .astro")
	unreadTest = regexp.MustCompile(`(?:^|/)test_[^/]*$|(?:_test|_spec|Tests?)\.\w+$`)
)

// IsUnreadCode reports whether a file is a program that could use a surface, in a language that is not read.
func IsUnreadCode(file string) bool {
	return slices.Contains(unreadCode, path.Ext(file)) && !onlyMentions(file) && !unreadTest.MatchString(file)
}

// isProgram reports whether a file may be code, by its name alone.
func isProgram(file string) bool {
	extension := path.Ext(file)
	return slices.Contains(scriptExtensions, extension) || slices.Contains([]string{".go", ".py", ".vue", ".svelte", ".sh", ".bash", ".zsh", ""}, extension)
}

// A script of at least minBundle bytes whose lines average minifiedLine was made by a bundler.
const (
	minBundle    = 8 << 10
	minifiedLine = 500
)

func isMinified(file string, text []byte) bool {
	return len(text) >= minBundle && strings.HasSuffix(file, "js") && len(text) > minifiedLine*bytes.Count(text, []byte("\n"))
}
