package extract

import (
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/extract/links"
	"github.com/meshcheck/meshcheck/mesh/extract/manifests"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{
		kinds: []contract.Kind{contract.FileKind},
		seek:  seekDefects,
	})
}

// seekDefects finds the faults that need no declaration. They depend on which files there are, so it takes the repo whole.
func seekDefects(scope *Scope) *search {
	isDocs := scope.Role == "docs"
	return &search{then: func(e *Extractor, found *findings) {
		found.Defects = recall(e, func(r *Repo) []fact.Defect { return r.defects(isDocs) }, "defects", isDocs)
	}}
}

func (r *Repo) defects(isDocs bool) []fact.Defect {
	whole := sync.OnceValue(func() *layout.Layout { return layout.New(r.whole()) })
	pages := sync.OnceValue(func() *links.Checker { return links.New(whole(), isDocs) })
	defects := slices.Concat(
		r.check(links.Reads, func(file string, text []byte) []fact.Defect { return pages().Broken(file, text) }),
		r.check(manifests.Reads, func(file string, text []byte) []fact.Defect { return manifests.Check(whole(), file, text) }),
	)
	slices.SortStableFunc(defects, func(a, b fact.Defect) int { return a.Place.Compare(b.Place) })
	// Two hosts, or two manifests, may read one file.
	return slices.CompactFunc(defects, func(a, b fact.Defect) bool { return a.Place == b.Place && a.Subject == b.Subject })
}

// check judges, in parallel, each of the repo's own files that reads accepts.
func (r *Repo) check(reads func(file string) bool, judge func(file string, text []byte) []fact.Defect) (defects []fact.Defect) {
	var mutex sync.Mutex
	r.files.Scan(r.ownFiles(reads), func(file string, text []byte, err error) {
		if err != nil {
			return // the pass over the repo has reported it
		}
		found := judge(file, text)
		mutex.Lock()
		defer mutex.Unlock()
		defects = append(defects, found...)
	})
	return defects
}
