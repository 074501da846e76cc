package extract

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/envvars"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// envTerms are the variables that are sought: some by their names, and any other that is named like the product's.
type envTerms struct {
	Declared map[string]bool
	Product  envvars.Product
}

// isSought leaves out a name that goes on with a placeholder.
func (t envTerms) isSought(name string) bool {
	return t.Declared[name] || (t.Product.Owns(name) && !strings.HasSuffix(name, "_"))
}

func seekEnv(scope *Scope) *search {
	if len(scope.Names) > 0 {
		terms := envTerms{Declared: map[string]bool{}}
		for _, name := range scope.Names {
			terms.Declared[name], terms.Declared[strings.ToUpper(strings.Join(contract.Words(name), "_"))] = true, true
		}
		return &search{then: func(e *Extractor, found *findings) {
			*found = terms.sweep(terms).over(e, scope.spellers())
			terms.finish(e, found)
		}}
	}
	terms, digest := termsOf(scope.Declared, func(d *Declared) envTerms {
		terms := envTerms{map[string]bool{}, envvars.Product{}}
		for _, symbol := range d.Symbols[contract.EnvKind] {
			if env := symbol.Base(); !env.Hidden {
				terms.Product[contract.EnvPrefix(env.Name)] = true
			}
			terms.Declared[symbol.Base().Name] = true
		}
		return terms
	})
	if len(terms.Declared) == 0 {
		return nil
	}
	return &search{sweep: terms.sweep(digest)}
}

func (t envTerms) sweep(key any) *sweep {
	return &sweep{key: []any{"env", key}, reads: func(string) bool { return true }, finish: t.finish, in: func(r *Repo, files []string) findings {
		s := &envSeeker{Repo: r, envTerms: t}
		s.Problems = r.readWanted(files, s.wants, s.read)
		s.examples(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isEnvExample(file) }))
		return s.findings
	}}
}

type envSeeker struct {
	*Repo
	envTerms
	findings
	adding sync.Mutex
}

func (s *envSeeker) add(use fact.EnvUse) {
	s.adding.Lock()
	defer s.adding.Unlock()
	s.Env.Uses = append(s.Env.Uses, use)
}

func (s *envSeeker) wants(file string, text []byte) bool {
	for _, name := range envvars.Names(text) {
		if !s.isSought(string(name)) {
			continue
		}
		if isShellScript(file, text) {
			variables := shell.VariablesOf(text)
			s.lines(file, text, fact.Used, func(name string, at fact.Place, _ string) bool {
				comment, found := variables.Comments[at.Line]
				return !variables.Private[name] && (!found || at.Col < comment)
			})
			return false
		}
		summary := s.summarize(file, text)
		if summary.document != nil && summary.as == fact.Used { // a Dockerfile or a makefile
			s.lines(file, text, fact.Used, func(_ string, _ fact.Place, before string) bool { return !strings.Contains(before, "#") })
			return false
		}
		return summary.data == nil || summary.data.Problem == nil // else it is a template
	}
	return false
}

// lines notes each name of a plain text that counts, given what stands before it on its line.
func (s *envSeeker) lines(file string, text []byte, as fact.As, counts func(name string, at fact.Place, before string) bool) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		for offset, name := range envvars.Names(line) {
			use := fact.EnvUse{Name: string(name), Place: fact.Place{File: file, Line: number, Col: offset + 1}, As: as, Trust: fact.Loose}
			if as == fact.Documented {
				use.Trust = fact.Exact
			}
			if s.isSought(use.Name) && counts(use.Name, use.Place, string(line[:offset])) {
				s.add(use)
			}
		}
	}
}

func (s *envSeeker) read(file string, summary *summary) {
	switch {
	case summary.code != nil:
		s.code(file, summary.code)
	case summary.data != nil:
		for _, root := range summary.data.Documents {
			s.data(file, root)
		}
	default:
		for _, passage := range summary.document.Passages {
			s.passage(file, passage)
		}
	}
}

// text notes the names in a string of code or data. In a sentence, they are documented.
func (s *envSeeker) text(text string, at fact.Place) {
	for offset, name := range envvars.Names(text) {
		// The secrets and variables of a CI service are named by whoever stores them.
		if !s.isSought(name) || strings.HasSuffix(text[:offset], "secrets.") || strings.HasSuffix(text[:offset], "vars.") {
			continue
		}
		use := fact.EnvUse{Name: name, Place: at, As: fact.Used, Trust: fact.Loose}
		use.Place.Line, use.Place.Col = at.Line+strings.Count(text[:offset], "\n"), at.Col+offset
		if line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]; strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		if strings.Contains(text, " ") && !strings.HasPrefix(text[offset+len(name):], "=") {
			sentence := &ir.Passage{Source: &ir.Source{}}
			if sentence.Source.Add(text, at); markdown.Retires("", sentence, offset) {
				continue
			}
			use.As = fact.Documented
		}
		s.add(use)
	}
}

// code passes over identifiers, since a constant may well be named like a variable.
func (s *envSeeker) code(file string, code *ir.File) {
	code.Walk(func(n *ir.Node) bool {
		if holder := n.Kid(0); n.Op == ir.Str || (n.Op == ir.Member && holder != nil && strings.Contains(strings.ToLower(holder.Text), "env")) {
			s.text(strings.ReplaceAll(n.Text, "\n", " "), n.Place.In(file))
		}
		return true
	})
}

func (s *envSeeker) data(file string, n *data.Node) {
	s.text(n.Key, n.KeyPlace.In(file))
	if n.Raw != "" {
		s.text(strings.NewReplacer(`\n`, "  ", `\t`, "  ").Replace(n.Raw), n.Place.In(file))
	} else {
		s.text(n.Text, n.Place.In(file))
	}
	for _, kid := range n.Kids {
		s.data(file, kid)
	}
}

func (s *envSeeker) passage(file string, p *ir.Passage) {
	text := p.Source.String()
	for offset, name := range envvars.Names(text) {
		before, after := text[strings.LastIndexByte(text[:offset], '\n')+1:offset], text[offset+len(name):]
		isFileName := len(after) > 1 && after[0] == '.' && isLetter(after[1])
		if !s.isSought(name) || isFileName || strings.HasSuffix(before, "secrets.") || strings.HasSuffix(before, "vars.") {
			continue
		}
		use := fact.EnvUse{Name: name, Place: p.Source.At(offset).In(file), As: fact.Documented, Trust: fact.Loose}
		switch lead := strings.Trim(before, " \t$>"); {
		case markdown.Retires(file, p, offset):
			use.Trust = fact.Disclaimed
		case p.Form == ir.Row && len(p.Cells) > 0 && offset < p.Cells[0].End && listsVariables(p):
			use.Trust = fact.Exact
		case p.Form == ir.Fence && strings.HasPrefix(after, "=") && (lead == "" || lead == "export"):
			use.Trust = fact.Exact
			line, _, _ := strings.Cut(after, "\n")
			if words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return strings.Contains(word, "=") }); lead == "" && len(words) > 0 {
				use.ForProgram = words[0]
			}
		}
		s.add(use)
		if strings.HasSuffix(before, "$") || strings.HasSuffix(before, "{") || strings.HasSuffix(before, "env.") || strings.HasSuffix(before, `"`) {
			s.Expanded = append(s.Expanded, name)
		}
	}
}

func listsVariables(row *ir.Passage) bool {
	title := strings.ToLower(row.Columns[0])
	if row.Under != nil && title == "name" {
		title = strings.ToLower(row.Under.Source.String())
	}
	return strings.Contains(title, "variable") || strings.HasPrefix(title, "env")
}

func (s *envSeeker) examples(files []string) {
	s.files.Scan(files, func(file string, text []byte, _ error) {
		s.lines(file, text, fact.Documented, func(_ string, _ fact.Place, before string) bool {
			lead := strings.Trim(before, "# \t")
			return lead == "" || lead == "export"
		})
	})
}

// finish doubts each instruction to set an unknown variable that an example's own code, or the reader's, may be what reads.
func (t envTerms) finish(e *Extractor, found *findings) {
	isInstruction := func(use fact.EnvUse) bool { return use.Trust == fact.Exact && !t.Declared[use.Name] }
	unknown := map[string]bool{}
	for _, use := range found.Env.Uses {
		if isInstruction(use) {
			unknown[use.Name] = true
		}
	}
	if len(unknown) > 0 {
		spelled := e.spelledNames(slices.Sorted(maps.Keys(unknown)), t.isSought)
		for i, use := range found.Env.Uses {
			if isInstruction(use) && (spelled[use.Name] || slices.Contains(found.Expanded, use.Name)) {
				found.Env.Uses[i].Trust = fact.Loose
			}
		}
	}
	slices.SortFunc(found.Env.Uses, func(a, b fact.EnvUse) int { return a.Place.Compare(b.Place) })
}
