package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var responseWords = strings.Fields("response responses reply returns returned output result 200 201 202")

// page is a document that is being read.
type page struct {
	*Finder
	requests []fact.Request
	// routes holds the endpoint that each section is about, by its heading.
	routes map[*ir.Passage]*fact.Request
}

// Document reads the passages of a document.
func (f *Finder) Document(file string, document *ir.Document, skimmed *Skimmed) {
	f.file, f.context, f.as, f.lastRoute = file, skimmed.nouns, fact.Documented, nil
	f.isKnown = skimmed.IsKnown
	for _, attribute := range skimmed.attributes {
		f.spot(attribute.Text, false, attribute.Place, file)
	}
	pg := &page{Finder: f, requests: document.Requests, routes: map[*ir.Passage]*fact.Request{}}
	passages := slices.DeleteFunc(slices.Clone(document.Passages), func(p *ir.Passage) bool { return p.Past || p.Source.String() == "" })
	groups := map[int][]*ir.Passage{}
	for _, p := range passages {
		groups[p.Group] = append(groups[p.Group], p)
	}
	for _, p := range passages {
		if pg.noteRoute(p); p.Form == ir.Fence {
			pg.fence(p)
			continue
		}
		if p.Group != 0 && groups[p.Group][0] == p {
			pg.listing(groups[p.Group])
		}
		pg.prose(p)
	}
}

// noteRoute takes a section to be about the last route that a heading, a block or a line of its own names.
func (pg *page) noteRoute(p *ir.Passage) {
	text := p.Source.String()
	first, last := p.Source.At(0).Line, p.Source.At(len(text)-1).Line
	var found []*fact.Request
	for i, request := range pg.requests {
		if request.Place.Line >= first && request.Place.Line <= last {
			found = append(found, &pg.requests[i])
		}
	}
	section := p.Under
	if p.Form == ir.Heading {
		if section = p; !says(text, responseWords) {
			pg.lastRoute = nil
		}
	}
	if len(found) > 0 && (p.Form == ir.Heading || p.Form == ir.Fence || p.Form == ir.Paragraph && len(strings.Fields(text)) <= 4) {
		if pg.routes[section], pg.lastRoute = found[0], nil; len(found) > 1 {
			pg.routes[section] = &fact.Request{}
		}
	}
}

func (pg *page) routeAt(p *ir.Passage) *fact.Request {
	for section := p.Under; ; section = section.Under {
		if route := pg.routes[section]; route != nil || section == nil {
			return route
		}
	}
}

func textOf(p *ir.Passage) string {
	if p == nil {
		return ""
	}
	return p.Source.String()
}

// near is the text of a passage, of what introduces it, and of the headings above it.
func (pg *page) near(p *ir.Passage) string {
	text := textOf(p) + " " + textOf(p.Lead) + " " + pg.file
	for section := p.Under; section != nil; section = section.Under {
		text += " " + textOf(section)
	}
	if route := pg.routeAt(p); route != nil {
		text += " " + route.Path
	}
	return text
}

// directionAt says whether a block is introduced as a request or as a response.
func directionAt(p *ir.Passage) fact.Direction {
	for _, lead := range []*ir.Passage{p.Lead, p.Under} {
		if says(textOf(lead), responseWords) {
			return fact.InResponses
		}
		if says(textOf(lead), strings.Fields("request body payload parameters params")) {
			return fact.InRequests
		}
	}
	return ""
}

func (pg *page) fence(p *ir.Passage) {
	text := p.Source.String()
	if markdown.Disclaims(p, len(text)-1) || markdown.Disclaims(p, 0) {
		return
	}
	switch {
	case slices.Contains([]string{"ts", "typescript", "tsx", "js", "javascript"}, p.Language):
		pg.script(p)
	case strings.Contains(text, "curl "):
		code, _ := shell.SummarizeExample(p.Source)
		pg.code(eval.Unit{Path: pg.file, File: code})
	case slices.Contains([]string{"", "json", "jsonc", "json5", "http"}, p.Language):
		pg.example(p)
	}
	for _, name := range pg.spellings {
		if at := strings.Index(text, name); at > 0 && !isIdentifier("x"+text[at-1:at]) && !isIdentifier(text[at:min(len(text), at+len(name)+1)]) && len(contract.Words(name)) > 1 {
			pg.spot(name, false, p.Source.At(at), pg.near(p))
		}
	}
}

func (pg *page) script(p *ir.Passage) {
	text := "\n" + p.Source.String()
	holds := func(word string) bool { return strings.Contains(text, word) }
	isMarked := slices.ContainsFunc(scriptMarks, holds)
	if !isMarked && !slices.ContainsFunc(pg.spellings, holds) {
		return
	}
	defer func(isKnown bool) { pg.isKnown = isKnown }(pg.isKnown)
	pg.isKnown = pg.isKnown && isMarked
	unit := eval.Unit{Path: pg.file, File: typescript.SummarizeSnippet(p.Source)}
	pg.types.modules[pg.file] = newModule(unit)
	pg.code(unit)
}

// example reads a block of JSON, which may follow a request line and headers.
func (pg *page) example(p *ir.Passage) {
	text, body := p.Source.String(), p.Source
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if start := strings.Index(text, "\n{"); start >= 0 && (contract.IsMethod(first) || strings.HasPrefix(first, "HTTP/")) {
		body = &ir.Source{}
		body.Copy(p.Source, start+1, len(text))
	}
	shape := pg.sample(body)
	if shape == nil {
		return
	}
	shape.Route, shape.Direction = cmp.Or(pg.lastRoute, pg.routeAt(p)), directionAt(p)
	if contract.IsMethod(first) {
		shape.Direction, shape.IsBody = fact.InRequests, true
	} else if pg.lastRoute != nil || strings.HasPrefix(first, "HTTP/") {
		shape.Direction = fact.InResponses
	}
	pg.keep(fact.Value{Object: shape})
}

// prose notes the code spans that are asked about, and each run of them that may list states.
func (pg *page) prose(p *ir.Passage) {
	var run []fact.Word
	start, mayList := 0, len(p.Codes) > 1 && saysState(textOf(p))
	end := func() {
		if before := p.Source.String()[:start]; mayList && len(run) > 1 && saysState(before[strings.LastIndex(before, ". ")+1:]) {
			pg.keepEnum(&fact.Enum{Values: run, Holder: holderIn(before), Context: pg.nounsIn([]string{}, []byte(pg.near(p))), Open: true})
		}
		run = nil
	}
	for i, code := range p.Codes {
		name := strings.Trim(p.Text(code), `"'`)
		if i > 0 && !isSeparator(p.Text(ir.Extent{Start: p.Codes[i-1].End, End: code.Start})) {
			end()
		}
		isAsked := len(pg.asked) > 0 && slices.ContainsFunc(pg.spellings, func(asked string) bool { return strings.Contains(name, asked) })
		if (isAsked || mayList) && markdown.Disclaims(p, code.Start) {
			continue
		}
		if isIdentifier(name) {
			if len(run) == 0 {
				start = code.Start
			}
			run = append(run, fact.Word{Text: name, Place: pg.at(p.Source.At(code.Start))})
		}
		if isAsked {
			for _, part := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(` .:=,"'{}[]?`, r) }) {
				pg.spot(part, true, p.Source.At(code.Start), pg.near(p))
			}
		}
	}
	end()
}

func isSeparator(between string) bool {
	return !slices.ContainsFunc(strings.FieldsFunc(between, func(r rune) bool { return strings.ContainsRune("`,/\\→->* \n", r) }), func(word string) bool {
		return !slices.Contains([]string{"or", "and", "then", "|"}, word)
	}) && !strings.Contains(between, " | ")
}

var stateWords = strings.Fields("status statuses state states phase phases lifecycle")

func saysState(text string) bool {
	return slices.ContainsFunc([]string{"tat", "hase", "ifecycle"}, func(part string) bool { return strings.Contains(text, part) }) && says(text, stateWords)
}

// holderIn returns the words before the last mention of a state: the sandbox of "a sandbox's status".
func holderIn(text string) string {
	words := slices.DeleteFunc(contract.Words(text), func(word string) bool { return word == "s" })
	for i := len(words) - 1; i > 0; i-- {
		if slices.Contains(stateWords, words[i]) && !slices.Contains(stateWords, words[i-1]) {
			return strings.Join(words[max(0, i-3):i], " ")
		}
	}
	return ""
}
