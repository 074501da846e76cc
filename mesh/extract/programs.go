package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/gocli"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// CLI finds the commands of the repo's program: the one with one of the given
// names, or else the largest. The surface is nil if there is none.
func (r *Repo) CLI(names []string) (*contract.Surface, []fact.Problem) {
	var imports []string
	for _, library := range gocli.Libraries {
		imports = append(imports, `"`+library)
	}
	mains, files, unread := r.goPrograms(imports)
	if len(files) == 0 {
		return nil, unread
	}
	if named := slices.DeleteFunc(slices.Clone(mains), func(main string) bool { return !slices.Contains(names, r.programName(main)) }); len(named) > 0 {
		mains = named
	}
	r.prefetch(mains)
	var best *contract.Surface
	var problems []fact.Problem
	rank := func(s *contract.Surface) int {
		if s != nil && slices.Contains(names, s.Program) {
			return 1
		}
		return 0
	}
	for _, main := range mains {
		surface, faults := gocli.Extract(r.loader, main)
		if surface != nil {
			surface.Program = cmp.Or(surface.Program, r.programName(main))
		}
		if cmp.Or(rank(surface)-rank(best), clitree.Size(surface)-clitree.Size(best)) > 0 {
			best, problems = surface, faults
		} else if best == nil {
			problems = append(problems, faults...)
		}
	}
	if best == nil {
		r.prefetch(files)
		var faults []fact.Problem
		best, faults = gocli.ExtractLibrary(r.loader, files)
		if problems = slices.Concat(problems, faults, r.problems(files)); best != nil && len(problems) > 0 {
			best.Distrust()
		}
	}
	return best, problems
}

// programName is what `go build` calls the program of a main file.
func (r *Repo) programName(main string) string {
	for module, folder := range r.goModules() {
		if folder == path.Dir(main) {
			return path.Base(golang.Unversioned(module))
		}
	}
	return strings.TrimPrefix(path.Base(path.Dir(main)), ".")
}
