package secrets

import (
	"iter"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// anchor ties a program to its keywords: every match passes one of the steps just where a keyword starts.
type anchor struct {
	steps []uint32
	lead  int // the most bytes that a match can have before that
}

const unbounded = math.MaxInt32

// anchorAt returns nil if the program can match without reading one of the lower-case keywords.
func (p *program) anchorAt(keywords []string) *anchor {
	a, avoidable := new(anchor), false
	leads := map[uint32]int{}
	var leadFrom func(pc uint32) int
	leadFrom = func(pc uint32) (lead int) {
		if known, ok := leads[pc]; ok {
			return known
		}
		leads[pc] = unbounded // the answer for a loop
		switch s := &p.steps[pc]; {
		case s.Op == syntax.InstMatch:
			avoidable = true
		case p.spells(pc, keywords, 0):
			a.steps = append(a.steps, pc)
		default:
			for _, next := range s.successors() {
				lead = max(lead, leadFrom(next))
			}
			if s.readsRune() {
				lead = min(lead, unbounded-1) + 1
			}
			if s.readsRune() && s.first.has(utf8.RuneSelf) {
				lead = min(lead, unbounded-utf8.UTFMax) + utf8.UTFMax - 1
			}
		}
		leads[pc] = lead
		return lead
	}
	if a.lead = leadFrom(p.start); avoidable {
		return nil
	}
	return a
}

// spells reports whether every way on from pc completes one of the keywords, of which done bytes are read.
func (p *program) spells(pc uint32, keywords []string, done int) bool {
	s := &p.steps[pc]
	switch {
	case slices.ContainsFunc(keywords, func(k string) bool { return len(k) == done }):
		return true
	case s.Op == syntax.InstMatch:
		return false
	}
	// Bytes beyond ASCII are left out, so the step must have no other such rune than a folded letter.
	if s.readsRune() && slices.ContainsFunc(s.Rune, func(r rune) bool { return r > unicode.MaxASCII && asciiTwins[r] == 0 }) {
		return false
	}
	for c := range byte(utf8.RuneSelf) {
		lower := byte(unicode.ToLower(rune(c)))
		if !s.first.has(c) || c != lower && s.first.has(lower) {
			continue
		}
		var rest []string
		for _, keyword := range keywords {
			if strings.HasPrefix(keyword[done:], string(lower)) {
				rest = append(rest, keyword)
			}
		}
		if rest == nil || s.readsRune() && !p.spells(s.Out, rest, done+1) {
			return false
		}
	}
	return s.readsRune() || !slices.ContainsFunc(s.successors(), func(next uint32) bool { return !p.spells(next, keywords, done) })
}

// all yields the matches that regexp's FindAllIndex would. Given an anchor and the
// offsets of its keywords, it looks only where the rest of the pattern matches from a keyword on.
func (p *program) all(text []byte, a *anchor, hits []int) iter.Seq[span] {
	return func(yield func(span) bool) {
		m := p.matcher(text)
		defer m.release()
		from := 0 // no match starts before it
		searchTo := func(last int) bool {
			for from <= last {
				match, ok := m.search(from, last)
				if !ok {
					from = last + 1
				} else if from = max(match.end, match.start+1); !yield(match) {
					return false
				}
			}
			return true
		}
		if a == nil {
			searchTo(len(text))
			return
		}
		for _, hit := range hits {
			if hit < from {
				continue
			}
			from = max(from, hit-a.lead)
			m.forgetBefore(from)
			for _, pc := range a.steps {
				// Searching all that the trial has read keeps later trials from reading it again.
				if end, ok := m.run(pc, hit); ok {
					if !searchTo(end - 1) {
						return
					}
					break
				}
			}
		}
	}
}
