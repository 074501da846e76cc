package sdk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Languages gives the language of the SDKs that code may use.
var Languages = map[ir.Lang]string{ir.Script: contract.ScriptSDK, ir.Go: contract.GoSDK, ir.Python: contract.PythonSDK}

var lowerers = map[string]func(*ir.Source) *ir.File{
	contract.ScriptSDK: typescript.SummarizeSnippet, contract.GoSDK: golang.SummarizeSnippet, contract.PythonSDK: python.SummarizeSnippet,
}

// page reads a document, whose examples carry their variables over to the next.
type page struct {
	*Tracer
	fact.Methods
	current *fact.Page
	// last is the scope of the latest example in each language.
	last         map[string]*scope
	groups       map[[2]int]int
	isDigression map[*ir.Passage]bool
}

// Document finds the members that a document names. Only the examples in the given languages are read.
func Document(file string, passages []*ir.Passage, languages []string, imported func(from eval.Unit, spec string) *fact.Reach) fact.Methods {
	p := &page{Tracer: NewTracer(nil, imported), isDigression: map[*ir.Passage]bool{}}
	startsPage := func(passage *ir.Passage) bool { return passage.Level == 1 && path.Ext(file) == ".txt" }
	for i, passage := range passages {
		if i == 0 || startsPage(passage) {
			own := passages[i:]
			if next := slices.IndexFunc(own[1:], startsPage); next >= 0 {
				own = own[:next+1]
			}
			p.current, p.last, p.groups = &fact.Page{File: file, Language: soleLanguage(own)}, map[string]*scope{}, map[[2]int]int{}
		}
		if language := languageOf(passage.Language); passage.Form != ir.Fence {
			p.prose(passage)
		} else if slices.Contains(languages, language) {
			p.example(passage, language)
		} else if language == "" && slices.Contains([]string{"", "text", "txt"}, passage.Language) {
			p.chainsIn(passage, p.current.Language)
		}
	}
	return p.Methods
}

func languageOf(fence string) string {
	switch fence {
	case "ts", "typescript", "tsx", "js", "javascript", "jsx", "mjs":
		return contract.ScriptSDK
	case "go", "golang":
		return contract.GoSDK
	case "py", "python", "python3":
		return contract.PythonSDK
	case "java", "kotlin", "ruby", "rust", "csharp", "php", "swift", "elixir", "dart":
		return fence
	}
	return ""
}

// soleLanguage is the language of a page that has several examples, all in one.
func soleLanguage(passages []*ir.Passage) string {
	var languages []string
	for _, passage := range passages {
		if language := languageOf(passage.Language); language != "" {
			languages = append(languages, language)
		}
	}
	if len(languages) > 1 && len(slices.Compact(languages)) == 1 {
		return languages[0]
	}
	return ""
}

func (p *page) example(fence *ir.Passage, language string) {
	source := fence.Source
	if language != contract.PythonSDK {
		source = withoutEllipses(source)
	}
	code := lowerers[language](source)
	if code.Problem != nil {
		p.chainsIn(fence, language)
	}
	top := p.open(eval.Unit{Path: p.current.File, File: code}, p.last[language], map[string]*variable{})
	top.page, p.last[language] = p, top
	p.current.Imports = p.current.Imports || slices.ContainsFunc(code.Imports, func(imp ir.Import) bool { return p.imported(top.Unit, imp.From) != nil })
	top.run()
	top.finish()
	offsets, offset := map[int]int{}, 0
	for line := range strings.Lines(fence.Source.String()) {
		offsets[fence.Source.At(offset).Line], offset = offset, offset+len(line)
	}
	for _, use := range top.found() {
		if use.Trust = max(use.Trust, p.trustAt(fence, offsets[use.Place.Line])); code.Problem != nil {
			use.Trust = max(use.Trust, fact.Inferred) // what binds the name may be lost
		}
		use.Page = p.current
		p.Uses = append(p.Uses, use)
	}
}

// withoutEllipses blanks the dots that stand for more code.
func withoutEllipses(source *ir.Source) *ir.Source {
	var ranges [][]int
	text := source.String()
	for at := range len(text) {
		for _, dots := range []string{"...", "…"} {
			if rest, found := strings.CutPrefix(text[at:], dots); found {
				if rest = strings.TrimLeft(rest, " "); rest == "" || strings.ContainsAny(rest[:1], "\n)]}/") {
					ranges = append(ranges, []int{at, at + len(dots)})
				}
			}
		}
	}
	return source.Rewrite(ranges, func([]int) *ir.Node { return nil })
}

// variable is what a name in an example stands for. Unless the example itself says, that is settled with the SDK at hand.
func (p *page) variable(in *scope, name string, v *variable, isCarried bool) value {
	named := in.unbound(name)
	named.Carried = isCarried
	switch found := v.get().(type) {
	case null:
	case nil:
		if v != nil {
			named.Of = &fact.Reach{}
		}
	case *fact.Reach:
		named.Of = found
	default:
		return found
	}
	return named
}

func (s *scope) unbound(name string) *fact.Reach {
	named := &fact.Reach{Step: fact.VariableStep, Name: name, Language: Languages[s.Lang]}
	if s.page != nil {
		named.Page = s.page.current
	}
	return named
}

func (p *page) noteBinding(in *scope, name string, to value) {
	if to != (null{}) {
		named := in.unbound(name)
		named.Of, _ = to.(*fact.Reach)
		named.Of = cmp.Or(named.Of, &fact.Reach{})
		p.Bindings = append(p.Bindings, named)
	}
}
