package extract

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/goroutes"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	// Folders of programs that serve a repo's developers, and not its users.
	helperFolder  = lazy.Regexp(`(?:^|/)(?:tools?|scripts?|hack|examples?|_examples?|samples?|docs?|gen[\w-]*|internal|contrib)/`)
	exampleFolder = lazy.Regexp(`(?:^|/)(?:_?examples?|samples?)/`)
	specWords     = []string{"openapi", "swagger"}
	specMarker    = lazy.Regexp(`(?m)(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?[23]`)
)

func isMain(text []byte) bool {
	return bytes.Contains(text, []byte("func main(")) && bytes.Contains(text, []byte("package main"))
}

// goPrograms lists the files that hold a main, and those that contain one of the words.
func (r *Repo) goPrograms(words []string) (mains, files []string, unread []fact.Problem) {
	var mutex sync.Mutex
	files, unread = r.candidates(r.ownHolders(append([]string{"package main"}, words...), isGo), func(file string, text []byte) bool {
		if isMain(text) {
			mutex.Lock()
			defer mutex.Unlock()
			mains = append(mains, file)
		}
		return containsAny(text, words)
	})
	slices.Sort(mains)
	if shipped := slices.DeleteFunc(slices.Clone(mains), helperFolder().MatchString); len(shipped) > 0 {
		mains = shipped
	}
	return mains, files, unread
}

// Specs finds the endpoints and fields that the repo's OpenAPI documents declare.
func (r *Repo) Specs() (*contract.Surface, []fact.Problem) {
	surface := &contract.Surface{}
	bodies, problems := r.readSpecs(surface)
	surface.Fields = wire.Declare(bodies, nil).Fields
	return surface, problems
}

func (r *Repo) readSpecs(into *contract.Surface) (bodies []contract.Body, problems []fact.Problem) {
	specs, problems := r.candidates(r.ownHolders(specWords, isData), func(file string, text []byte) bool {
		return isSpec(text) && r.summarize(file, text) != nil
	})
	for _, spec := range specs {
		if openapi.IsSpec(r.root(spec)) {
			bodies = append(bodies, openapi.Read(spec, r.root, into)...)
		}
	}
	return bodies, append(problems, r.problems(specs)...)
}

// API adds to Specs the endpoints that the repo's Go routers declare.
func (r *Repo) API() (*contract.Surface, []fact.Problem) {
	surface, problems := r.Specs()
	mains, files, unread := r.goPrograms(append([]string{"ServeMux", ".HandleFunc(", ".Handle("}, goroutes.Libraries...))
	if own := slices.DeleteFunc(slices.Clone(files), exampleFolder().MatchString); len(own) > 0 {
		files = own
	}
	if len(files) > 0 {
		r.prefetch(slices.Concat(mains, files))
		routed, faults := goroutes.Extract(r.loader, mains, files)
		r.describeHandlers(routed.Endpoints)
		surface.Endpoints, surface.OpenPaths = append(surface.Endpoints, routed.Endpoints...), append(surface.OpenPaths, routed.OpenPaths...)
		problems = slices.Concat(problems, faults, r.problems(ownAmong(slices.Sorted(maps.Keys(r.summaries)), func(file string) bool { return isGo(file) && r.files.Has(file) })))
	}
	if problems = append(problems, unread...); len(problems) > 0 {
		surface.OpenPaths = []string{"/"}
	}
	return surface, problems
}

// describeHandlers gives each endpoint the comment of its handler, if the package that registers it has just one of that name.
func (r *Repo) describeHandlers(endpoints []contract.Endpoint) {
	helps := map[string]map[string][]string{}
	for i, endpoint := range endpoints {
		key := r.loader.Key(endpoint.Place.File)
		if helps[key] == nil {
			helps[key] = map[string][]string{}
			for _, unit := range r.loader.Units(key) {
				for _, decl := range unit.Types {
					if decl.Kind == ir.DeclaresMethods {
						decl.Name = decl.Type.Members[0].Name
					}
					helps[key][decl.Name] = append(helps[key][decl.Name], decl.Help.Usage)
				}
			}
		}
		// "Handles POST /v1/jobs" says nothing new.
		names := strings.Fields(endpoint.Handler)
		if found := helps[key][strings.Join(names[max(0, len(names)-1):], "")]; len(found) == 1 && !strings.Contains(found[0], endpoint.Method+" /") {
			endpoints[i].Usage = found[0]
		}
	}
}

func isData(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(file)))
}

func isSpec(text []byte) bool {
	return containsAny(text, specWords) && specMarker().Match(text)
}

// root returns the first document of a data file, or nil.
func (r *Repo) root(file string) *data.Node {
	if s := r.summary(file); s != nil && s.data != nil && len(s.data.Documents) > 0 {
		return s.data.Documents[0]
	}
	return nil
}
