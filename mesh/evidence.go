package mesh

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

func (m *member) evidenceAt(at fact.Place, as fact.As) report.Evidence {
	return report.Evidence{File: at.File, Line: at.Line, As: as, Outside: m.declared != nil && at.File == m.declared.file}
}

var evidenceOrder = []fact.As{fact.Declared, fact.Used, fact.Documented, fact.Mentioned}

// evidence lists the places that bear on the cell: what is wrong first, mentions last.
func (cell *cell) evidence() []report.Evidence {
	all := slices.Clone(cell.counterparts)
	for _, t := range cell.declared {
		for _, at := range t.places {
			all = append(all, cell.member.evidenceAt(at, fact.Declared))
			all[len(all)-1].Command = t.id.Command
		}
	}
	for _, use := range cell.uses {
		e := report.Evidence{File: use.Place.File, Line: use.Place.Line, As: use.As, Wrong: use.fault != nil, Unverified: use.Verdict == usage.Unverified}
		if use.Verdict == usage.Incidental {
			e.As = fact.Mentioned
		} else if use.At != nil {
			e.Command = use.Path()
		}
		all = append(all, e)
	}
	taken := map[fact.Place]bool{}
	for _, e := range all {
		taken[fact.Place{File: e.File, Line: e.Line}] = true
	}
	for word, places := range cell.mentions {
		for _, at := range places {
			if !taken[at] {
				all = append(all, report.Evidence{File: at.File, Line: at.Line, As: fact.Mentioned, Retired: word == cell.subject.retired})
			}
		}
	}
	rank := func(e report.Evidence) int {
		if e.Wrong {
			return -1
		}
		if e.Retired {
			return len(evidenceOrder) - 2
		}
		return slices.Index(evidenceOrder, e.As)
	}
	slices.SortStableFunc(all, func(a, b report.Evidence) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Command, b.Command), strings.Compare(a.Counterpart, b.Counterpart))
	})
	return slices.Compact(all)
}
