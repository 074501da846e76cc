package secrets

import (
	"regexp/syntax"
	"sync"
	"unicode"
	"unicode/utf8"
)

// pattern is a regular expression that is compiled on first use.
type pattern struct {
	source   string
	once     sync.Once
	compiled *program
}

func (p *pattern) UnmarshalText(text []byte) error {
	p.source = string(text)
	return nil
}

func (p *pattern) program() *program {
	p.once.Do(func() { p.compiled = compile(p.source) })
	return p.compiled
}

func (p *pattern) matches(text []byte) bool { return p.program().groups(text) != nil }

// program is what regexp/syntax compiles, with tables for a matcher. Package regexp cannot
// run it for us: it can neither start in the middle of a pattern nor remember a failure.
type program struct {
	steps      []step
	start      uint32
	joins      int
	groupCount int
}

type step struct {
	syntax.Inst
	// first holds every byte with which a match can go on from here.
	first byteSet
	// join numbers the steps that several others lead to, from 1. Only there can work be repeated.
	join int
}

type byteSet [4]uint64

var everyByte = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

// addRunes adds a range. A rune beyond ASCII stands for all bytes beyond ASCII.
func (s *byteSet) addRunes(low, high rune) {
	for c := low; c <= min(high, unicode.MaxASCII); c++ {
		s[c/64] |= 1 << (c % 64)
	}
	if high >= utf8.RuneSelf {
		copy(s[2:], everyByte[:])
	}
}

func compile(source string) *program {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic("gitleaks' built-in rules: " + err.Error())
	}
	prog, _ := syntax.Compile(tree.Simplify()) // it has no failure
	p := &program{steps: make([]step, len(prog.Inst)), start: uint32(prog.Start), groupCount: prog.NumCap / 2}
	entries := make([]int, len(p.steps))
	entries[p.start]++
	for pc, inst := range prog.Inst {
		p.steps[pc].Inst = inst
		for _, next := range p.steps[pc].successors() {
			entries[next]++
		}
	}
	known := make([]bool, len(p.steps))
	for pc := range p.steps {
		p.findFirst(uint32(pc), known)
		if entries[pc] > 1 {
			p.joins++
			p.steps[pc].join = p.joins
		}
	}
	return p
}

func (s *step) successors() []uint32 {
	switch s.Op {
	case syntax.InstMatch, syntax.InstFail:
		return nil
	case syntax.InstAlt:
		return []uint32{s.Out, s.Arg}
	}
	return []uint32{s.Out}
}

func (s *step) readsRune() bool { return s.Op >= syntax.InstRune }

func (p *program) findFirst(pc uint32, known []bool) byteSet {
	s := &p.steps[pc]
	if known[pc] {
		return s.first
	}
	known[pc], s.first = true, everyByte // the answer for a loop that reads nothing
	var first byteSet
	switch {
	case s.Op == syntax.InstMatch:
		first = everyByte
	case !s.readsRune():
		for _, next := range s.successors() {
			for i, bits := range p.findFirst(next, known) {
				first[i] |= bits
			}
		}
	case len(s.Rune) == 1:
		r := s.Rune[0]
		first.addRunes(r, r)
		for other := unicode.SimpleFold(r); other != r && syntax.Flags(s.Arg)&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
			first.addRunes(other, other)
		}
	default:
		for i := 0; i < len(s.Rune); i += 2 {
			first.addRunes(s.Rune[i], s.Rune[i+1])
		}
	}
	s.first = first
	return first
}
