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
		seek:  func(run *usesRun) seeker { return defectSeeker{run} },
	})
}

// defectSeeker finds the faults that need no declaration. It picks its files by their names, and needs no summary of them.
type defectSeeker struct{ *usesRun }

func (defectSeeker) wants(string, []byte) bool { return false }
func (defectSeeker) read(string, *summary)     {}

func (d defectSeeker) finish() {
	whole := sync.OnceValue(func() *layout.Layout { return layout.New(d.whole()) })
	pages := sync.OnceValue(func() *links.Checker { return links.New(whole(), d.Scope.Role == "docs") })
	d.check(links.Reads, func(file string, text []byte) []fact.Defect { return pages().Broken(file, text) })
	d.check(manifests.Reads, func(file string, text []byte) []fact.Defect { return manifests.Check(whole(), file, text) })
	slices.SortStableFunc(d.Defects, func(a, b fact.Defect) int { return a.Place.Compare(b.Place) })
	// Two hosts, or two manifests, may read one file.
	d.Defects = slices.CompactFunc(d.Defects, func(a, b fact.Defect) bool { return a.Place == b.Place && a.Subject == b.Subject })
}

// check judges, in parallel, each of the repo's own files that reads accepts.
func (d defectSeeker) check(reads func(file string) bool, judge func(file string, text []byte) []fact.Defect) {
	var mutex sync.Mutex
	d.files.Scan(d.ownFiles(reads), func(file string, text []byte, err error) {
		if err != nil {
			return // the pass over the repo has reported it
		}
		found := judge(file, text)
		mutex.Lock()
		defer mutex.Unlock()
		d.Defects = append(d.Defects, found...)
	})
}
