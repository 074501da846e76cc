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
	best := &bestProgram{names: names}
	best.offer(r.goCLI(names))
	if !best.isNamed(best.surface) {
		r.scriptCLIs(best)
	}
	if !best.isNamed(best.surface) {
		r.pythonCLIs(best)
	}
	return best.surface, best.problems
}

// bestProgram keeps the best of a repo's programs, or the problems of all while there is none.
type bestProgram struct {
	names    []string
	surface  *contract.Surface
	problems []fact.Problem
}

func (b *bestProgram) isNamed(s *contract.Surface) bool {
	return s != nil && slices.Contains(b.names, s.Program)
}

func (b *bestProgram) offer(s *contract.Surface, problems []fact.Problem) {
	isBetter := clitree.Size(s) > clitree.Size(b.surface)
	if b.isNamed(s) != b.isNamed(b.surface) {
		isBetter = b.isNamed(s)
	}
	if isBetter {
		b.surface, b.problems = s, problems
	} else if b.surface == nil {
		b.problems = append(b.problems, problems...)
	}
}

func (r *Repo) goCLI(names []string) (*contract.Surface, []fact.Problem) {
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
	found := &bestProgram{names: names}
	for _, main := range mains {
		surface, faults := gocli.Extract(r.loader, main)
		if surface != nil {
			surface.Program = cmp.Or(surface.Program, r.programName(main))
		}
		found.offer(surface, faults)
	}
	best, problems := found.surface, found.problems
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
