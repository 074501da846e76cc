package secrets

import (
	"regexp/syntax"
	"sync"
	"unicode/utf8"
)

// matcher runs a program on one text by backtracking. It remembers, across runs, which join
// has failed at which offset, and so takes linear time in all.
type matcher struct {
	*program
	text     []byte
	choices  []choice
	captures []int // nil unless groups are wanted
	// tried has a bit for each join at each offset from base on.
	tried []uint64
	base  int
}

// choice is a way left to try or, with restore, the earlier offset of the capture numbered pc.
type choice struct {
	at      int
	pc      uint32
	restore bool
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

func (p *program) matcher(text []byte) *matcher {
	m := matchers.Get().(*matcher)
	m.program, m.text, m.captures, m.tried, m.base = p, text, nil, m.tried[:0], 0
	return m
}

func (m *matcher) release() {
	m.text = nil
	matchers.Put(m)
}

// groups returns the leftmost match and its groups, or nil. A group that took no part is empty.
func (p *program) groups(text []byte) []span {
	m := p.matcher(text)
	defer m.release()
	if p.groupCount > 1 {
		m.captures = make([]int, 2*p.groupCount)
	}
	match, ok := m.search(0, len(text))
	if !ok {
		return nil
	}
	groups := []span{match}
	for i := 2; i < len(m.captures); i += 2 {
		groups = append(groups, span{m.captures[i], m.captures[i+1]})
	}
	return groups
}

// search returns the leftmost match that starts between from and last.
func (m *matcher) search(from, last int) (span, bool) {
	first := &m.steps[m.start].first
	for at := from; at <= last; at++ {
		if at < len(m.text) && !first.has(m.text[at]) {
			continue
		}
		m.forgetBefore(at)
		if end, ok := m.run(m.start, at); ok {
			return span{at, end}, true
		}
	}
	return span{}, false
}

// run returns the end of the preferred match from step pc at offset start.
func (m *matcher) run(pc uint32, start int) (int, bool) {
	m.choices = m.choices[:0]
	for at := start; ; {
		if end, ok := m.follow(pc, at); ok {
			m.forget(span{start, end + 1}) // what led to a match has not failed
			return end, true
		}
		for restore := true; restore; {
			if len(m.choices) == 0 {
				return 0, false
			}
			c := m.choices[len(m.choices)-1]
			m.choices = m.choices[:len(m.choices)-1]
			if pc, at, restore = c.pc, c.at, c.restore; restore {
				m.captures[pc] = at
			}
		}
	}
}

// follow takes the preferred way until it matches or fails, and notes the other ways in choices.
func (m *matcher) follow(pc uint32, at int) (int, bool) {
	steps, text := m.steps, m.text
	for {
		s := &steps[pc]
		more := at < len(text)
		if more && !s.first.has(text[at]) || s.join > 0 && m.retries(s.join, at) {
			return 0, false
		}
		pc = s.Out
		switch s.Op {
		case syntax.InstAlt:
			if more && !steps[pc].first.has(text[at]) {
				pc = s.Arg
			} else if !more || steps[s.Arg].first.has(text[at]) {
				m.choices = append(m.choices, choice{pc: s.Arg, at: at})
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if !more {
				return 0, false
			}
			if text[at] < utf8.RuneSelf {
				at++
			} else if r, size := utf8.DecodeRune(text[at:]); s.MatchRune(r) {
				at += size
			} else {
				return 0, false
			}
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(s.Arg)&^syntax.EmptyOpContext(m.byteAt(at-1), m.byteAt(at)) != 0 {
				return 0, false
			}
		case syntax.InstCapture:
			if m.captures != nil {
				m.choices = append(m.choices, choice{pc: s.Arg, at: m.captures[s.Arg], restore: true})
				m.captures[s.Arg] = at
			}
		case syntax.InstMatch:
			return at, true
		case syntax.InstFail:
			return 0, false
		}
	}
}

// byteAt does for a rune in assertions, which know only ASCII.
func (m *matcher) byteAt(at int) rune {
	if at < 0 || at >= len(m.text) {
		return -1
	}
	return rune(m.text[at])
}

// retries marks the join as tried at this offset, and reports whether it already was.
func (m *matcher) retries(join, at int) bool {
	bit := uint((at-m.base)*m.joins + join - 1)
	for bit/64 >= uint(len(m.tried)) {
		m.tried = append(m.tried, 0)
	}
	word, mask := &m.tried[bit/64], uint64(1)<<(bit%64)
	was := *word&mask != 0
	*word |= mask
	return was
}

// forget clears what was tried within s, rounded outwards to whole words.
func (m *matcher) forget(s span) {
	end := min(len(m.tried), ((s.end-m.base)*m.joins+63)/64)
	clear(m.tried[min(end, (s.start-m.base)*m.joins/64):end])
}

// forgetBefore frees the memory if all of it is about offsets before at, to which no run will return.
func (m *matcher) forgetBefore(at int) {
	if (at-m.base)*m.joins >= 64*len(m.tried) {
		m.tried, m.base = m.tried[:0], at
	}
}
