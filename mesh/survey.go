package mesh

import (
	"context"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// survey is one repo's uses and what is wrong with them.
type survey struct {
	uses   fact.Uses
	judged []judged
	pins   *pins
	// usedWaivers are positions in the config's list.
	usedWaivers []int
	// fieldsByNames holds what fieldsNamed has found.
	fieldsByNames map[string][]contract.Field
}

type judged struct {
	usage.Ref
	fault *audit.Verdict
	// isStale and isCollateral say that the change caused the fault: by touching this surface, or another.
	isStale, isCollateral bool

	// These are for leaks: the file's name with what is private hidden, what a public audience is told
	// of the subject, and how many such the file had before the change.
	blottedFile, publicSubject string
	before                     int
}

// bearingOn lists the uses of a subject. When a flag is asked about on any command, an unknown one that gets it comes along.
func (s *survey) bearingOn(subject *subject) []judged {
	var uses []judged
	behind := map[usage.Token]bool{}
	for i := range s.judged {
		if use := &s.judged[i]; subject.concerns(&use.Ref) {
			uses, behind[use.Behind] = append(uses, *use), true
		}
	}
	for i := range s.judged {
		if use := &s.judged[i]; use.fault != nil && behind[use.Token()] && subject.Change == change.Queried && len(subject.within) == 0 {
			uses = append(uses, *use)
		}
	}
	return uses
}

// mentionsOf lists the lines that hold a word, other than as part of a use.
func (s *survey) mentionsOf(word string, kind contract.Kind) []fact.Place {
	if len(s.uses.Mentions[word]) == 0 {
		return nil
	}
	used := map[fact.Place]bool{}
	for _, use := range s.judged {
		if use.ID.Kind == kind && use.Verdict != usage.Incidental {
			used[fact.Place{File: use.Place.File, Line: use.Place.Line}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.uses.Mentions[word]), func(at fact.Place) bool { return used[at] })
}

func (c *check) judge(ctx context.Context, s *survey) {
	refs := c.askBinaries(ctx, s.uses, usage.Resolve(s.uses, c.contract, c.asked))
	s.judged = slices.Grow(s.judged, len(refs)+len(s.uses.Defects))
	for i := range refs {
		fault := audit.Check(&refs[i], c.contract)
		s.judged = append(s.judged, judged{Ref: refs[i], fault: fault})
	}
	if len(c.changes) > 0 {
		c.judgeStale(s)
	}
	if s.pins != nil {
		c.judgePinned(s)
	}
	for _, defect := range s.uses.Defects {
		ref := usage.Ref{ID: contract.ID{Kind: contract.FileKind}, Written: defect.Subject, Place: defect.Place, Verdict: usage.Wrong}
		s.judged = append(s.judged, judged{Ref: ref, fault: &audit.Verdict{Rule: defect.Rule, Warning: defect.Warning, Fault: defect.Fault, Advice: defect.Advice}})
	}
}

// judgeStale finds the uses that were valid before the change, and that it breaks or outdates.
func (c *check) judgeStale(s *survey) {
	valid := map[usage.Token][]*usage.Ref{}
	isFaulted := map[usage.Token]bool{}
	for i := range s.judged {
		use := &s.judged[i]
		if use.Verdict == usage.Valid {
			valid[use.Token()] = append(valid[use.Token()], &use.Ref)
		}
		// That a figure was right until the change settles what it is about.
		isFaulted[use.Token()] = isFaulted[use.Token()] || use.fault != nil && (use.ID.Kind != contract.LimitKind || !use.fault.Warning)
	}
	var stale []judged
	replaced := map[usage.Token]bool{}
	wasSound := map[usage.Token]bool{}
	for _, was := range usage.Resolve(s.uses, c.before, nil) {
		wasSound[was.Token()] = was.Verdict == usage.Valid
		cause, touched := c.changes[was.ID]
		if !touched || was.Verdict != usage.Valid || was.Trust >= fact.Disclaimed {
			continue
		}
		var now *usage.Ref
		for _, ref := range valid[was.Token()] {
			// A path that now falls to another route's parameter no longer reaches what it did.
			if (ref.ID == cause.After && keepsBase(&was, ref)) || (ref.Endpoint == nil && ref.Path() == was.Path()) {
				now = ref
			}
		}
		if now == nil && was.Symbol != nil && cause.Kind == change.Changed && isFaulted[was.Token()] {
			continue // its own rule words it best
		}
		if fault := audit.Outdated(&was, now, cause.Change, cause.origin); fault != nil {
			was.Passing = false
			stale, replaced[was.Token()] = append(stale, judged{Ref: was, fault: fault, isStale: true}), true
		}
	}
	for i := range s.judged {
		// A misfit has a token of its own, which is new if the call was sound.
		token := s.judged[i].Token()
		if _, isOld := wasSound[token]; !isOld {
			token.Misfit = 0
		}
		s.judged[i].isCollateral = s.judged[i].fault != nil && wasSound[token]
	}
	s.judged = append(slices.DeleteFunc(s.judged, func(use judged) bool {
		return replaced[use.Token()] && (use.Verdict != usage.Valid || use.Endpoint != nil || c.isRenamedTo(use.ID))
	}), stale...)
}

// keepsBase reports whether a request can still reach an endpoint whose base has
// moved: only if all that is new may come from a base URL that is not spelled out.
func keepsBase(was, now *usage.Ref) bool {
	if now.Endpoint == nil {
		return true
	}
	_, path, _ := strings.Cut(now.Written, " ")
	base := func(path string) string { return strings.Join(contract.ParseRoute(path).Base, "/") }
	written, declared := base(path), base(now.Endpoint.Path)
	return declared == base(was.Endpoint.Path) || written == declared || (now.Host == "" && strings.HasSuffix(declared, written))
}

func (c *check) isRenamedTo(id contract.ID) bool {
	for _, cause := range c.changes {
		if cause.Kind == change.Renamed && cause.After == id {
			return true
		}
	}
	return false
}
