package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/tooldocs"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// toolSeeker reads docs, and the strings of code that declares tools.
type toolSeeker struct {
	run     *usesRun
	catalog *tooldocs.Catalog
	found   tooldocs.Findings
	// declaring holds the repo's files that declare a tool.
	declaring map[string]bool
	// hasTools says that the repo's pages can name a tool without mcp__ or a plugin's name before it.
	hasTools bool
}

func seekTools(run *usesRun) seeker {
	s := &toolSeeker{run: run, catalog: tooldocs.NewCatalog(&run.Declared, run.Scope.Repo, run.Programs), declaring: map[string]bool{}}
	for _, tool := range run.Declared.Of(contract.ToolKind) {
		if tool.Base().Owner == run.Scope.Repo {
			s.declaring[tool.Base().Place.File] = true
		}
	}
	s.hasTools = len(s.declaring) > 0 || (s.isDocs() && !s.catalog.IsEmpty())
	return s
}

func (s *toolSeeker) isDocs() bool { return s.run.Scope.Role == "docs" }

func isPage(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(file, ".md") || strings.HasSuffix(file, ".markdown")
}

func (s *toolSeeker) wants(file string, text []byte) bool {
	switch {
	case !isPage(file):
		return s.declaring[file] || (len(s.declaring) > 0 && mayRegisterTools(file) && len(agenttools.HostsOf(file, text)) > 0)
	case len(s.run.Names) > 0:
		return slices.ContainsFunc(s.run.Names, func(name string) bool {
			parts := contract.Words(name) // a shorthand such as disk_create/list does not spell it whole
			return len(parts) > 0 && bytes.Contains(bytes.ToLower(text), []byte(parts[len(parts)-1]))
		})
	}
	return s.hasTools || (!s.catalog.IsEmpty() && bytes.Contains(text, []byte("mcp__"))) || tooldocs.MayCount(text)
}

func (s *toolSeeker) read(file string, summary *summary) {
	folder := s.run.toolPackageOf(file)
	if summary.document != nil {
		s.catalog.Read(file, folder, s.isDocs(), append(s.allowedTools(file), summary.document.Passages...), &s.found)
	} else if summary.code != nil {
		texts := textsIn(summary.code, nil, func(part string) bool { return strings.Contains(part, " ") })
		s.catalog.ReadStrings(file, folder, texts, &s.found)
		for _, text := range texts {
			if !s.run.OwnsCLI {
				s.run.snippets(file, s.run.hintsIn(text), fact.Documented)
			}
		}
	}
}

// allowedTools returns the lines of a page's front matter that grant it tools of an MCP server.
func (s *toolSeeker) allowedTools(file string) (lines []*ir.Passage) {
	text, _ := s.run.files.Read(file)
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
func (s *toolSeeker) finish() {
	s.run.Tools = s.found.Tools
	if len(s.found.Suspects) == 0 {
		return
	}
	var names []string
	for _, suspect := range s.found.Suspects {
		names = append(names, strings.TrimPrefix(suspect.Name, "/"))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	var mutex sync.Mutex
	spelled := map[string][]string{}
	s.run.candidates(s.run.ownFiles(func(file string) bool { return mayRegisterTools(file) || isData(file) }), func(file string, text []byte) bool {
		for _, name := range names {
			if isIdentifierIn(text, name) {
				mutex.Lock()
				spelled[name] = append(spelled[name], file)
				mutex.Unlock()
			}
		}
		return false
	})
	for _, file := range s.run.files.Files() {
		for _, name := range []string{strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file))} {
			if _, found := slices.BinarySearch(names, name); found {
				spelled[name] = append(spelled[name], file)
			}
		}
	}
	for _, suspect := range s.found.Suspects {
		isSiblings := s.catalog.Has(suspect.Name)
		if !slices.ContainsFunc(spelled[strings.TrimPrefix(suspect.Name, "/")], func(file string) bool {
			// What a sibling declares as a tool says nothing of this package.
			return (!s.declaring[file] && !isSiblings) || slices.Contains(suspect.In, fact.Package{Owner: s.run.Scope.Repo, Folder: s.run.toolPackageOf(file)})
		}) {
			s.run.Tools.Names = append(s.run.Tools.Names, suspect)
		}
	}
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
