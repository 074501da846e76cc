package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.FieldKind, contract.StateKind}, declare: declareWire, seek: seekWire})
}

// The text without which a server's file holds no wire type, lifecycle or handler.
var (
	goWireMarks     = []string{`json:"`, "ResponseWriter", "gin.Context", "echo.Context", "fiber.Ctx", `Status string`, `State string`, `Phase string`}
	scriptWireMarks = []string{"interface ", "type ", "class "}
)

func declareWire(r *Repo, owner Owner, into *contract.Surface) []fact.Problem {
	endpoints := owner.Known.Endpoints
	if len(endpoints) == 0 {
		return nil
	}
	described, _ := r.readSpecs(&contract.Surface{}) // their problems are those of the endpoints
	isServer := func(file string) bool { return isGo(file) || !owner.Known.IsRouted() && isProgram(file) }
	files, unread := r.candidates(r.ownFiles(isServer), func(file string, text []byte) bool {
		mayHold := containsAny(text, scriptWireMarks) && !strings.HasSuffix(file, "x")
		if isGo(file) {
			mayHold = containsAny(text, goWireMarks) || wire.MayGroupStates(text)
		}
		return mayHold && !exampleFolder().MatchString(file) && r.summarize(file, text) != nil
	})
	var units []eval.Unit
	for _, file := range files {
		if code := r.summaries[file].code; code != nil {
			units = append(units, eval.Unit{Path: file, File: code})
		}
	}
	found := wire.OfServer(r.loader, endpoints, described, units)
	into.Fields, into.States, into.Partial = found.Fields, found.States, append(into.Partial, found.Partial...)
	return append(unread, r.problems(slices.DeleteFunc(files, func(file string) bool { return !isGo(file) }))...)
}

// wireSeeker finds the types, values and names that repeat those of the API.
type wireSeeker struct {
	run    *usesRun
	finder *wire.Finder
	// skimmed holds what the bytes of each wanted file show.
	skimmed sync.Map
}

// ownLoader follows no import out of the part of a repo that is being searched.
type ownLoader struct{ *loader }

func (l ownLoader) Resolve(from eval.Unit, spec string) (string, bool) {
	key, ok := l.loader.Resolve(from, spec)
	return key, ok && slices.ContainsFunc(l.filesOf(key), func(file string) bool { return l.repo.files.Has(file) && !onlyMentions(file) })
}

func seekWire(run *usesRun) seeker {
	if len(run.Declared.Of(contract.FieldKind))+len(run.Declared.Of(contract.StateKind)) == 0 {
		return nil
	}
	return &wireSeeker{run: run, finder: wire.NewFinder(ownLoader{run.loader}, &run.Declared, run.Mentioned)}
}

func (s *wireSeeker) wants(file string, text []byte) bool {
	// The server's own code and descriptions are the declarations.
	isPage := !isProgram(file) && !isData(file)
	if !isPage && (s.run.ServesAPI || isData(file) && !isSpec(text)) {
		return false
	}
	skimmed := s.finder.Skim(file, text, isPage || isData(file))
	if skimmed != nil {
		s.skimmed.Store(file, skimmed)
	}
	return skimmed != nil
}

func (s *wireSeeker) read(file string, summary *summary) {
	stored, _ := s.skimmed.Load(file)
	switch skimmed, _ := stored.(*wire.Skimmed); {
	case summary.code != nil:
		s.finder.Code(eval.Unit{Path: file, File: summary.code}, skimmed)
	case summary.document != nil:
		s.finder.Document(file, summary.document, skimmed)
	case openapi.IsSpec(s.run.root(file)):
		s.finder.Description(openapi.Read(file, s.run.root, &contract.Surface{}))
	}
}

func (s *wireSeeker) finish() { s.run.Wire = s.finder.Wire }
