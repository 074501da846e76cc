package usage

import (
	"path"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// layer is one of a client's types for a type of the API.
type layer struct {
	of   *wireType
	file string
	// shared counts the fields that it has, and unknown holds the positions in refs of its members that are none.
	shared  int
	unknown []int
}

// noteLayer records a client's type that has just been judged. Its refs start at first.
func (j *wireJudge) noteLayer(p pairing, first int) {
	if p.Form != fact.Typed || p.As != fact.Used {
		return
	}
	l := layer{of: p.types[0], file: p.Place.File, shared: p.types[0].shared(j.foldsOf(p.Shape))}
	for i := first; i < len(j.refs); i++ {
		if ref := j.refs[i]; ref.Symbol == nil && ref.ID.Kind == l.of.id.Kind && ref.ID.Type == l.of.id.Type {
			l.unknown = append(l.unknown, i)
		}
	}
	j.layers = append(j.layers, l)
}

// excuseFacades doubts the faults of a type that has names of its own in place of some fields, where the client
// has a true copy as well: an SDK often wraps generated types in others for its users.
func (j *wireJudge) excuseFacades() {
	for _, facade := range j.layers {
		isCopy := func(l layer) bool {
			return l.of == facade.of && len(l.unknown) == 0 && l.shared == len(l.of.byFold) && l.shared-facade.shared >= len(facade.unknown) &&
				l.file != facade.file && path.Ext(l.file) == path.Ext(facade.file)
		}
		if len(facade.unknown) == 0 || !slices.ContainsFunc(j.layers, isCopy) {
			continue
		}
		for _, at := range facade.unknown {
			ref := &j.refs[at]
			ref.Verdict, ref.Trust, ref.Why = Unverified, fact.Guessed, "its type may wrap another of the repo's, which agrees with the API"
		}
	}
}
