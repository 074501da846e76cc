package extract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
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

func declareWire(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem) {
	known := &contract.Surface{Endpoints: owner.Known.Endpoints}
	if len(known.Endpoints) == 0 {
		return &contract.Surface{}, nil
	}
	return declaredBy(e, func(r *Repo, into *contract.Surface) []fact.Problem { return r.wireTypes(known, into) }, "wire", known.Endpoints)
}

func (r *Repo) wireTypes(known, into *contract.Surface) []fact.Problem {
	described, _ := r.readSpecs(&contract.Surface{}) // their problems are those of the endpoints
	isServer := func(file string) bool { return isGo(file) || !known.IsRouted() && isProgram(file) }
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
	found := wire.OfServer(r.loader, known.Endpoints, described, units)
	into.Fields, into.States, into.Partial = found.Fields, found.States, append(into.Partial, found.Partial...)
	return append(unread, r.problems(slices.DeleteFunc(files, func(file string) bool { return !isGo(file) }))...)
}
