package usage

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// callJudge judges calls one after another. A call may have hundreds of variants that
// say the same of most tokens, so it keeps each reading once and reuses its memory.
type callJudge struct {
	run     *contract.Invocation
	variant []Ref
	// readings are the distinct refs of the present call, and tallies count them by token.
	readings []Ref
	tallies  map[Token]*tally
}

type tally struct {
	held, valid, wrong int
	readings           []int
}

// resolve judges each variant of a call, then keeps the verdicts that do
// not depend on a combination of branches that may never occur.
func (j *callJudge) resolve(call fact.Call, program *contract.Program) []Ref {
	j.readings, j.tallies = j.readings[:0], map[Token]*tally{}
	for _, argv := range call.Variants {
		if j.run == nil {
			j.run = &contract.Invocation{}
		}
		j.variant = resolveArgv(j.variant[:0], j.run, call, argv, program)
		for i := range j.variant {
			if isNew := j.count(&j.variant[i]); isNew {
				j.run = nil // the reading points to it
			}
		}
	}
	refs := j.readings[:0]
	for _, ref := range j.readings {
		t := j.tallies[ref.Token()]
		if ref.Misfit.ofCommand() && t.held < len(call.Variants) {
			continue
		}
		unconditional := t.held >= len(call.Variants) && ref.ID.Kind == contract.FlagKind && ref.At != nil && len(program.CLI.Children(ref.At)) == 0
		if ref.Verdict == Wrong && t.wrong < t.held && !unconditional {
			if t.valid > 0 {
				continue
			}
			ref.Verdict, ref.Why = Unverified, "it depends on which branch builds the command"
		}
		// A wrapper's gaps are filled by its callers, which are calls of their own.
		if ref.Verdict != Unverified || !call.Relay || ref.Written != "" {
			refs = append(refs, doubted(ref))
		}
	}
	return slices.Clone(refs)
}

func (j *callJudge) count(ref *Ref) (isNew bool) {
	t := j.tallies[ref.Token()]
	if t == nil {
		t = &tally{}
		j.tallies[ref.Token()] = t
	}
	switch t.held++; ref.Verdict {
	case Valid:
		t.valid++
	case Wrong:
		t.wrong++
	}
	for _, at := range t.readings {
		if known := &j.readings[at]; known.ID == ref.ID && known.At == ref.At && known.Verdict == ref.Verdict && known.Trust == ref.Trust {
			known.Passing = known.Passing && ref.Passing
			return false
		}
	}
	t.readings, j.readings = append(t.readings, len(j.readings)), append(j.readings, *ref)
	return true
}
