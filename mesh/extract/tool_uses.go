package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/tooldocs"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// toolTerms are what a search needs to know of the declarations.
type toolTerms struct {
	// Tools have no line.
	Tools []*contract.Tool
	// Others are the names of fields, methods and the like.
	Others map[string]bool
}

func distilTools(d *Declared) toolTerms {
	terms := toolTerms{Others: map[string]bool{}}
	for _, symbol := range d.Symbols[contract.ToolKind] {
		tool := *symbol.(*contract.Tool)
		tool.Place = fact.Place{File: tool.Place.File}
		terms.Tools = append(terms.Tools, &tool)
	}
	for _, kind := range []contract.Kind{contract.FieldKind, contract.ErrorKind, contract.StateKind, contract.MethodKind} {
		for _, symbol := range d.Symbols[kind] {
			if len(terms.Tools) > 0 {
				terms.Others[symbol.Base().Name] = true
			}
		}
	}
	return terms
}

// toolSeeker reads docs, and the strings of code that declares tools.
type toolSeeker struct {
	*Scope
	catalog *tooldocs.Catalog
	// declaring holds the repo's files that declare a tool.
	declaring map[string]bool
	// hasTools says that the repo's pages can name a tool without one of qualifiers before it.
	hasTools   bool
	qualifiers []string
}

func seekTools(scope *Scope) *search {
	terms, digest := termsOf(scope.Declared, distilTools)
	isAsked, programs := scope.Names != nil, scope.Programs
	if isAsked && len(terms.Tools) == 0 {
		return nil
	} else if isAsked {
		programs = nil // they matter to counts alone
	}
	s := &toolSeeker{Scope: scope, catalog: tooldocs.NewCatalog(terms.Tools, terms.Others, scope.Repo, programs), declaring: map[string]bool{}}
	for _, tool := range terms.Tools {
		if s.qualifiers = append(s.qualifiers, "mcp__"); isAsked && contract.IsSlash(tool.Name) {
			s.qualifiers = append(s.qualifiers, "/"+tool.Plugin+":")
		}
		if tool.Owner == scope.Repo {
			s.declaring[tool.Place.File] = true
		}
	}
	s.qualifiers = slices.Compact(slices.Sorted(slices.Values(s.qualifiers)))
	s.hasTools = len(s.declaring) > 0 || (s.isDocs() && !s.catalog.IsEmpty())
	isCode := func(file string) bool {
		return !isPage(file) && (s.declaring[file] || (len(s.declaring) > 0 && mayRegisterTools(file)))
	}
	var target calls.Target
	if len(s.declaring) > 0 && !scope.OwnsCLI {
		target = scope.Target
	}
	return &search{sweep: &sweep{
		key:    []any{"tools", digest, isAsked, programs, target},
		reads:  func(file string) bool { return isPage(file) || isCode(file) },
		in:     func(r *Repo, files []string) findings { return s.in(r.newRun(Scope{Target: target}), files) },
		finish: s.finish,
	}}
}

func (s *toolSeeker) isDocs() bool { return s.Role == "docs" }

func isPage(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(file, ".md") || strings.HasSuffix(file, ".markdown")
}

func (s *toolSeeker) wants(file string, text []byte) bool {
	if !isPage(file) {
		return s.declaring[file] || len(agenttools.HostsOf(file, text)) > 0
	}
	return s.hasTools || containsAny(text, s.qualifiers) || (s.Names == nil && tooldocs.MayCount(text))
}

func (s *toolSeeker) in(run *usesRun, files []string) (found findings) {
	var named tooldocs.Findings
	problems := run.readWanted(files, s.wants, func(file string, summary *summary) {
		folder := run.toolPackageOf(file)
		if summary.document != nil {
			s.catalog.Read(file, folder, s.isDocs(), append(run.allowedTools(file), summary.document.Passages...), &named)
		} else if summary.code != nil {
			texts := textsIn(summary.code, nil, func(part string) bool { return strings.Contains(part, " ") })
			s.catalog.ReadStrings(file, folder, texts, &named)
			for _, text := range texts {
				run.snippets(file, run.hintsIn(text), fact.Documented)
			}
		}
	})
	found.Tools, found.Suspects, found.Problems = named.Tools, named.Suspects, slices.Concat(problems, run.Problems)
	run.collect()
	run.markUnattended()
	if found.Calls, found.Requests = run.Calls, run.Requests; len(run.Resources) == 0 {
		found.Requests = nil
	}
	return found
}

// allowedTools returns the lines of a page's front matter that grant it tools of an MCP server.
func (r *Repo) allowedTools(file string) (lines []*ir.Passage) {
	text, _ := r.files.Read(file)
	rest, opened := strings.CutPrefix(string(text), "---\n")
	front, _, closed := strings.Cut(rest, "\n---")
	for i, line := range strings.Split(front, "\n") {
		if opened && closed && strings.Contains(line, "mcp__") {
			source := &ir.Source{}
			source.Add(line, fact.Place{Line: i + 2, Col: 1})
			lines = append(lines, &ir.Passage{Source: source})
		}
	}
	return lines
}

// finish keeps the suspects that the repo's code and file names have no other use for.
func (s *toolSeeker) finish(e *Extractor, found *findings) {
	if len(found.Suspects) == 0 {
		return
	}
	var names []string
	for _, suspect := range found.Suspects {
		names = append(names, strings.TrimPrefix(suspect.Name, "/"))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	spelled := recall(e, func(r *Repo) map[string][]identifier { return r.identifiers(names) }, "identifiers", names)
	for _, suspect := range found.Suspects {
		isSiblings := s.catalog.Has(suspect.Name)
		if !slices.ContainsFunc(spelled[strings.TrimPrefix(suspect.Name, "/")], func(at identifier) bool {
			// What a sibling declares as a tool says nothing of this package.
			return (!s.declaring[at.File] && !isSiblings) || slices.Contains(suspect.In, fact.Package{Owner: s.Repo, Folder: at.Package})
		}) {
			found.Tools.Names = append(found.Tools.Names, suspect)
		}
	}
}

// An identifier is where code, or a path, has a name.
type identifier struct{ File, Package string }

func (r *Repo) identifiers(sortedNames []string) map[string][]identifier {
	var mutex sync.Mutex
	spelled := map[string][]identifier{}
	add := func(name, file string) {
		mutex.Lock()
		defer mutex.Unlock()
		spelled[name] = append(spelled[name], identifier{file, r.toolPackageOf(file)})
	}
	r.files.Scan(r.ownHolders(sortedNames, func(file string) bool { return mayRegisterTools(file) || isData(file) }), func(file string, text []byte, _ error) {
		for _, name := range sortedNames {
			if isIdentifierIn(text, name) {
				add(name, file)
			}
		}
	})
	for _, file := range r.files.Files() {
		for _, name := range []string{stemOf(file), path.Base(path.Dir(file))} {
			if _, found := slices.BinarySearch(sortedNames, name); found {
				add(name, file)
			}
		}
	}
	return spelled
}

// isIdentifierIn reports whether code has a name as a key, a member, a variable or a whole string, and not just within a sentence.
func isIdentifierIn(code []byte, name string) bool {
	for at := 0; ; {
		found := bytes.Index(code[at:], []byte(name))
		if found < 0 {
			return false
		}
		start := at + found
		if at = start + len(name); start == 0 || at == len(code) || isNameByte(code[start-1]) || isNameByte(code[at]) {
			continue
		}
		if strings.IndexByte(`"'./`, code[start-1]) >= 0 || strings.IndexByte(`:(=?[`, code[at]) >= 0 || bytes.HasPrefix(code[at:], []byte(" =")) {
			return true
		}
	}
}
